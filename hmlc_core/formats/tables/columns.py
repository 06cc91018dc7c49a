"""One column of a table: what its cells look like, and their values as numbers or as text."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import (
    LIST_NAME,
    MARKS,
    NUMBER,
    are_names,
    as_text,
    clean,
    first,
    is_list,
    parse_numbers,
    quoted,
)
from hmlc_core.formats.parsed_rows import Places
from hmlc_core.formats.tables.label_lists import split_cells
from hmlc_core.formats.tables.numbers import DecimalMark, is_like_number, typed_numbers

__all__ = ["SAMPLE", "CellKind", "Column"]

SAMPLE = 200
MISSING = {"", "?", "-", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"}
MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?(\d\d)?)?"
DAY = (
    r"(19|20)\d\d([-/.])\d\d?\2\d\d?|\d\d?/\d\d?/\d\d(\d\d)?|\d\d?[-.]\d\d?[-.](19|20)\d\d"
    rf"|\d\d?(st|nd|rd|th|\.)?[-/ ]{MONTH}[-/, ]+\d\d(\d\d)?"
    rf"|{MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}}|{MONTH}[- ]\d\d(\d\d)?"
)
DATE = re.compile(rf"(?i)(?:[a-z]{{3,9}}, )?(?:{DAY})(,?[T ]{TIME})?|{TIME}")
DATE_NAME = re.compile(r"(?i)(^|[ _])(date|datum|created|updated|modified|opened|closed|published)($|[ _])")
SERIAL_DAY = re.compile(r"[2-5]\d{4}(\.\d+)?")  # as a spreadsheet counts the days from 1954 to 2064
SHORT_DATE = re.compile(r"(0[1-9]|[12]\d|3[01])[-.](0[1-9]|1[0-2])[-.]\d\d")  # codes look like this too
PRINTED_VECTOR = re.compile(rf"\[\s*{NUMBER}([,\s]+{NUMBER})+\s*\]")


class CellKind(Enum):
    """What the cells of a column hold."""

    EMPTY = auto()  # nothing, or nothing of use, such as images
    FLAG = auto()  # 0 and 1, yes and no, or ticks
    NUMBER = auto()
    VECTOR = auto()  # the same count of numbers in each cell
    DATE = auto()
    WORDS = auto()
    LIST = auto()  # real lists, as DataFrames, Parquet and JSON have


@dataclass(eq=False)
class Column:
    """``notes``, which the columns of a table share, gets the guesses that reading the numbers makes."""

    name: str
    cells: pa.ChunkedArray
    places: Places
    decimal: DecimalMark = field(default_factory=DecimalMark)
    notes: list[str] = field(default_factory=list)
    is_unnamed: bool = False
    is_index: bool = False

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def text(self) -> pa.Array:
        """Each cell as text, trimmed; empty where missing."""
        return clean(self.cells)

    @cached_property
    def sample(self) -> list[str]:
        """The distinct values among the first rows that have one."""
        for cells in (self.cells[: 5 if is_list(self.cells.type) and self.vector_length else SAMPLE], self.cells):
            if values := [value for value in clean(as_text(cells).unique()[:SAMPLE]).to_pylist() if value]:
                break
        return list(dict.fromkeys(values))

    @cached_property
    def kind(self) -> CellKind:
        if not self.sample:
            return CellKind.EMPTY
        if self.vector_length and not LIST_NAME.fullmatch(self.name):
            return CellKind.VECTOR
        if is_list(self.cells.type):
            return CellKind.LIST
        if pa.types.is_temporal(self.cells.type):
            return CellKind.DATE
        present = [value for value in self.sample if value not in MISSING]
        if 0 < len(present) <= 8 and _mark(present[0]) is not None and not self._n_stray_marks:
            return CellKind.FLAG
        if re.fullmatch(rf"(?:{NUMBER}\n)*+", "\n".join([*present, ""])):
            is_date = DATE_NAME.search(self.name) and present and all(map(SERIAL_DAY.fullmatch, present))
            return CellKind.DATE if is_date else CellKind.NUMBER
        is_date_name = re.search("(?i)dat[eu]|day|time", self.name)
        if all(DATE.fullmatch(value) or (is_date_name and SHORT_DATE.fullmatch(value)) for value in present):
            return CellKind.DATE
        words = [value for value in present if not is_like_number(value)]
        if 2 * len(words) >= len(present):
            return CellKind.WORDS
        # Small whole numbers beside a few recurring words, such as chromosomes, are categories. A stray word is a typo.
        are_codes = len(present) <= 50 and all(value.isdigit() for value in present if value not in words)
        recur = words and pc.is_in(self.text, pa.array(words)).true_count >= 2 * len(words)
        return CellKind.WORDS if are_codes and recur else CellKind.NUMBER

    @cached_property
    def is_nearly_flag(self) -> bool:
        """Whether the column is 0/1, or would be but for a slip of the hand."""
        if self.kind in (CellKind.NUMBER, CellKind.WORDS) and len(self) >= 10 and len(self.sample) <= 8:
            return self._n_stray_marks <= 1 < self._n_filled
        return self.kind is CellKind.FLAG

    @property
    def mixes_ones_and_ticks(self) -> bool:
        """Whether the column has both 1 and X, which may be one value or two."""
        return self.kind is CellKind.FLAG and {"1", "x"} <= {value.lower() for value in self._uses}

    @property
    def is_whole_numbers(self) -> bool:
        return self.kind is CellKind.NUMBER and all(map(str.isdigit, self.sample))

    @cached_property
    def distinct_share(self) -> float:
        """The number of distinct values for each row that has one."""
        return (len(self.text.unique()) - (self._n_filled < len(self))) / max(self._n_filled, 1)

    @cached_property
    def has_lists(self) -> bool:
        """Whether the cells list short names that recur in other cells."""
        if self.kind is CellKind.LIST:
            return True
        if self.kind is not CellKind.WORDS and not LIST_NAME.fullmatch(self.name):
            return False
        cells = [cell for cell in self.text.unique()[:SAMPLE].to_pylist() if cell]
        split = split_cells(cells)
        names = split.names
        if split.style == "records":  # under any other heading they are facts about the row
            return LIST_NAME.fullmatch(self.name) is not None
        if split.style != "separated" and len(names) > len(cells):
            return are_names(names)
        is_short = sum(len(name.rpartition(">")[2].split()) for name in names) <= 3 * len(names)
        recur = len(names) > len(cells) and len(set(names)) < 0.9 * len(names)
        return recur and is_short and split.separator != " " and are_names(names)

    @cached_property
    def vector_length(self) -> int | None:
        """How many numbers each cell holds, if all hold the same count."""
        if (vectors := self._vectors) is None:
            return None
        lengths = pc.list_value_length(vectors).drop_null().unique().to_pylist()
        is_measured = pa.types.is_floating(vectors.type.value_type)
        return lengths[0] if len(lengths) == 1 and lengths[0] > (0 if is_measured else 1) else None

    def coded(self) -> tuple[NDArray[np.intp], list[str]]:
        """Each row's place among the distinct values, -1 if it has none, and those values in order of appearance."""
        encoded = pc.if_else(pc.is_in(self.text, pa.array(["", "?"])), None, self.text).dictionary_encode()
        return encoded.indices.fill_null(-1).to_numpy().astype(np.intp), encoded.dictionary.to_pylist()

    def numbers(self) -> NDArray[np.float64]:
        """The values, however they are written; NaN where missing. Vectors give one column for each entry."""
        if self.vector_length and self._vectors is not None:
            values = np.full((len(self), self.vector_length), np.nan)
            entries = pc.list_flatten(self._vectors).cast(pa.float64(), safe=False)
            entries = parse_numbers(entries, lambda entry, cause: self._blame(entry // values.shape[1], cause))
            values[self._vectors.is_valid().to_numpy()] = entries.reshape(-1, self.vector_length)
            return values
        if pa.types.is_integer(self.cells.type) or pa.types.is_floating(self.cells.type):
            return parse_numbers(self.cells.cast(pa.float64(), safe=False), self._blame)
        if pa.types.is_string(self.cells.type) and not (self.decimal.sign == "," and self._has_grouping_points):
            with suppress(pa.ArrowInvalid):
                return parse_numbers(self.cells.cast(pa.float64()), self._blame)
        text = clean(self.cells)
        if self.is_nearly_flag:
            values = text.unique()
            marks = [value if (mark := _mark(value)) is None else str(mark) for value in values.to_pylist()]
            text = pa.array(marks).take(pc.index_in(text, values))
        text = pc.if_else(pc.is_in(text, pa.array(MISSING)), None, text)
        if not (self.decimal.sign == "," and self._has_grouping_points):
            with suppress(pa.ArrowInvalid):
                return parse_numbers(text.cast(pa.float64()), self._blame)
        values, guessed = typed_numbers(text, self.decimal, self._blame)
        if guessed:
            read = values[first(pc.match_substring(text, guessed).fill_null(False).to_numpy(zero_copy_only=False))]
            self.notes.append(f"In the column {quoted(self.name)}, {quoted(guessed)} was read as {read:.10g}.")
        return values

    @property
    def _has_grouping_points(self) -> bool:
        """Whether the points in the first cells could all stand between thousands."""
        pointed = [value for value in self.sample if "." in value]
        return bool(pointed) and all(re.search(r"^\D?[1-9]\d{0,2}(\.\d{3})+(\D|$)", value) for value in pointed)

    @cached_property
    def _vectors(self) -> pa.ChunkedArray | None:
        """The cells as lists of numbers, also if they are printed ones."""
        kind = self.cells.type
        if is_list(kind):
            return None if pa.types.is_string(kind.value_type) else self.cells
        if pa.types.is_string(kind) and self.sample and all(map(PRINTED_VECTOR.fullmatch, self.sample[:5])):
            inside = pc.utf8_trim(pc.replace_substring(self.text, ",", " "), "[] \n")
            lists = pc.ascii_split_whitespace(pc.if_else(pc.equal(inside, ""), None, inside))
            with suppress(pa.ArrowInvalid):
                return pa.chunked_array([lists.cast(pa.list_(pa.float64()))])
        return None

    @cached_property
    def _uses(self) -> dict[str, int]:
        """How many cells have each value. Only a column of few values is asked."""
        values, counts = self.cells.value_counts().flatten()
        uses: dict[str, int] = {}
        for value, count in zip(clean(values).to_pylist(), counts.to_pylist(), strict=True):
            uses[value] = uses.get(value, 0) + count
        return uses

    @cached_property
    def _n_stray_marks(self) -> int:
        letters = {value.lower() for value in self._uses} & set("xyntf")
        if len(letters) > 1 and letters not in ({"y", "n"}, {"t", "f"}):
            return len(self)  # X and Y, say, are two values and not two ticks
        return sum(count for value, count in self._uses.items() if value not in MISSING and _mark(value) is None)

    @cached_property
    def _n_filled(self) -> int:
        return int(pc.not_equal(clean(self.cells), "").true_count)

    def _blame(self, row: int, cause: str) -> InputError:
        return self.places.error(row, f"{cause} Correct it, or give the column another role.", self.name)


def _mark(value: str) -> float | None:
    """The 0 or 1 that a cell stands for, however many decimals it has."""
    return MARKS.get(re.sub(r"\.0+(e[-+]?0+)?$", "", value.lower()))

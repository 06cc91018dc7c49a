"""One column of a table: what its cells look like, and their values as numbers or as text."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import MARKS, NUMBER, as_text, parse_numbers, quoted
from hmlc_core.formats.parsed_rows import Places

__all__ = ["SAMPLE", "Column"]

MISSING = pa.array(["", "?", "-", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "<NA>"])
GROUPED = r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?"
DECIMAL_COMMA = r"[-+]?([0-9]+|[1-9][0-9]{0,2}(\.[0-9]{3})+)(,[0-9]+)?([eE][-+]?[0-9]+)?"
DATE = re.compile(r"(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})([T ].*)?")
UNIT_SIGN = "^[$€£] ?|[ \u00a0\u202f]?[%$€£]$"
SAMPLE = 200


class Column:
    """``semicolons`` says that the file separates its values so, and may therefore write 1,234 for 1.234."""

    def __init__(self, name: str, cells: pa.ChunkedArray, places: Places, semicolons: bool = False) -> None:
        self.name, self.cells, self.places, self.semicolons = name, cells, places, semicolons

    @cached_property
    def sample(self) -> list[str]:
        """The distinct values among the first rows that have one."""
        for cells in (self.cells.slice(0, SAMPLE), self.cells):
            if values := [value for value in as_text(cells.unique().slice(0, SAMPLE)).to_pylist() if value]:
                break
        return values

    @cached_property
    def kind(self) -> str:
        """ "empty", "flag" (0/1, yes/no), "number", "date" or "word"."""
        present = [value for value in self.sample if value not in _MISSING]
        if not self.sample:
            return "empty"
        if len(present) <= 8 and self._stray_flags == 0 and present:
            return "flag"
        with suppress(pa.ArrowInvalid):
            pa.array(present, pa.string()).cast(pa.float64())  # much quicker than the patterns below
            return "number"
        if present and all(map(DATE.fullmatch, present)):
            return "date"
        numeric = [value for value in present if _is_like_number(value)]
        if len(numeric) == len(present):
            return "number"
        # Small whole numbers beside a few recurring words, such as chromosomes, are categories. A stray word is a typo.
        codes = len(present) <= 50 and all(map(str.isdigit, numeric))
        words = pa.array([value for value in present if not _is_like_number(value)])
        recurring = codes and pc.is_in(self.text, words).combine_chunks().true_count >= 2 * len(words)
        return "number" if 2 * len(numeric) > len(present) and not recurring else "word"

    @cached_property
    def is_nearly_flag(self) -> bool:
        """Whether the column is 0/1, or would be but for a slip of the hand."""
        few = len(self.cells) >= 10 and 0 < len(self.sample) <= 8
        return self.kind == "flag" or (few and self._stray_flags <= 1 < len(self.cells) - self._absent)

    @cached_property
    def distinct_share(self) -> float:
        """The number of distinct values for each row that has one."""
        return len(self.text.unique()) / max(len(self.cells) - self._absent, 1)

    @property
    def text(self) -> pa.ChunkedArray:
        return self.cells.cast(pa.string()).fill_null("")

    def coded(self, in_order: bool) -> tuple[NDArray[np.float64], list[str]]:
        """Each row's place among the levels, NaN if empty, and the levels."""
        text = self.text.combine_chunks()
        encoded = pc.if_else(pc.is_in(text, pa.array(["", "?"])), None, text).dictionary_encode()
        levels, codes = encoded.dictionary, encoded.indices
        if in_order:
            levels, codes = levels.sort(), pc.sort_indices(pc.sort_indices(levels)).take(codes)
        return codes.to_numpy(zero_copy_only=False).astype(float), levels.to_pylist()

    def numbers(self) -> NDArray[np.float64]:
        """The values as numbers, however they are written; NaN where missing."""
        if not pa.types.is_string(self.cells.type):
            return parse_numbers(self.cells.cast(pa.float64(), safe=False), self._blame)
        if self.kind == "flag":
            values = self._counts[0]
            marks = np.array([_mark(value) for value in values.to_pylist()], dtype=float)
            return marks[pc.index_in(self.cells, values).to_numpy()]
        cells = pc.if_else(pc.is_in(self.cells, MISSING), None, self.cells).combine_chunks()
        try:
            cells = cells.cast(pa.float64())
        except pa.ArrowInvalid:
            shares = pc.ends_with(cells, "%").fill_null(False).to_numpy(zero_copy_only=False)
            cells = self._plain_spelling(pc.replace_substring_regex(cells, UNIT_SIGN, ""))
            return parse_numbers(cells, self._blame) / np.where(shares, 100, 1)
        return parse_numbers(cells, self._blame)

    def _plain_spelling(self, cells: pa.Array) -> pa.Array:
        """Undo decimal commas, thousands separators and the typographic minus."""
        cells = pc.replace_substring(cells, "−", "-")
        cells = pc.replace_substring_regex(cells, "([0-9])[\u00a0\u202f]([0-9])", r"\1\2")
        with_comma = pc.match_substring(cells, ",").fill_null(False)
        if not with_comma.true_count:
            return cells
        grouped = not pc.match_substring_regex(cells.filter(with_comma), f"^{GROUPED}$").false_count
        marked = pc.match_substring_regex(cells, f"^({NUMBER}|{GROUPED}|{DECIMAL_COMMA})$")
        decimal = not pc.match_substring_regex(cells.filter(marked), f"^{DECIMAL_COMMA}$").false_count
        if grouped and decimal and not self.semicolons:
            row = pc.index(with_comma, True).as_py()
            raise self._blame(row, f"in {quoted(cells[row].as_py())} the comma may mark decimals or thousands.")
        if decimal:
            return pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
        return pc.replace_substring(cells, ",", "") if grouped else cells

    @cached_property
    def _counts(self) -> tuple[pa.Array, list[int]]:
        values, counts = self.text.value_counts().flatten()
        return values, counts.to_pylist()

    @cached_property
    def _stray_flags(self) -> int:
        values, counts = self._counts
        uses = dict(zip(values.to_pylist(), counts, strict=True))
        letters = set(map(str.lower, uses)) & set("xyntf")
        if len(letters) > 1 and letters not in ({"y", "n"}, {"t", "f"}):
            return len(self.cells)  # X and Y, say, are two values and not two ticks
        return sum(count for value, count in uses.items() if _mark(value) is None and value not in _MISSING)

    @cached_property
    def _absent(self) -> int:
        return int(pc.sum(pc.equal(self.text, "")).as_py())

    def _blame(self, row: int, cause: str) -> InputError:
        return self.places.error(row, f"{cause} Correct it, or give the column another role.", self.name)


def _mark(value: str) -> float | None:
    """The 0 or 1 that a cell stands for, however many decimals it has."""
    return MARKS.get(re.sub(r"\.0+(e[-+]?0+)?$", "", value.lower()))


def _is_like_number(value: str) -> bool:
    return bool(_LIKE_NUMBER.fullmatch(value) or _LIKE_NUMBER.fullmatch(re.sub(UNIT_SIGN, "", value, count=1)))


_MISSING = set(MISSING.to_pylist())
_LIKE_NUMBER = re.compile(
    rf"−?({NUMBER}|{GROUPED}|{DECIMAL_COMMA}|[0-9]{{1,3}}([\u00a0\u202f][0-9]{{3}})+([.,][0-9]+)?)"
)

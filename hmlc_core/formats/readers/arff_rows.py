"""The rows of an ARFF file, dense or sparse, split and converted a block at a time by Arrow's compiled kernels.

SciPy's reader takes no sparse rows, no text and none of Clus's types.
"""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import NUMBER, first, parse_numbers, quoted, split_lines
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.parsed_rows import Places
from hmlc_core.formats.readers.arff_header import QUOTED, QUOTED_OR_COMMENT, Attribute, unquote

__all__ = ["RowReader"]

WEIGHT = rf"(.)[ \t,]*\{{\s*{NUMBER}\s*\}}$"
SPACES = r"[ \t]*,[ \t]*|[ \t]+"  # which part values as commas do
PLAIN = re.compile(r"[\w.+/@-]+")
QUOTED_OR_ANY_COMMENT = re.compile(rf"""(?=['"%])(?:(?<![^\s,{{])(?:{QUOTED})|%[^\n]*)""")
MOSTLY_ZERO = 0.1


class ArffCells(NamedTuple):
    """The values written in some rows, still as text."""

    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    tokens: pa.Array


class RowReader:
    """Reads the parts of one data set into numbers.

    A nominal value becomes its place in the declaration, so a value that a sparse row omits is the first one.
    Any other text becomes its place in ``vocabulary``, where 0 is the empty text.
    """

    def __init__(self, attributes: list[Attribute], first_index: int) -> None:
        self.attributes = attributes
        self.first_index = first_index
        self.is_numeric = np.array([attribute.kind == "numeric" for attribute in attributes])
        self.vocabulary = {"": 0}
        self.set_aside: dict[str, str] = {}
        self.weighted_rows = 0
        self.is_sparse = False
        # Weka starts a comment at any %, but people declare values such as 50% without quotes.
        has_percent = any("%" in "".join(values) for values in {attribute.values for attribute in attributes})
        self.quoted_or_comment = QUOTED_OR_COMMENT if has_percent else QUOTED_OR_ANY_COMMENT
        # Attributes that declare the same values share one domain; a value is looked up by (domain, word).
        domains: dict[tuple[str, ...], int] = {}
        self.domain = np.array(
            [
                domains.setdefault(values, len(domains)) if kind in ("nominal", "binary") else -1
                for _, kind, values in attributes
            ]
        )
        places = {
            domain << 32 | self.vocabulary.setdefault(value, len(self.vocabulary)): place
            for values, domain in domains.items()
            for place, value in enumerate(values)
        }
        self.keys = pa.array(list(places), pa.int64())
        self.places = np.array([*places.values(), -1])

    def read(self, starts: dict[File, int]) -> tuple[Any, Places]:
        """The rows of each file from a position in its text on, as an array or, if they are mostly zeros, as CSC."""
        numbers: dict[str, list[NDArray[np.int64]]] = {file.name: [] for file in starts}
        most_rows = sum(self._most_rows(file, start) for file, start in starts.items())
        width = len(self.attributes)
        filled = 0
        array = None
        blocks = []
        for file, start in starts.items():
            for first_line, text in file.blocks(start):
                lines, line_numbers = self._lines(first_line, text)
                if not len(lines):
                    continue
                self.has_spaces = " " in text or "\t" in text
                block = self._read_block(file, lines, line_numbers)
                if not filled and not self.is_sparse and np.count_nonzero(block) > MOSTLY_ZERO * block.size:
                    array = np.empty((min(most_rows, LIMITS["cells in a table"] // width), width))
                if array is None:
                    blocks.append(sparse.csr_matrix(block))
                else:
                    check_limit(file.name, "cells in a table", (filled + len(lines)) * width)
                    array[filled : filled + len(lines)] = block.toarray() if sparse.issparse(block) else block
                filled += len(lines)
                numbers[file.name].append(line_numbers)
            if not numbers[file.name]:
                raise InputError(f"{file.name} has no rows after @data.")
        places = Places.of({name: np.concatenate(own) for name, own in numbers.items()})
        return sparse.vstack(blocks, format="csr").tocsc() if array is None else array[:filled], places

    def _most_rows(self, file: File, start: int) -> int:
        count = file.text.count("\n", start) + 1
        if count > LIMITS["rows"]:
            count = sum(len(self._lines(*block)[1]) for block in file.blocks(start))
            check_limit(file.name, "rows", count)
        return count

    def _lines(self, first_line: int, block: str) -> tuple[pa.Array, NDArray[np.int64]]:
        if any(sign in block for sign in "'\"%"):
            block = self.quoted_or_comment.sub(self._stand_in, block)
        return split_lines(block, first_line)

    def _stand_in(self, found: re.Match[str]) -> str:
        """Drop a comment, and swap a quoted value for a token that holds no separator."""
        if found[0].startswith("%"):
            return ""
        value = unquote(found[0])
        if PLAIN.fullmatch(value):
            return value
        token = f"\0{self.vocabulary.setdefault(value, len(self.vocabulary))}"
        self.set_aside[token] = value
        return token

    def _read_block(self, file: File, lines: pa.Array, numbers: NDArray[np.int64]) -> Any:
        """An array if all rows are dense, or else CSR."""
        self.file = file
        self.numbers = numbers
        if weighted := pc.match_substring_regex(lines.filter(pc.ends_with(lines, "}")), WEIGHT).true_count:
            self.weighted_rows += weighted
            lines = pc.replace_substring_regex(lines, WEIGHT, r"\1")
        braced = pc.starts_with(lines, "{").to_numpy(zero_copy_only=False)
        self.is_sparse |= bool(braced.any())
        shape = (len(lines), len(self.attributes))
        matrices = []
        if not braced.any():
            return self._values(self._dense(lines, np.arange(len(lines)))).reshape(shape)
        for rows, split in ((np.flatnonzero(~braced), self._dense), (np.flatnonzero(braced), self._sparse)):
            if len(rows):
                cells = split(lines.take(rows), rows)
                values = self._values(cells)
                kept = np.flatnonzero(values)
                starts = np.searchsorted(cells.rows[kept], np.arange(len(lines) + 1))
                matrices.append(sparse.csr_matrix((values[kept], cells.columns[kept], starts), shape=shape))
        return sum(matrices[1:], matrices[0])

    def _dense(self, lines: pa.Array, rows: NDArray[np.intp]) -> ArffCells:
        width = len(self.attributes)
        lines = pc.ascii_rtrim(lines, ", \t")
        values = pc.split_pattern(lines, ",")
        if (is_short := values.value_lengths().to_numpy() < width).any():
            values = pc.split_pattern(pc.if_else(is_short, pc.replace_substring_regex(lines, SPACES, ","), lines), ",")
        found = values.value_lengths().to_numpy()
        if (bad := first(found != width)) is not None:
            raise self._error(rows[bad], f"the row has {found[bad]} values, but {width} attributes are declared.")
        tokens = pc.ascii_trim_whitespace(values.flatten()) if self.has_spaces else values.flatten()
        return ArffCells(np.repeat(rows, width), np.tile(np.arange(width), len(rows)), tokens)

    def _sparse(self, lines: pa.Array, rows: NDArray[np.intp]) -> ArffCells:
        if (bad := first(~pc.ends_with(lines, "}").to_numpy(zero_copy_only=False))) is not None:
            raise self._error(rows[bad], "the sparse row has no closing brace.")
        inside = pc.ascii_trim(lines, "{}, \t")
        filled = np.flatnonzero(pc.binary_length(inside).to_numpy())
        listed = pc.ascii_split_whitespace(pc.replace_substring(inside.take(filled), ",", " "))
        counts = listed.value_lengths().to_numpy()
        if (bad := first(counts % 2 == 1)) is not None:
            raise self._error(rows[filled[bad]], "each entry of a sparse row must be an index and a value.")
        rows = np.repeat(rows[filled], counts // 2)
        words = listed.flatten()
        at = np.arange(len(rows)) * 2
        indices = parse_numbers(words.take(at), lambda entry, cause: self._error(rows[entry], f"the index {cause}"))
        low = self.first_index
        high = self.first_index + len(self.attributes) - 1
        if (bad := first(indices != np.clip(np.floor(indices), low, high))) is not None:
            raise self._error(rows[bad], f"the index {indices[bad]:g} is not among the attributes, {low} to {high}.")
        columns = indices.astype(np.intp) - low
        ordered = np.sort(rows * len(self.attributes) + columns, kind="stable")
        if (bad := first(ordered[1:] == ordered[:-1])) is not None:
            raise self._error(rows[bad], f"the index {ordered[bad] % len(self.attributes) + low} appears twice.")
        return ArffCells(rows, columns, words.take(at + 1))

    def _values(self, cells: ArffCells) -> NDArray[np.float64]:
        values = np.full(len(cells.rows), np.nan)
        present = pc.not_equal(cells.tokens, "?").to_numpy(zero_copy_only=False)
        is_numeric = self.is_numeric[cells.columns]

        def blame(entry: int, cause: str) -> InputError:
            name = self.attributes[cells.columns[entry]].name
            return self._error(cells.rows[entry], f"in the attribute {quoted(name)}, {cause}")

        numeric = present & is_numeric
        values[numeric] = parse_numbers(
            cells.tokens.filter(numeric), lambda entry, cause: blame(np.flatnonzero(numeric)[entry], cause)
        )
        textual = present & ~is_numeric
        encoded = cells.tokens.filter(textual).dictionary_encode()
        texts = [self.set_aside.get(token, token) for token in encoded.dictionary.to_pylist()]
        known = np.array([self.vocabulary.setdefault(text, len(self.vocabulary)) for text in texts], dtype=np.int64)
        words = known[encoded.indices.to_numpy()]
        domains = self.domain[cells.columns[textual]]
        places = self.places[pc.index_in(domains << 32 | words, self.keys).fill_null(-1).to_numpy()]
        if (bad := first((places < 0) & (domains >= 0))) is not None:
            text = texts[encoded.indices[bad].as_py()]
            raise blame(np.flatnonzero(textual)[bad], f"{quoted(text)} is not one of the declared values.")
        values[textual] = np.where(domains < 0, words, places)
        return values

    def _error(self, row: int, cause: str) -> InputError:
        return self.file.error(self.numbers[row], cause)

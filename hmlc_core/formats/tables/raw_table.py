"""A CSV, TSV, Excel or Parquet file as columns of cells, without its titles and empty rows."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, NUMBER, first, is_id_name
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.tables.binary_tables import Parquet, Workbook, is_binary_table, parquet_columns
from hmlc_core.formats.tables.delimited import Delimited
from hmlc_core.formats.tables.records import HEAD, REMARK, Block, Records
from hmlc_core.formats.writers.safe_csv import FORMULA

__all__ = ["Body", "RawTable"]


@dataclass
class Body:
    """The cells of a table, by column. They are text, except for Parquet's numbers; an empty cell is ``""``."""

    names: list[str]
    columns: list[pa.Array]
    lines: NDArray[np.int64]


class RawTable:
    """A table. ``head`` is cheap and serves to tell what the table is; ``read`` takes all of it."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.notes: list[str] = []
        self.keeps_blanks = False  # whether an empty line is a row, as it may be in a table of one column

    @cached_property
    def records(self) -> Records:
        binary = Workbook if self.file.content.startswith(b"PK") else Parquet
        return (binary if is_binary_table(self.file) else Delimited)(self.file, self.notes)

    @property
    def head(self) -> list[list[str]]:
        """The first rows, from the header on, all of one width."""
        return self._top[0]

    def read(self, *, header: bool = True, ragged: bool = False) -> Body:
        """Every row. With ``ragged``, a short row is filled with empty cells instead of being refused."""
        head, start, margin = self._top
        names = [name or f"column {place + 1}" for place, name in enumerate(head[0])]
        if self.records.format == "Parquet":
            columns = parquet_columns(self.file)
            return Body(names, columns, np.arange(len(columns[0])) + 2)
        if not self.is_long:
            check_limit(self.file.name, "rows", self.records.least_rows() - HEAD)
        if self.keeps_blanks and not header and start == self.records.head()[0][0]:
            start = 1
        ragged = ragged or self.keeps_blanks or self.records.format == "Excel"
        pieces, numbers = [], []
        for block in self.records.blocks():
            cells, lines = self._columns(block, start + header, margin, ragged)
            pieces.append(cells)
            numbers.append(lines)
        if not sum(map(len, numbers)):
            raise InputError(f"{self.file.name} has a header but no rows.")
        columns = [
            pa.chunked_array(
                [cells.slice(place * len(rows), len(rows)) for cells, rows in zip(pieces, numbers, strict=True)]
            )
            for place in range(len(names))
        ]
        return Body(names, columns, np.concatenate(numbers))

    @property
    def is_long(self) -> bool:
        """Whether an item may take many lines, so that lines are not rows."""
        items = [row[0] for row in self.head]
        return 2 <= len(self.head[0]) <= 4 and len(set(items)) < len(items) and not set(items[1:]) <= {"0", "1"}

    @cached_property
    def _top(self) -> tuple[list[list[str]], int, int]:
        """The head, the line on which it starts, and the number of empty columns to its left."""
        rows = [(line, _trimmed(row)) for line, row in self.records.head() if not self._is_remark(row)]
        rows = [(line, row) for line, row in rows if row]
        if not rows:
            raise InputError(f"{self.file.name} is empty.")
        titles = 0 if self.records.format == "Parquet" else _count_titles(rows)
        if titles:
            self.notes.append(f"Lines above the table in {self.file.name}, skipped as a title: {titles}.")
        start, head = rows[titles][0], [row for _, row in rows[titles:]]
        if self.records.header_lacks_first and len(head) > 1 and {len(row) for row in head[1:]} == {len(head[0]) + 1}:
            head[0] = ["", *head[0]]
        margin = min(next(place for place, cell in enumerate(row) if cell) for row in head)
        width = len(head[0])
        return [(row + [""] * width)[margin:width] for row in head], start, margin

    def _is_remark(self, row: list[str]) -> bool:
        return len(row) == 1 and REMARK.match(row[0].strip()) is not None

    def _columns(self, block: Block, start: int, margin: int, ragged: bool) -> tuple[pa.Array, NDArray[np.int64]]:
        """A block's cells, one column after the other, and the lines of the rows that count."""
        rows, lines = block
        width = margin + len(self.head[0])
        cells = pc.utf8_trim_whitespace(rows.flatten())
        offsets = rows.offsets.to_numpy()
        starts, lengths = offsets[:-1], np.diff(offsets)
        filled = np.append(-1, np.flatnonzero(pc.binary_length(cells).to_numpy()))
        extents = filled[np.searchsorted(filled, offsets[1:]) - 1] - starts + 1
        kept = (lines >= start) & ((extents > 0) | self.keeps_blanks)
        alone = np.flatnonzero(kept & (lengths == 1))
        kept[alone] = ~pc.match_substring_regex(cells.take(starts[alone]), REMARK.pattern).to_numpy(
            zero_copy_only=False
        )
        if (bad := first(kept & ((extents > width) | ((lengths < width) & (not ragged))))) is not None:
            cause = f"the row has {lengths[bad]} values, but the table has {width} columns."
            advice = " Put quotes around a value that holds the separator." * bool(lengths[bad] > width)
            raise self.file.error(lines[bad], cause + advice)
        places = np.arange(margin, width)[:, None]
        taken = cells.take(pa.array((starts[kept] + places).ravel(), mask=(places >= lengths[kept]).ravel()))
        taken = taken.fill_null("")
        if pc.starts_with(taken, "'").true_count:
            taken = pc.replace_substring_regex(taken, f"^'({FORMULA})", r"\1")
        return taken, lines[kept]


def _trimmed(row: list[str]) -> list[str]:
    """A row without the spaces around its cells, its empty cells at the end, and the apostrophes of ``inert``."""
    cells = [cell[1:] if cell[:1] == "'" and re.match(FORMULA, cell) else cell for cell in map(str.strip, row)]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _count_titles(rows: list[tuple[int, list[str]]]) -> int:
    """How many rows at the top are a title, export details or group names, and no part of the table."""
    usual = median_high([len(row) for _, row in rows[len(rows) // 2 :]])
    count = 0
    for place in range(1, min(len(rows) - 1, 20)):
        (line, above), (next_line, below) = rows[place - 1 : place + 1]
        stands_apart = next_line > line + 1
        if usual == 1 and len(below) == 1:
            is_title = stands_apart and above[0].count(" ") >= 2 and place == 1
        else:
            names_follow = not any(re.fullmatch(NUMBER, cell) for cell in below)
            filled = sum(map(bool, above))
            is_sparse = filled + 1 < sum(map(bool, below)) and ("" in above or 2 * filled <= usual)
            is_caption = above[0].endswith(":") or above[0].startswith("# ")
            is_title = len(above) == 1 or (is_caption and len(above) < max(usual, 3))
            is_header = is_id_name(below[0]) and LIST_NAME.fullmatch(below[-1]) is not None and below != rows[0][1]
            is_header &= stands_apart or not LIST_NAME.fullmatch(above[-1])
            is_title |= names_follow and (is_sparse or is_header or (stands_apart and len(above) < len(below)))
        if not is_title and len(above) >= usual:
            break
        count = place if is_title else count
    return count

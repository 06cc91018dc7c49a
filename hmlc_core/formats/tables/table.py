"""A table from any kind of file, as columns of cells, before anything is made of them."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, as_text, clean, first
from hmlc_core.formats.parsed_rows import Places
from hmlc_core.formats.table_layout import TableLayout

__all__ = ["HEAD", "Table", "is_long", "text_table"]

HEAD = 100


@dataclass(eq=False)
class Table:
    """The header and the cells below it.

    Attributes
    ----------
    header : the first row, which may yet turn out to be a row like the others
    columns : text, numbers, dates or lists; a column of anything else is all null
    lines : each row's line in the file, or its number if the file has no lines
    frame : the same rows with the types that the file gave them; None if the file is text
    titles : the rows that were skipped above the header
    misfit : the error for the first row that is shorter or longer than the header, which only a taxonomy may have
    line_range : the lines from the header to the end of a text file
    """

    file: str
    header: list[str]
    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]
    layout: TableLayout
    frame: pd.DataFrame | None = None
    titles: list[list[str]] = field(default_factory=list)
    misfit: InputError | None = None
    line_range: range = range(1, 1)
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        """The headings, with a name for each column that has none. Jira's repeated Labels are numbered as by pandas."""
        names = [name or f"column {place + 1}" for place, name in enumerate(self.header)]
        for place, name in enumerate(self.header[1:], 1):
            if name == self.header[place - 1] and LIST_NAME.fullmatch(name):
                names[place] = f"{name}.{place - self.header.index(name)}"
        return names

    @property
    def may_lack_header(self) -> bool:
        """Whether the format leaves open that the first row is a row like the others."""
        return self.layout.format in ("delimited", "Excel")

    @property
    def places(self) -> Places:
        return Places.of({self.file: self.lines}, "line" if self.layout.format == "delimited" else "row")

    @cached_property
    def top(self) -> list[list[str]]:
        """The first cells of each column, as text."""
        rows = max(5, min(HEAD, 200_000 // len(self.columns)))
        return [[cell.strip() for cell in as_text(cells[:rows]).to_pylist()] for cells in self.columns]

    @property
    def is_long(self) -> bool:
        """Whether an item seems to take several lines."""
        return is_long([self.header[0], *self.top[0]], len(self.header))

    def texts(self, column: int) -> list[str]:
        """All cells of a column as text."""
        return clean(self.columns[column]).to_pylist()

    def take(self, rows: NDArray[np.intp]) -> Table:
        """The table of some of the rows."""
        frame = None if self.frame is None else self.frame.iloc[rows]
        return replace(self, columns=[cells.take(rows) for cells in self.columns], lines=self.lines[rows], frame=frame)

    def with_header_as_row(self, names: list[str]) -> Table:
        """The table of a file that has no header."""
        columns = [
            pa.chunked_array([[heading], *cells.chunks], pa.string())
            for heading, cells in zip(self.header, self.columns, strict=True)
        ]
        lines = np.append(self.line_range.start, self.lines)
        layout = replace(self.layout, header=[])
        return replace(self, header=names, columns=columns, lines=lines, frame=None, layout=layout)

    def without_row_numbers(self) -> Table:
        """The table without the unnamed first column in which pandas and R number the rows."""
        if self.header[0] or len(self.header) == 1 or not all(map(str.isdigit, self.top[0])):
            return self
        return replace(self, header=self.header[1:], columns=self.columns[1:])

    def as_given(self) -> pd.DataFrame:
        """The rows for ``Dataset.table``. Text stays in the memory that it already has."""
        if self.frame is not None:
            return self.frame
        return pa.table(self.columns, names=self.names).to_pandas(types_mapper=pd.ArrowDtype)


def is_long(first_column: list[str], width: int) -> bool:
    """Whether the top of a narrow table repeats its items, so that its lines are not its rows."""
    return 2 <= width <= 4 and len(set(first_column)) < len(first_column) and not set(first_column[1:]) <= {"0", "1"}


def text_table(table: Table, lengths: NDArray[np.intp] | None = None) -> Table:
    """A table of text without its empty rows and margins. ``lengths`` counts the cells that each row really has."""
    named = max(place for place, name in enumerate(table.header) if name) + 1
    header = [*table.header, *[""] * len(table.columns)][: max(named, len(table.columns))]
    columns = [*table.columns, *[pa.chunked_array([pa.repeat("", len(table))])] * (len(header) - len(table.columns))]
    is_empty = np.ones(len(table), dtype=bool)
    for cells in columns:
        if is_empty.any():
            is_empty &= ~_is_filled(cells)
    used = [place for place, name in enumerate(header) if name or _is_filled(columns[place]).any()]
    kept = slice(used[0], used[-1] + 1)
    table = replace(table, header=header[kept], columns=columns[kept])
    if lengths is not None:
        is_too_long = np.any([_is_filled(cells) for cells in columns[named:]], axis=0)
        if (bad := first(~is_empty & ((lengths < named) | is_too_long))) is not None:
            advice = " Put quotes around a value that holds the separator." if lengths[bad] > named else ""
            cause = f"the row has {lengths[bad]} values, but the table has {named} columns.{advice}"
            table.misfit = table.places.error(bad, cause)
    return table.take(np.flatnonzero(~is_empty)) if is_empty.any() else table


def _is_filled(cells: Any) -> NDArray[np.bool_]:
    return pc.binary_length(pc.utf8_trim_whitespace(cells)).to_numpy() > 0

"""CSV and its kin. Arrow reads a regular file, and the slower csv module one with ragged rows or loose quotes."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv as arrow_csv

from hmlc_core.errors import InputError
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.table_layout import TableLayout
from hmlc_core.formats.tables.delimiters import NO_DELIMITER, REMARK, find_delimiter, split_rows
from hmlc_core.formats.tables.table import HEAD, Table, is_long, text_table
from hmlc_core.formats.tables.titles import Row, count_titles, title_notes
from hmlc_core.formats.writers.safe_csv import FORMULA

__all__ = ["Top", "read_delimited", "read_top"]

# What Excel and CAFA put above a table.
PREAMBLE = re.compile(r"(sep=.|AUTHOR\s+\S+|MODEL\s+\d|KEYWORDS( .*|\s.*\.)|ACCURACY\s+\d\s+PR=.*)\s*$")
HEADER_MARK = re.compile(r"(?i)^# ?(?=(parent|child)\w*\W(parent|child)\w*\s*$)")
VALUE = re.compile(r'"(?:[^"]++|"")*+"|[^"\t\r\n;,|]++')
LONG_VALUE = 100_000  # the csv module refuses a little more, unless a setting of the whole process is changed


@dataclass
class Top:
    """What the first lines of a file show. ``rows`` start with the header, and ``titles`` stand above it."""

    file: str
    delimiter: str
    titles: list[Row]
    rows: list[Row]

    def check_size(self, n_lines: int) -> None:
        """Refuse a file of so many lines before it is read, if it is well past a limit."""
        n_rows = 0.95 * n_lines * len(self.rows) / (self.rows[-1].line - self.rows[0].line + 1) - HEAD
        width = len(self.rows[-1].cells)
        check_limit(self.file, "cells in a table", n_rows * width)
        if not is_long([row.cells[0] for row in self.rows], width):
            check_limit(self.file, "rows", n_rows)


@dataclass
class Body:
    """The rows below the header. ``lengths`` counts the cells that each row really has."""

    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]
    lengths: NDArray[np.intp]
    n_remarks: int


def read_top(file: File, delimiter: str | None = None) -> Top:
    """Find a file's delimiter, unless it has the stated one, and its header."""
    text = file.top
    if len(text) > LONG_VALUE:
        text = VALUE.sub(_shortened, text) if '"' in text or text.count("\n") < HEAD // 10 else text
    lines = list(io.StringIO(text))
    lines[:10] = ["\n" if PREAMBLE.match(line) else HEADER_MARK.sub("", line) for line in lines[:10]]
    if not delimiter or delimiter not in text:
        delimiter = find_delimiter(lines)
    rows: list[Row] = []
    try:
        for row in islice((row for row in split_rows(lines, delimiter) if row.trimmed and not _is_remark(row)), HEAD):
            rows.append(row)
    except csv.Error as error:
        if not rows:
            raise _quote_error(file, error) from error
    if not rows:
        raise InputError(f"{file.name} is empty.")
    count = count_titles(rows)
    return Top(file.name, delimiter, rows[:count], rows[count:])


def read_delimited(file: File, delimiter: str | None = None) -> Table:
    """Read all of a file, keeping each cell as typed."""
    top = read_top(file, delimiter)
    content = file.utf8
    n_lines = content.count(b"\n") + (not content.endswith(b"\n"))
    top.check_size(n_lines)
    header_row, *rows = top.rows
    header = [_heading(cell) for cell in header_row.cells]
    is_from_r = top.delimiter == "\t" or file.top.startswith('"')
    if is_from_r and rows and {len(row.cells) for row in rows} == {len(header) + 1} and rows[0].cells[-1]:
        header = ["", *header]  # R writes no heading above the row names
    first_line = header_row.line + 1 + "".join(header_row.cells).count("\n")
    stream = io.BytesIO(content)
    for _ in range(first_line - 1):
        stream.readline()
    width = len(rows[0].cells if rows else header)
    body = _read_regular(content, stream.tell(), top.delimiter, width, range(first_line, n_lines + 1))
    body = body or _read_irregular(file, stream, top.delimiter, first_line)
    if re.search(rb"'[=+\-@'\s]", content):
        body.columns = [_without_apostrophes(cells) for cells in body.columns]
    layout = TableLayout(
        format="delimited",
        delimiter=top.delimiter.replace(NO_DELIMITER, ""),
        encoding=file.encoding,
        newline=file.newline,
        header=header,
    )
    table = Table(file.name, header, body.columns, body.lines, layout, line_range=range(header_row.line, n_lines + 1))
    table.titles = [row.trimmed for row in top.titles]
    table.notes = title_notes(file.name, len(top.titles))
    if body.n_remarks:
        table.notes.append(f"Lines of {file.name} skipped as remarks: {body.n_remarks:,}.")
    return text_table(table, body.lengths)


def _read_regular(content: bytes, start: int, delimiter: str, width: int, lines: range) -> Body | None:
    """The rows, if all have one width and quotes only around whole values; otherwise None."""
    has_quotes = content.find(b'"', start) >= 0
    if has_quotes and not _has_plain_quotes(content, start, delimiter):
        # Many programs write values between tabs as they are. One that quotes would put quotes around a whole value.
        if delimiter != "\t" or re.search(rb'(?m)\t +"|(^|\t)"[^"\t\n]*([;,|]|"")[^\t\n]*"(\t|$)|\A"', content):
            return None
        has_quotes = False
    if delimiter in (" ", NO_DELIMITER) and re.search(rb"(?m)^(#|```)|^ | $|  ", content):
        return None
    skipped: dict[int, str] = {}

    def skip_remark(row: arrow_csv.InvalidRow) -> str:
        skipped[row.number - 1] = row.text.strip()
        return "skip" if row.text.strip() in ("", "END") or REMARK.fullmatch(row.text) else "error"

    names = [str(place) for place in range(width)]
    with suppress(pa.ArrowInvalid):
        table = arrow_csv.read_csv(
            pa.BufferReader(pa.py_buffer(content)[start:]),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**25),
            arrow_csv.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=skip_remark,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
        numbers = np.delete(np.arange(len(table) + len(skipped)), list(skipped)) + lines.start
        if len(table) + len(skipped) < len(lines):
            breaks = sum(pc.count_substring(cells, "\n").to_numpy() for cells in table.columns)
            numbers += np.cumsum(breaks) - breaks
        n_remarks = sum(text.startswith("#") for text in skipped.values())
        return Body(table.columns, numbers, np.full(len(table), width), n_remarks)
    return None


def _has_plain_quotes(content: bytes, start: int, delimiter: str) -> bool:
    """Whether each quote stands around a value or in the middle of one. Arrow would pass over an unclosed one."""
    edge = re.escape(delimiter.encode()) + rb"\n"
    pattern = rb'(?:[^"]++|(?<=[%b])"(?:[^"]++|"")*+"(?![^%b])|(?<![%b ])")*+' % (edge, edge, edge)
    return re.compile(pattern).fullmatch(content, start) is not None


def _read_irregular(file: File, stream: io.BytesIO, delimiter: str, first_line: int) -> Body:
    """The rows, each filled up to the width of the longest."""
    chunks = []
    lines = []
    n_remarks = 0
    rows = _rows(file, stream, delimiter, first_line)
    while batch := list(islice(rows, 2000)):
        n_remarks += sum(_is_remark(row) and row.cells[0].startswith("#") for row in batch)
        batch = [row for row in batch if not _is_remark(row) and (row.cells != ["END"] or delimiter == NO_DELIMITER)]
        chunks.append(pa.array([row.cells for row in batch], pa.list_(pa.string())))
        lines += [row.line for row in batch]
    lists = pa.chunked_array(chunks, pa.list_(pa.string())).combine_chunks()
    starts = lists.offsets.to_numpy()[:-1]
    lengths = lists.value_lengths().to_numpy()
    check_limit(file.name, "cells in a table", len(lists) * int(lengths.max(initial=0)))
    columns = [
        pa.chunked_array([lists.values.take(pa.array(starts + place, mask=lengths <= place)).fill_null("")])
        for place in range(lengths.max(initial=0))
    ]
    return Body(columns, np.array(lines, dtype=np.int64), lengths, n_remarks)


def _rows(file: File, stream: io.BytesIO, delimiter: str, first_line: int) -> Iterator[Row]:
    try:
        yield from split_rows((line.decode() for line in stream), delimiter, first_line)
    except csv.Error as error:
        raise _quote_error(file, error) from error


def _quote_error(file: File, error: csv.Error) -> InputError:
    return file.error(error.args[0], "a quote opens here and is not closed at the end of its value.")


def _is_remark(row: Row) -> bool:
    return len(row.cells) == 1 and REMARK.fullmatch(row.cells[0]) is not None


def _shortened(value: re.Match[str]) -> str:
    return value[0] if len(value[0]) < LONG_VALUE else '"…' + "\n" * value[0].count("\n") + '"'


def _heading(cell: str) -> str:
    return re.sub(f"^'(?={FORMULA})", "", unicodedata.normalize("NFC", cell).strip())


def _without_apostrophes(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Undo what keeps a spreadsheet from running a cell."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'({FORMULA})", r"\1")

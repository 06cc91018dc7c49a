"""The rows of cells in a delimited text, a workbook or a Parquet file, before anything is made of them."""

from __future__ import annotations

import csv
import datetime
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import dropwhile, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, NUMBER, as_text, quoted
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.sources import File

__all__ = ["HEAD", "NO_SEPARATOR", "REMARK", "Block", "Records", "is_binary_table", "open_records", "parquet_columns"]

HEAD = 100
NO_SEPARATOR = "\0"
# What Excel and CAFA put above a table.
PREAMBLE = re.compile(r"(sep=.|AUTHOR\s+\S+|MODEL\s+\d|KEYWORDS( .*|\s.*\.)|ACCURACY\s+\d\s+PR=.*)\s*$")
HEADER_MARK = re.compile(r"(?i)^# ?(?=(parent|child)\w*\W(parent|child)\w*$)")
REMARK = re.compile(r"^(#+(\s.*)?|```\w*|END)$")
csv.field_size_limit(2**30)

Row = tuple[int, list[str]]
Block = tuple[pa.ListArray, NDArray[np.int64]]


class Records:
    """Numbered rows of text."""

    format = ""
    separator = ""
    header_lacks_first = False

    def __init__(self, file: File, notes: list[str]) -> None:
        self.file, self.notes = file, notes

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def least_rows(self) -> int:
        """A number of rows that the file surely reaches, found without reading them."""
        return 0

    def head(self) -> list[Row]:
        return list(islice(((line, row) for line, row in self.rows() if any(row)), HEAD))

    def blocks(self) -> Iterator[Block]:
        batch: list[Row] = []
        size = 0
        for row in self.rows():
            batch.append(row)
            size += len(row[1]) + 1
            if size > 500_000:
                yield _block(batch)
                batch, size = [], 0
        if batch:
            yield _block(batch)


class Delimited(Records):
    format = "table"

    def __init__(self, file: File, notes: list[str]) -> None:
        super().__init__(file, notes)
        self.separator = _find_separator(self._lines)
        # R writes no name above the row names.
        self.header_lacks_first = self.separator == "\t" or (self.separator != NO_SEPARATOR and file.text[0] == '"')

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.file.error(line, "a quote opens here and is not closed at the end of its value.") from error

    def least_rows(self) -> int:
        text = self.file.text
        if text.count("\n") < LIMITS["rows"]:
            return 0
        outside = (re.sub(r'"[^"]*"', "_", block) for _, block in self.file.blocks())
        filled = f"[^\\s{re.escape(self.separator)}]"
        lines = (pc.split_pattern(pa.array([block]), "\n").flatten() for block in outside)
        return sum(pc.match_substring_regex(block, filled).true_count for block in lines)

    def blocks(self) -> Iterator[Block]:
        if '"' in self.file.text:
            yield from super().blocks()
            return
        # Without quotes a line is a row, which Arrow splits many times faster than the csv module.
        for line, block in self.file.blocks():
            lines = pc.split_pattern(pa.array([block]), "\n").flatten()
            if self.separator == " ":
                lines = pc.if_else(pc.starts_with(lines, "# "), "", lines)
                rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
            else:
                rows = pc.split_pattern(lines, self.separator)
            yield rows, np.arange(len(lines)) + line

    def _lines(self) -> Iterator[str]:
        for number, line in enumerate(re.finditer(r"[^\n]*\n|[^\n]+", self.file.text)):
            text = line[0]
            if number < 10:
                text = "\n" if PREAMBLE.match(text) else HEADER_MARK.sub("", text)
            yield "\n" if self.separator == " " and text.startswith("# ") else text


class Workbook(Records):
    format = "Excel"

    def __init__(self, file: File, notes: list[str]) -> None:
        import openpyxl

        super().__init__(file, notes)
        with _damage(file, "an Excel workbook"):
            sheets = openpyxl.load_workbook(io.BytesIO(file.content), read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()
            sizes = {sheet: sum(len(row) - row.count(None) for row in islice(sheet.values, HEAD)) for sheet in sheets}
            self.sheet = max(sizes, key=sizes.__getitem__)
        if (others := sum(map(bool, sizes.values())) - 1) > 0:
            notes.append(f"Sheets of {file.name} not read: {others}. The fullest, {quoted(self.sheet.title)}, was.")

    def rows(self) -> Iterator[Row]:
        cells = 0
        with _damage(self.file, "an Excel workbook"):
            for line, row in enumerate(self.sheet.values, 1):
                cells += len(row)
                check_limit(self.file.name, "rows", line)
                # Empty cells cost the file nothing, so they are charged what a filled one would take.
                check_limit(self.file.name, "bytes after decompression", 40 * cells)
                yield line, ["" if cell is None else _text(cell) for cell in row]


class Parquet(Records):
    format = "Parquet"

    def rows(self) -> Iterator[Row]:
        with _damage(self.file, "a Parquet file"):
            batch = next(_parquet(self.file).iter_batches(HEAD), None)
            if batch is None or not batch.num_columns:
                raise InputError(f"{self.file.name} has no rows.")
            names, plain = zip(*_plain_columns(batch), strict=True)
            columns = [as_text(column).to_pylist() for column in plain]
        yield 1, [re.sub(r"^__index_level_\d+__$", "index", name) for name in names]
        yield from enumerate(map(list, zip(*columns, strict=True)), 2)


def is_binary_table(file: File) -> bool:
    return file.content.startswith((b"PK\x03\x04", b"PAR1\x15"))


def open_records(file: File, notes: list[str]) -> Records:
    """The reader that suits the file's content."""
    if not is_binary_table(file):
        return Delimited(file, notes)
    return Workbook(file, notes) if file.content.startswith(b"PK") else Parquet(file, notes)


def parquet_columns(file: File) -> list[pa.ChunkedArray]:
    """Every column, as numbers or as text."""
    with _damage(file, "a Parquet file"):
        table = _parquet(file).read(use_threads=False)
        table.validate(full=True)
        return [column for _, column in _plain_columns(table)]


def _parquet(file: File) -> Any:
    from pyarrow import parquet

    opened = parquet.ParquetFile(pa.BufferReader(file.content))
    facts = opened.metadata
    check_limit(file.name, "rows", facts.num_rows)
    size = sum(facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    check_limit(file.name, "bytes after decompression", max(size, facts.num_rows * facts.num_columns))
    return opened


def _plain_columns(table: Any) -> Iterator[tuple[str, Any]]:
    """The named columns as numbers or text. A vector gives a column for each entry, and an image an empty one."""
    for name, column in zip(table.schema.names, table.columns, strict=True):
        kind = column.type
        is_list = isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
        if is_list and pa.types.is_floating(kind.value_type) and not LIST_NAME.fullmatch(name):
            width, *others = pc.list_value_length(column).drop_null().unique().to_pylist()
            if others:
                raise ValueError(f"the vectors in the column {quoted(name)} differ in length.")
            yield from ((f"{name} {place + 1}", pc.list_element(column, place)) for place in range(width))
        elif pa.types.is_integer(kind) or pa.types.is_floating(kind):
            yield name, column
        elif isinstance(kind, pa.StructType | pa.MapType):
            yield name, pa.chunked_array([pa.repeat("", len(column))])
        else:
            if is_list:  # a bar ends each name, so that a comma in a lone name separates nothing
                column = pc.binary_join_element_wise(pc.binary_join(column.cast(pa.list_(pa.string())), "|"), "", "|")
            yield name, pc.utf8_trim_whitespace(pc.utf8_normalize(column.cast(pa.string()).fill_null(""), "NFC"))


@contextmanager
def _damage(file: File, what: str) -> Iterator[None]:
    """The libraries behind these formats raise errors of many kinds on a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{file.name} cannot be read as {what}: {error}") from error


def _text(cell: Any) -> str:
    return cell.isoformat() if isinstance(cell, datetime.date) else unicodedata.normalize("NFC", str(cell))


def _block(rows: list[Row]) -> Block:
    return pa.array([row for _, row in rows], pa.list_(pa.string())), np.array([line for line, _ in rows])


def _find_separator(lines: Callable[[], Iterator[str]]) -> str:
    """The separator that makes sense of the quotes, and gives most of the rows one width."""
    start = [line for line in islice(lines(), HEAD) if line.strip() and not line.startswith(("# ", "```", "END\n"))]
    if (
        not start
        or LIST_NAME.fullmatch(start[0].strip('"\n '))
        or 2 * sum(" > " in line for line in start) > len(start)
    ):
        return NO_SEPARATOR
    merits = {}
    for separator in filter("".join(start).__contains__, "\t;,|"):
        rows, is_sound = [], True
        try:
            for row in islice(csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True), HEAD):
                rows += [row] if len(row) > 1 or (row and row[0].strip() and not REMARK.match(row[0])) else []
        except csv.Error:
            is_sound = False
        widths = [len(row) for row in rows]
        # A sign that many rows below the title lack belongs to the values, as in a list of labels.
        below = list(dropwhile(lambda width: width < 2, widths))
        if below and 2 * len(below) + 3 >= len(widths) and below.count(1) < max(2, len(below) / 4):
            agreeing = max(Counter(width for width in below if width > 1).values()) / len(widths)
            merits[separator] = (is_sound, agreeing, -sum("".join(row).count('"') for row in rows))
    if merits:
        return max(merits, key=merits.__getitem__)
    return " " if _is_spaced(start) else NO_SEPARATOR


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces make a table of the lines. Past three words, only quotes or numbers tell it from sentences."""
    top, *rest = (len(re.findall(r'"[^"]*"|\S+', line)) for line in lines)
    if '" "' in lines[0]:
        return set(rest) in ({top}, {top + 1})
    ends_in_number = re.fullmatch(NUMBER, lines[-1].split()[-1]) is not None
    return set(rest) <= {top} and top > 1 and (top <= 3 or ends_in_number)

"""The rows of an Excel workbook or a Parquet file."""

from __future__ import annotations

import datetime
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, as_text, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.tables.records import HEAD, Records, Row

__all__ = ["Parquet", "Workbook", "is_binary_table", "parquet_columns"]


def is_binary_table(file: File) -> bool:
    return file.content.startswith((b"PK\x03\x04", b"PAR1\x15"))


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

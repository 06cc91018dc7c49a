"""Tables whose cells have types: DataFrames and Parquet, and the records of JSON, JSON Lines and fastText."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, is_list
from hmlc_core.formats.files import File, damage_as_error
from hmlc_core.formats.reading.label_lists import LISTS, chosen_labels, entry_label
from hmlc_core.formats.reading.table import Table
from hmlc_core.limits import check_limit
from hmlc_core.schema import FileSchema

COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def frame_table(schema: FileSchema, frame: pd.DataFrame) -> Table:
    """The table of a DataFrame. Any index but the default one is its first column, as in the CSV that pandas writes."""
    if frame.empty:
        raise InputError(f"{schema.name} has no rows.")
    header = [unicodedata.normalize("NFC", str(heading)).strip() for heading in frame.columns]
    with damage_as_error(schema.name, "read as a table"):
        columns = [_cells(heading, series) for heading, (_, series) in zip(header, frame.items(), strict=True)]
        index = frame.index
        if index.nlevels > 1 and not all(index.names):
            index = pd.Index([" / ".join(map(str, key)) for key in index])
        if any(index.names) or not index.equals(pd.RangeIndex(len(frame))):
            for level, heading in reversed(list(enumerate(index.names))):
                if heading is None or str(heading) not in header:
                    header.insert(0, "" if heading is None else str(heading))
                    columns.insert(0, _cells(header[0], index.get_level_values(level).to_series()))
    return Table(schema, header, columns, np.arange(len(frame)) + 1, frame.copy(deep=False))


def read_parquet(file: File) -> pd.DataFrame:
    """Read a Parquet file, with the index that pandas stored in it."""
    from pyarrow import parquet

    with damage_as_error(file.name, "read as a Parquet file"):
        opened = parquet.ParquetFile(pa.BufferReader(file.content))
        facts = opened.metadata
        groups = list(map(facts.row_group, range(facts.num_row_groups)))
        check_limit(file.name, "rows", facts.num_rows)
        check_limit(file.name, "bytes after decompression", sum(group.total_byte_size for group in groups))
        n_values = sum(group.column(column).num_values for group in groups for column in range(group.num_columns))
        check_limit(file.name, "cells in a table", n_values)
        table = opened.read(use_threads=False)
        table.validate(full=True)
        return table.to_pandas(types_mapper=pd.ArrowDtype)


def _cells(heading: str, series: pd.Series) -> pa.ChunkedArray:
    """A column as text, numbers, dates or lists of text or numbers. Anything else is all null."""
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        cells = None
    if cells is None or _is_nested(cells.type, heading):
        values = [plain_cell(value, heading) for value in series.tolist()]
        if any(isinstance(value, list) for value in values):
            cells = pa.array([[value] if isinstance(value, str) else value for value in values], LISTS)
        else:
            cells = pa.array(values)
    if not isinstance(cells, pa.ChunkedArray):
        cells = pa.chunked_array([cells])
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if is_list(cells.type) and (entries := _plain_type(cells.type.value_type)):
        return cells.cast(pa.list_(entries))
    if plain := _plain_type(cells.type):
        return cells.cast(plain)
    return cells if pa.types.is_temporal(cells.type) else pa.chunked_array([pa.nulls(len(cells))])


def _is_nested(kind: pa.DataType, heading: str) -> bool:
    """Whether cells are records, lists of records, or lists of labels that are each a list of steps."""
    if not is_list(kind):
        return bool(pa.types.is_struct(kind))
    return pa.types.is_struct(kind.value_type) or (is_list(kind.value_type) and bool(LIST_NAME.fullmatch(heading)))


def _plain_type(kind: pa.DataType) -> pa.DataType | None:
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        return pa.string()
    if kind == pa.bool_():
        return pa.int8()
    if pa.types.is_decimal(kind) or kind == pa.float16():
        return pa.float64()
    return kind if pa.types.is_integer(kind) or pa.types.is_floating(kind) else None


def plain_cell(value: Any, heading: str) -> str | list[str] | None:
    """A Python value as text or a list of texts; None if it is missing or nested."""
    if isinstance(value, Mapping):
        is_labels = LIST_NAME.fullmatch(heading) or heading == "cats"  # as spaCy calls them
        if is_labels and all(mark in (0, 1, None) for mark in value.values()):
            return [str(label) for label, mark in value.items() if mark]
        return chosen_labels(value)
    if isinstance(value, COLLECTIONS):
        entries = [
            plain_cell(entry, "") for entry in (map(entry_label, value) if LIST_NAME.fullmatch(heading) else value)
        ]
        return [entry for entry in entries if isinstance(entry, str)]
    if isinstance(value, bytes) or pd.isna(value) is True:
        return None
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)

"""Tables whose cells have types: DataFrames, and Parquet files."""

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
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.table_layout import TableLayout
from hmlc_core.formats.tables.label_lists import chosen_labels, entry_label
from hmlc_core.formats.tables.table import Table

__all__ = ["frame_table", "plain_cell", "read_parquet"]

COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def frame_table(name: str, frame: pd.DataFrame, form: str = "DataFrame") -> Table:
    """The table of a DataFrame. Any index but the default one is its first column, as in the CSV that pandas writes."""
    if frame.empty:
        raise InputError(f"{name} has no rows.")
    header = [unicodedata.normalize("NFC", str(heading)).strip() for heading in frame.columns]
    layout = TableLayout(format=form, header=list(header))
    with damage_as_error(name, "a table"):
        columns = [_cells(heading, series) for heading, (_, series) in zip(header, frame.items(), strict=True)]
        index = frame.index
        if index.nlevels > 1 and not all(index.names):
            index = pd.Index([" / ".join(map(str, key)) for key in index])
        if any(index.names) or not index.equals(pd.RangeIndex(len(frame))):
            for level, heading in reversed(list(enumerate(index.names))):
                if heading is None or str(heading) not in header:
                    header.insert(0, "" if heading is None else str(heading))
                    columns.insert(0, _cells(header[0], index.get_level_values(level).to_series()))
    return Table(name, header, columns, np.arange(len(frame)) + 1, layout, frame.copy(deep=False))


def read_parquet(file: File) -> Table:
    """Read a Parquet file, with the index that pandas stored in it."""
    from pyarrow import parquet

    with damage_as_error(file.name, "a Parquet file"):
        opened = parquet.ParquetFile(pa.BufferReader(file.content))
        facts = opened.metadata
        groups = [facts.row_group(group) for group in range(facts.num_row_groups)]
        check_limit(file.name, "rows", facts.num_rows)
        check_limit(file.name, "bytes after decompression", sum(group.total_byte_size for group in groups))
        n_values = sum(group.column(column).num_values for group in groups for column in range(group.num_columns))
        check_limit(file.name, "cells in a table", n_values)
        table = opened.read(use_threads=False)
        table.validate(full=True)
        frame = table.to_pandas(types_mapper=pd.ArrowDtype)
    return frame_table(file.name, frame, "Parquet")


def _cells(heading: str, series: pd.Series) -> pa.ChunkedArray:
    """A column as text, numbers, dates or lists of text or numbers. Anything else is all null."""
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        cells = None
    if cells is None or _is_nested(cells.type, heading):
        cells = _mixed_cells([plain_cell(value, heading) for value in series.tolist()])
    cells = cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
    kind = cells.type
    if pa.types.is_dictionary(kind):
        cells = cells.cast(kind.value_type)
        kind = kind.value_type
    if is_list(kind) and (entries := _plain_type(kind.value_type)):
        return cells.cast(pa.list_(entries))
    if plain := _plain_type(kind):
        return cells.cast(plain)
    if pa.types.is_temporal(kind):
        return cells
    return pa.chunked_array([pa.nulls(len(cells))])


def _is_nested(kind: pa.DataType, heading: str) -> bool:
    """Whether cells are records, lists of records, or lists of labels that are each a list of steps."""
    if not is_list(kind):
        return bool(pa.types.is_struct(kind))
    return pa.types.is_struct(kind.value_type) or (is_list(kind.value_type) and bool(LIST_NAME.fullmatch(heading)))


def _plain_type(kind: pa.DataType) -> pa.DataType | None:
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        return pa.string()
    if pa.types.is_boolean(kind):
        return pa.int8()
    if pa.types.is_decimal(kind) or pa.types.is_float16(kind):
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


def _mixed_cells(values: list[str | list[str] | None]) -> pa.Array:
    if any(isinstance(value, list) for value in values):
        return pa.array([[value] if isinstance(value, str) else value for value in values], pa.list_(pa.string()))
    return pa.array(values)

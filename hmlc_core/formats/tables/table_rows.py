"""Read tables as the rows of a data set: wide, with a list of labels in each row, or long."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, NUMBER, clean, first, is_list, lookalikes, quoted
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.parsed_rows import Hints, NamedColumns
from hmlc_core.formats.table_layout import level_number
from hmlc_core.formats.tables.column_roles import column_roles
from hmlc_core.formats.tables.columns import CellKind, Column
from hmlc_core.formats.tables.label_lists import LISTS, SplitCells, split_cells
from hmlc_core.formats.tables.long_tables import ItemLines
from hmlc_core.formats.tables.table import Table
from hmlc_core.formats.tables.tidying import joined_columns, tidy

__all__ = ["FEW_VALUES", "TableRows", "number_matrix", "read_tables"]

LEVEL_SEPARATOR = " > "
FEW_VALUES = 50
NO_STEP = pa.array(["", "NA", "N/A", "n/a", "#N/A", "-", "NULL", "null", "nan", "NaN"])


@dataclass
class TableRows(NamedColumns):
    """``lists`` holds each row's labels, for each column that names some."""

    columns: list[Column]
    lists: list[pa.ListArray] = field(default_factory=list)

    def coded(self, column: int) -> tuple[NDArray[np.intp], list[str]]:
        return self.columns[column].coded()

    def texts(self, column: int) -> list[str]:
        return self.columns[column].text.to_pylist()

    def numbers(self, columns: list[int], *, as_sparse: bool = True) -> Any:
        matrix = number_matrix([self.columns[column] for column in columns], as_sparse=as_sparse)
        if as_sparse and all(self.roles[column] == "label" and _is_ticked(self.columns[column]) for column in columns):
            matrix.data[np.isnan(matrix.data)] = 0
        return matrix

    def label_lists(self) -> list[pa.ListArray]:
        return self.lists

    def categories(self, column: int, training: NDArray[np.bool_]) -> list[str]:
        """All values if they are few. Of many, those that only test rows have would be so many empty features."""
        codes, values = self.coded(column)
        if len(values) <= FEW_VALUES:
            return sorted(values)
        return sorted(values[code] for code in np.unique(codes[training]) if code >= 0)

    def dates(self) -> list[int]:
        return [column for column in self.having("ignore") if self.columns[column].kind is CellKind.DATE]

    def vector_length(self, column: int) -> int | None:
        return self.columns[column].vector_length


def read_tables(tables: list[Table], hints: Hints) -> TableRows:
    """Read the parts of one data set."""
    tables = [tidy(table, table.file in hints.keep_blank_lines) for table in tables]
    notes = [note for table in tables for note in table.notes]
    columns = joined_columns(tables, hints.decimal, notes)
    roles = column_roles(columns, hints, notes)
    if _header_is_a_row(columns, roles):
        raise InputError(f"{tables[0].file} starts with numbers. Its first row must name the columns.")
    rows = TableRows(columns[0].places, tables[0].names, roles, columns, notes=notes)
    frames = [table.as_given() for table in tables]
    rows.table = frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=tables[0].may_lack_header)
    if tables[0].may_lack_header:
        rows.table = rows.table.reset_index(drop=True)
    rows.layout = tables[0].layout
    lines = None if hints.is_new_rows else _item_lines(rows, hints)
    _read_label_lists(rows, hints, is_long=lines is not None and len(lines) < 0.9 * len(rows))
    if lines is not None and (len(rows.having("label list", "level")) > 0) != hints.labels_elsewhere:
        _gather_items(rows, lines, hints)
    check_limit(tables[0].file, "rows", len(rows))
    role_of = dict(zip(rows.names[::-1], rows.roles[::-1], strict=True))
    headings = zip(rows.table.columns[::-1], rows.names[::-1], strict=False)  # an index comes before the columns
    rows.layout = replace(rows.layout, roles={str(heading): role_of[name] for heading, name in list(headings)[::-1]})
    for column in rows.having("category"):
        notes += _category_notes(rows.columns[column])
    return rows


def number_matrix(columns: list[Column], *, as_sparse: bool) -> Any:
    """Columns as a CSC or dense matrix. Only a few at a time are in memory beside it."""
    if as_sparse:
        empty = sparse.csc_matrix((0, 0))
        return sparse.hstack([sparse.csc_matrix(block) for block in _blocks(columns)], "csc") if columns else empty
    matrix = np.empty((len(columns[0]), sum(column.vector_length or 1 for column in columns)))
    start = 0
    for block in _blocks(columns):
        matrix[:, start : start + block.shape[1]] = block
        start += block.shape[1]
    return matrix


def _blocks(columns: list[Column]) -> Iterator[NDArray[np.float64]]:
    size = 1 + 1_000_000 // len(columns[0])
    for start in range(0, len(columns), size):
        yield np.vstack([column.numbers().T for column in columns[start : start + size]]).T


def _read_label_lists(rows: TableRows, hints: Hints, is_long: bool) -> None:
    for column in (rows.columns[place] for place in rows.having("label list")):
        if is_list(column.cells.type) and not _is_marks(column):
            lists = column.cells.combine_chunks().cast(LISTS).fill_null([])
            if n_missing := lists.flatten().null_count:
                rows.notes.append(f"Missing entries skipped in the lists of {quoted(column.name)}: {n_missing:,}.")
            split = SplitCells([], "native")
        else:
            codes, cells = column.coded()
            cells = [f"[{cell.replace(';', ',')}]" for cell in cells] if is_list(column.cells.type) else cells
            split = split_cells(cells, hints.known, hints.list_separator, is_long=is_long)
            lists = split.of_rows(codes)
        rows.lists.append(lists)
        rows.notes += [note.replace("{column}", quoted(column.name), 1) for note in split.notes]
        if len(rows.lists) == 1 or split.separator:
            rows.layout = replace(rows.layout, list_style=split.style, list_separator=split.separator)
    if levels := [rows.columns[place] for place in rows.having("level")]:
        rows.lists.append(_paths(sorted(levels, key=lambda level: level_number(level.name))))
        rows.layout = replace(rows.layout, path_separator=LEVEL_SEPARATOR)


def _is_marks(column: Column) -> bool:
    """Whether real lists hold a 0 or 1 for each label."""
    return (
        bool(column.vector_length)
        and is_list(column.cells.type)
        and set(pc.list_flatten(column.cells).unique().to_pylist()) <= {0, 1}
    )


def _paths(levels: list[Column]) -> pa.ListArray:
    """Each row's path, which ends at its last filled level."""
    steps = [pc.if_else(pc.is_in(level.text, NO_STEP), None, level.text) for level in levels]
    for above, below, level in zip(steps, steps[1:], levels, strict=False):
        if (bad := first(pc.and_(above.is_null(), below.is_valid()).to_numpy(zero_copy_only=False))) is not None:
            raise level.places.error(bad, "this level is blank, but the one below it is not.", level.name)
    paths = steps[0]
    for step in steps[1:]:
        paths = pc.coalesce(pc.binary_join_element_wise(paths, step, LEVEL_SEPARATOR), paths)
    return pa.ListArray.from_arrays(pa.array(np.arange(len(paths) + 1), pa.int32()), paths)


def _item_lines(rows: TableRows, hints: Hints) -> ItemLines | None:
    """The lines of each item, if identifiers repeat and their lines differ in nothing but a label or a code."""
    keys = [rows.columns[place] for place in rows.having("id")]
    if not keys or keys[0].distinct_share >= 1 or rows.having("label"):
        return None
    identifiers = keys[0].coded()[0]
    parts = rows.places.file_of_row
    for column in rows.having("split"):
        parts = pd.factorize(rows.coded(column)[0] * len(rows.places.files) + parts)[0]
    lines = ItemLines.of(identifiers, parts)
    if len(lines) == len(rows) or identifiers.min() < 0:
        return None
    features = [rows.columns[place] for place in rows.having("number", "category", "text", "group")]
    return lines if _is_long_feature(rows, hints) or all(map(lines.agree_on, features)) else None


def _is_long_feature(rows: TableRows, hints: Hints) -> bool:
    """Whether each line gives an item one of its several codes, such as a protein one of its domains."""
    if not hints.labels_elsewhere or len(rows.names) != 2 or rows.roles[0] != "id":
        return False
    codes = rows.columns[1]
    return codes.kind is CellKind.WORDS and all(re.search(r"\w\w", value) for value in codes.sample)


def _gather_items(rows: TableRows, lines: ItemLines, hints: Hints) -> None:
    """Make one row of each item's lines. Whole lists beside features are rows that merely share an identifier."""
    is_long_feature = _is_long_feature(rows, hints)
    has_features = bool(rows.having("number", "category", "text"))
    has_lists = any(pc.max(lists.value_lengths()).as_py() > 1 for lists in rows.lists)
    if has_features and not is_long_feature and (hints.labels_elsewhere or has_lists):
        return
    table = rows.table.iloc[lines.firsts]
    columns = list(map(lines.first_cells, rows.columns))
    for place, column in enumerate(rows.columns):
        if rows.roles[place] == "label list" or not lines.agree_on(column):
            gathered = lines.gather(clean(column.cells))
            columns[place].cells = pa.chunked_array([gathered])
            if column.name in table:
                table[column.name] = pd.arrays.ArrowExtensionArray(gathered)
    if is_long_feature:
        rows.roles[1] = hints.columns.get(rows.names[1], "text")
        hints.seen[rows.names[1]] = (rows.roles[1], rows.columns[1].sample[:4])
    if has_features:
        rows.notes.append(f"Lines that share an identifier were joined: {len(rows):,} lines make {len(lines):,} rows.")
    rows.columns = columns
    rows.places = columns[0].places
    rows.lists = list(map(lines.merge, rows.lists))
    rows.table = table.reset_index(drop=True) if isinstance(rows.table.index, pd.RangeIndex) else table
    rows.layout = replace(rows.layout, is_long=True)


def _category_notes(column: Column) -> list[str]:
    values = sorted(column.coded()[1])
    notes = lookalikes(f"Values of {quoted(column.name)}", values)
    if column.kind is CellKind.WORDS and any(re.fullmatch(NUMBER, value) for value in column.sample):
        notes.append(f"The column {quoted(column.name)} holds both numbers and words, and was read as a category.")
    return notes


def _header_is_a_row(columns: list[Column], roles: list[str]) -> bool:
    """Whether the features are headed by numbers, and the labels by what their cells hold."""
    features = [column.name for column, role in zip(columns, roles, strict=True) if role == "number"]
    is_counted = [column.name for column in columns] == [str(place) for place in range(len(columns))]  # by pandas
    if is_counted or not features or not all(re.fullmatch(NUMBER, name) for name in features):
        return False
    flags = [column for column, role in zip(columns, roles, strict=True) if role == "label"]
    lists = [column for column, role in zip(columns, roles, strict=True) if role != "label" and column.has_lists]
    lists = lists or [column for column, role in zip(columns, roles, strict=True) if role == "label list"]
    recur = (set(re.split("[|;,]", c.name)) & set(re.split("[|;,]", "|".join(c.sample))) for c in lists)
    return bool(flags or lists) and all(column.name in FLAGS for column in flags) and all(recur)


def _is_ticked(column: Column) -> bool:
    """Whether a label column only ticks the rows that have the label, and leaves the others blank."""
    is_one_mark = column.kind is CellKind.FLAG and len({value.lower() for value in column.sample}) == 1
    return column.kind is CellKind.EMPTY or (is_one_mark and 0 not in column.numbers())

"""Tables of rows: wide, with a list of labels in each row, or long, with one label a line."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, GO_TERM, LIST_NAME, NUMBER, as_text, examples, is_id_name
from hmlc_core.formats.labels import LABEL_PREFIX
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.parsed_rows import Hints, ParsedRows, Places, check_columns
from hmlc_core.formats.tables.column_roles import column_roles
from hmlc_core.formats.tables.columns import Column
from hmlc_core.formats.tables.raw_table import Body, RawTable
from hmlc_core.formats.tables.records import NO_SEPARATOR

__all__ = ["ABOUT_A_LABEL", "lacks_header", "marks_labels", "read_columns", "read_tables", "to_matrix"]


UNIT = re.compile(r"|-|%|\(.{1,12}\)|\[[^'\"]{1,12}\]")
LONG_LABEL = re.compile(r"(?i)label|term|go[ _](term[ _])?(id|accession)")
ABOUT_A_TERM = re.compile(r"(?i)go[ _](term|name|domain|evidence)")
ABOUT_A_LABEL = {"aspect", "namespace", "evidence", "name", "score"}


def lacks_header(grid: RawTable) -> bool:
    """Whether a narrow table starts straight with an item and a label, or with a row's labels."""
    top, *rest = grid.head
    if len(top) > 3 or grid.records.format == "Parquet" or is_id_name(top[0]) or any(map(LIST_NAME.fullmatch, top)):
        return False
    if len(top) == 1:
        names = re.compile("[^|;,<>]+").findall
        return not set(names(top[0])).isdisjoint(name for (cell,) in rest for name in names(cell))
    recurs = any(row[0] == top[0] or row[1] == top[1] for row in rest) and (
        len(top) == 2 or top[2] in "".join(r[2] for r in rest)
    )
    is_coded = len(top) == 2 and all(map(str.isdigit, top)) and any(row[1] not in FLAGS for row in rest)
    return (
        bool(GO_TERM.fullmatch(top[1]))
        or (is_coded and recurs)
        or (recurs and not any(re.fullmatch(NUMBER, cell) for cell in top[1:]))
    )


def read_columns(grids: list[RawTable]) -> tuple[list[Column], Places]:
    """The columns of all parts, matched by name, without a first row of units or a last row of totals."""
    bodies = {}
    for grid in grids:
        if len(grid.head[0]) > LIMITS["labels"]:
            check_limit(grid.file.name, "labels", sum(cell.lower() in FLAGS for cell in grid.head[-1]))
        if len(grid.head[0]) == 1 and grid.records.format == "table" and '\n""\n' in f"\n{grid.file.text}\n":
            grid.keeps_blanks = True  # pandas and R write an empty value so, to tell it from an empty line
        if lacks_header(grid):
            body = grid.read(header=False)
            body.names = ["item", "label", "aspect"][: len(body.names)] if len(body.names) > 1 else ["labels"]
        else:
            numeric = [name for name in grid.head[0] if re.fullmatch(NUMBER, name)]
            if len(set(numeric)) < len(numeric):
                raise InputError(f"{grid.file.name} starts with numbers. Its first row must name the columns.")
            body = grid.read()
        if len(body.names) == 1 and (gaps := np.count_nonzero(np.diff(body.lines) > 1)) and not grid.keeps_blanks:
            grid.notes.append(f"Gaps between the rows of {grid.file.name}, not read as empty rows: {gaps:,}.")
        if not marks_labels(grid) and len(body.lines) > 1 < len(body.names):
            if len(grid.head) > 1 and all(UNIT.fullmatch(cell) for cell in grid.head[1]):
                grid.notes.append(f"Rows of units skipped below the header of {grid.file.name}: 1.")
                body.columns, body.lines = [cells[1:] for cells in body.columns], body.lines[1:]
            if repeats := _repeated_headers(body):
                grid.notes.append(f"Repeats of the header skipped in {grid.file.name}: {len(repeats):,}.")
                kept = np.delete(np.arange(len(body.lines)), repeats)
                body.columns, body.lines = [cells.take(kept) for cells in body.columns], body.lines[kept]
            if not grid.is_long and _ends_in_totals(body):
                grid.notes.append(f"Rows of totals skipped at the end of {grid.file.name}: 1.")
                body.columns, body.lines = [cells[:-1] for cells in body.columns], body.lines[:-1]
        bodies[grid.file.name] = body
    names = check_columns({file: body.names for file, body in bodies.items()})
    places = Places.of({file: body.lines for file, body in bodies.items()})
    parts = [dict(zip(body.names, body.columns, strict=True)) for body in bodies.values()]
    semicolons = grids[0].records.separator == ";"
    return [Column(name, _joined([part[name] for part in parts]), places, semicolons) for name in names], places


def read_tables(grids: list[RawTable], hints: Hints) -> ParsedRows:
    """Read the parts of one data set."""
    columns, places = read_columns(grids)
    names = [column.name for column in columns]
    layout = _long_layout(columns)
    hints = replace(hints, columns=layout | dict(hints.columns))
    roles = column_roles(grids[0].file.name, columns, hints)
    if _header_is_a_row(columns, roles):
        raise InputError(f"{grids[0].file.name} starts with numbers. Its first row must name the columns.")
    key = columns[roles.index("id")] if "id" in roles else None
    if len(places.lines) > LIMITS["rows"]:
        check_limit(grids[0].file.name, "rows", len(places.lines) if key is None else len(key.cells.unique()))
    if hints.labels_elsewhere and len(columns) == 2 and key is columns[0] and _is_long_feature(*columns):
        columns, places = _gathered(*columns)
        roles[1] = hints.columns.get(names[1], "text")
        hints.seen[names[1]] = (roles[1], columns[1].sample[:4])
    levels: dict[int, list[str]] = {}
    blanks_are_zeros = all(_is_ticked(c) for c, role in zip(columns, roles, strict=True) if role == "label")

    def values(place: int) -> np.ndarray:
        column, role = columns[place], roles[place]
        if role == "ignore":
            return np.zeros(0)
        if role in ("number", "label"):
            numbers = column.numbers()
            return np.nan_to_num(numbers) if role == "label" and blanks_are_zeros else numbers
        codes, levels[place] = column.coded(in_order=role == "category")
        return codes

    cells = to_matrix(map(values, range(len(columns))), len(places.lines))
    sheet = ParsedRows(places, names, roles, cells, levels)
    if layout:
        sheet.separator = NO_SEPARATOR
    elif len(columns) == 2 and key is not None and key.distinct_share < 0.9 and ";" not in "".join(columns[1].sample):
        sheet.separator = "|"  # one label a line, so a comma is part of a name
    if "label" in roles and hints.labels is None and not hints.columns and not marks_labels(grids[0]):
        if not hints.known:
            guessed = examples([names[place] for place in sheet.having("label")])
            sheet.notes.append(f"0/1 columns read as labels: {guessed}. If some are features, say which are labels.")
        if flags := [names[place] for place in sheet.having("number") if columns[place].kind == "flag"]:
            sheet.notes.append(f"0/1 columns read as features, not labels: {examples(flags)}.")
    return sheet


def marks_labels(grid: RawTable) -> bool:
    """Whether the header says outright which columns are labels."""
    return any(map(LABEL_PREFIX.match, grid.head[0]))


def to_matrix(columns: Iterable[np.ndarray], n_rows: int) -> sparse.csc_matrix:
    """A sparse matrix of dense columns, only one of which is in memory at a time."""
    rows, values = [], []
    for column in columns:
        rows.append(np.flatnonzero(column).astype(np.int32))
        values.append(column[rows[-1]])
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csc_matrix((np.concatenate(values), np.concatenate(rows), starts), shape=(n_rows, len(rows)))


def _long_layout(columns: list[Column]) -> dict[str, str]:
    """The roles in a table of item, label and facts about the label, such as CAFA's; empty for any other table."""
    labels = [column for column in columns if LONG_LABEL.fullmatch(column.name)]
    about = [c for c in columns if c not in labels and (c.name.lower() in ABOUT_A_LABEL or ABOUT_A_TERM.match(c.name))]
    others = [column for column in columns if column not in about and column not in labels]
    if len(labels) != 1 or labels[0].kind == "flag":
        return {}
    recurring = [c for c in others if is_id_name(c.name) and c.kind != "flag" and c.distinct_share < 0.9]
    is_numbered = len(columns) == 3 and columns[0].name in ("column 1", "Unnamed: 0")  # by pandas or R
    items = others if len(others) == 1 else recurring
    if not (about or is_numbered) or not items or not (is_id_name(items[0].name) or items[0].kind == "word"):
        return {}
    is_ours = [column.name for column in columns[1:]] == ["label", "name", "score"]
    if items[0].distinct_share >= 1 and re.search("[|;]", "".join(labels[0].sample)) and not is_ours:
        return {}
    return {column.name: "ignore" for column in columns} | {items[0].name: "id", labels[0].name: "label list"}


def _is_long_feature(items: Column, values: Column) -> bool:
    """Whether each line gives an item one of its several codes, such as a protein one of its domains."""
    return items.distinct_share < 1 and values.kind == "word" and all(map(re.compile(r"\w\w").search, values.sample))


def _gathered(items: Column, values: Column) -> tuple[list[Column], Places]:
    """One row for each item, with its values joined into a text."""
    lines = pa.table({"item": items.text, "value": values.text, "row": np.arange(len(items.cells))})
    rows = lines.group_by("item", use_threads=False).aggregate([("value", "list"), ("row", "min")]).sort_by("row_min")
    places = items.places.of_rows(rows["row_min"].to_numpy())
    texts = pc.binary_join(rows["value_list"], "; ")
    return [Column(items.name, rows["item"], places), Column(values.name, texts, places)], places


def _header_is_a_row(columns: list[Column], roles: list[str]) -> bool:
    """Whether the features are headed by numbers, and the labels by what their cells hold."""
    features = [column.name for column, role in zip(columns, roles, strict=True) if role == "number"]
    is_counted = [column.name for column in columns] == [str(place) for place in range(len(columns))]  # by pandas
    if is_counted or not features or not all(re.fullmatch(NUMBER, name) for name in features):
        return False
    labels = [(column, role) for column, role in zip(columns, roles, strict=True) if role in ("label", "label list")]
    return bool(labels) and all(
        column.name in FLAGS
        if role == "label"
        else any(name in re.split("[|;,]", "|".join(column.sample)) for name in re.split("[|;,]", column.name))
        for column, role in labels
    )


def _repeated_headers(body: Body) -> list[int]:
    """The rows that repeat the header, as they do where files were joined. Some other row always stays."""
    if not pa.types.is_string(body.columns[-1].type):
        return []
    rows = pc.indices_nonzero(pc.equal(body.columns[-1], body.names[-1])).to_pylist()
    if len(rows) == len(body.lines):
        return []
    return [row for row in rows if [cells[row].as_py() for cells in body.columns] == body.names]


def _ends_in_totals(body: Body) -> bool:
    """Whether the last row is called a total, and some column's last value is the sum of those above it."""
    if not re.fullmatch(r"(?i)(grand )?totals?:?|sum", as_text(body.columns[0][-1:])[0].as_py()):
        return False
    columns = (
        pd.to_numeric(as_text(cells).to_pandas().str.replace(",", "."), errors="coerce") for cells in body.columns
    )
    return any(values.iloc[-1] and np.isclose(values.iloc[:-1].sum(), values.iloc[-1]) for values in columns)


def _is_ticked(column: Column) -> bool:
    """Whether a label column only ticks the rows that have the label, and leaves the others blank."""
    return column.kind == "empty" or (column.kind == "flag" and len(column.sample) == 1 and 0 not in column.numbers())


def _joined(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    if len({part.type for part in parts}) > 1:
        parts = [part.cast(pa.string()).fill_null("") for part in parts]
    return pa.chunked_array([chunk for part in parts for chunk in part.chunks], parts[0].type)

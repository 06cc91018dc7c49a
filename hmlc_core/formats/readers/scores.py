"""The scores of the user's own model: a wide table, or CAFA's lines of item, term and score."""

from __future__ import annotations

import re
from collections.abc import Collection

import numpy as np

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import NUMBER, as_text, canonical, examples, first, is_id_name, loosely, quoted
from hmlc_core.formats.labels import LabelValues, from_triples
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.parsed_rows import Hints, Places
from hmlc_core.formats.tables.columns import Column
from hmlc_core.formats.tables.layouts import read_columns, to_matrix
from hmlc_core.formats.tables.raw_table import RawTable

__all__ = ["is_long_scores", "is_wide_scores", "read_scores"]

SCORE_NAME = re.compile(r"(?i)(.*[ _])?(score|prob|probability|confidence|prediction)")


def is_long_scores(grid: RawTable) -> bool:
    """Whether each line is an item, a label and a score, with or without a header."""
    top, *rest = grid.head
    if len(top) != 3:
        return False
    if _score_column(top) is not None:
        return grid.is_long or not any(_is_number(row[1]) or re.search("[|;]", row[1]) for row in rest)
    if any(_is_graded(row[0]) for row in rest) and all(_is_number(row[0]) and _is_number(row[1]) for row in rest):
        return False
    is_measured = _is_number(top[1]) and not (_is_graded(top[2]) and all(row[1].isdigit() for row in grid.head))
    return _is_number(top[2]) and top[1] != "" and (grid.is_long or not (is_id_name(top[0]) or is_measured))


def is_wide_scores(grid: RawTable, known: Collection[str]) -> bool:
    """Whether most columns are named after labels and hold fractions or negative numbers."""
    top, *rest = grid.head
    spelt = set(map(loosely, known))
    columns = [place for place, name in enumerate(top) if loosely(canonical(name.removeprefix("label:"))) in spelt]
    graded = [place for place in columns if any(_is_graded(row[place]) for row in rest)]
    is_long = top[1:3] == ["label", "name"]
    return not is_long and 2 * len(columns) >= len(top) and (len(graded) > 1 or len(graded) == len(columns))


def read_scores(grid: RawTable, hints: Hints) -> LabelValues:
    """Read scores. A label that is left out scores 0."""
    return _read_long(grid) if is_long_scores(grid) else _read_wide(grid, hints)


def _read_long(grid: RawTable) -> LabelValues:
    place = _score_column(grid.head[0])
    body = grid.read(header=place is not None)
    places = Places.of({grid.file.name: body.lines})
    cells = body.columns.pop(2 if place is None else place)
    items, labels = body.columns if place != 0 else reversed(body.columns)
    values = Column("score", cells, places, semicolons=True).numbers()
    if (bad := first(np.isnan(values))) is not None:
        raise places.error(bad, "the score is missing.")
    entries = from_triples(as_text(items), as_text(labels), values, places)
    if repeats := len(values) - entries.values.nnz:
        entries.notes.append(
            f"Scores given again for the same item and label, of which the highest counts: {repeats:,}."
        )
    return entries


def _read_wide(grid: RawTable, hints: Hints) -> LabelValues:
    file = grid.file.name
    columns, places = read_columns([grid])
    roles = {column.name: hints.columns.get(column.name) for column in columns}
    unknown = [column for column in columns if canonical(column.name) not in hints.known and not roles[column.name]]
    keys = [column for column in columns if roles[column.name] == "id"]
    keys += [column for column in columns[:1] if column.name == "id"]
    keys += [column for column in unknown if is_id_name(column.name) or column.kind == "word"]
    remarks = [column.name for column in unknown if column.kind in ("word", "date") and column not in keys[:1]]
    scored = [c for c in columns if c not in keys[:1] and roles[c.name] != "ignore" and c.name not in remarks]
    used = {column.name: "number" for column in scored} | {column.name: "id" for column in keys[:1]}
    for column in columns:
        hints.seen.setdefault(column.name, (used.get(column.name, "ignore"), column.sample[:4]))
    check_limit(file, "labels", len(scored))
    labels = [canonical(column.name.removeprefix("label:")) for column in scored]
    if len(set(labels)) < len(labels) or not labels:
        raise InputError(f"{file} must have one column of scores for each label.")
    for column in scored:
        column.semicolons = True  # nobody writes scores in thousands
    values = to_matrix((column.numbers() for column in scored), len(places.lines)).tocsr()
    blank = np.isnan(values.data)
    values.data[blank] = 0
    items = as_text(keys[0].cells).to_pylist() if keys else []
    if len(set(items)) < len(items):
        seen: dict[str, int] = {}
        row = next(row for row, item in enumerate(items) if seen.setdefault(item, row) != row)
        raise places.error(row, f"the item {quoted(items[row])} has a second row of scores.")
    header = Places([file], np.zeros(len(labels), dtype=np.intp), np.full(len(labels), places.lines[0] - 1))
    notes = [f"Empty scores counted as 0: {blank.sum():,}."] * bool(blank.any())
    notes += [f"Columns of {file} not used: {examples(remarks)}."] * bool(remarks)
    return LabelValues(values, labels, header, items, notes, in_order=True)


def _score_column(header: list[str]) -> int | None:
    places = () if _is_number(header[2]) else (2, 0)
    return next((place for place in places if SCORE_NAME.fullmatch(header[place])), None)


def _is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, cell.replace(",", ".")) is not None


def _is_graded(cell: str) -> bool:
    return _is_number(cell) and (cell.startswith("-") or not float(cell.replace(",", ".")).is_integer())

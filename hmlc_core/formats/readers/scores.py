"""The scores of the user's own model: a wide table, or CAFA's lines of item, term and score."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

import numpy as np
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import NUMBER, canonical, clean, examples, first, is_id_name, loosely, quoted
from hmlc_core.formats.labels import LabelValues, flag_label, from_triples
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.parsed_rows import Hints, Places
from hmlc_core.formats.tables.columns import CellKind, Column
from hmlc_core.formats.tables.numbers import DecimalMark
from hmlc_core.formats.tables.table import Table
from hmlc_core.formats.tables.table_rows import number_matrix
from hmlc_core.formats.tables.tidying import joined_columns, tidy

__all__ = ["is_long_scores", "is_wide_scores", "read_scores"]

SCORE_NAME = re.compile(r"(?i)(.*[ _])?(score|prob|probability|confidence|prediction)")


def is_long_scores(table: Table) -> bool:
    """Whether each line is an item, a label and a score, with or without a header."""
    table = table.without_row_numbers()
    if len(table.header) != 3:
        return False
    (item, label, score) = table.header
    (items, labels, _) = table.top
    if _score_column(table.header) is not None:
        return table.is_long or not any(_is_number(cell) or re.search("[|;]", cell) for cell in labels)
    if not table.may_lack_header:  # a DataFrame of a CAFA file, whose columns pandas has numbered
        are_features = any(map(_is_graded, [*items, *labels])) or set(labels) <= {"0", "1"}
        return table.header == ["0", "1", "2"] and not are_features
    if any(map(_is_graded, items)) and all(map(_is_number, [*items, *labels])):
        return False
    is_measured = _is_number(label) and not (_is_graded(score) and all(map(str.isdigit, [label, *labels])))
    return _is_number(score) and label != "" and (table.is_long or not (is_id_name(item) or is_measured))


def is_wide_scores(table: Table, known: Collection[str]) -> bool:
    """Whether most columns are named after labels and hold fractions or negative numbers."""
    spelt = set(map(loosely, known))
    columns = [place for place, name in enumerate(table.header) if loosely(flag_label(name)) in spelt]
    if 2 * len(columns) < len(table.header) or table.header[1:3] == ["label", "name"]:
        return False
    if any(name in ("labels", "tags") and name not in spelt for name in table.header):
        return False
    graded = [place for place in columns if any(map(_is_graded, table.top[place]))]
    return len(graded) > 1 or len(graded) == len(columns)


def read_scores(table: Table, hints: Hints) -> LabelValues:
    """Read scores. The values store every score that is listed, 0 included."""
    scores = _read_long(table.without_row_numbers()) if is_long_scores(table) else _read_wide(table, hints)
    scores.may_have_unknown = True
    return scores


def _read_long(table: Table) -> LabelValues:
    if table.misfit is not None:
        raise table.misfit
    place = _score_column(table.header)
    if place is None and table.may_lack_header:
        table = table.with_header_as_row(["item", "label", "score"])
    if not len(table):
        raise InputError(f"{table.file} has a header but no rows.")
    columns = list(table.columns)
    places = table.places
    cells = columns.pop(2 if place is None else place)
    items, labels = columns if place != 0 else reversed(columns)
    values = Column("score", cells, places, _decimal_mark(table)).numbers()
    if (bad := first(np.isnan(values))) is not None:
        raise places.error(bad, "the score is missing.")
    scores = from_triples(clean(items), clean(labels), values, places)
    scores.notes += table.notes
    if repeats := len(values) - scores.values.nnz:
        scores.notes.append(
            f"Scores given again for the same item and label, of which the highest counts: {repeats:,}."
        )
    return scores


def _read_wide(table: Table, hints: Hints) -> LabelValues:
    table = tidy(table)
    file = table.file
    notes = table.notes
    columns = joined_columns([table], _decimal_mark(table).sign, notes)
    key, scored = _wide_columns(columns, hints)
    check_limit(file, "labels", len(scored))
    labels = [flag_label(column.name) for column in scored]
    if len(set(labels)) < len(labels) or not labels:
        raise InputError(f"{file} must have one column of scores for each label, or lines of item, label and score.")
    if unused := [column.name for column in columns if hints.seen[column.name][0] == "ignore"]:
        notes.append(f"Columns of {file} not used: {examples(unused)}.")
    values = number_matrix(scored, as_sparse=False)
    is_listed = ~np.isnan(values)
    if n_blank := is_listed.size - np.count_nonzero(is_listed):
        notes.append(f"Empty scores, which count as not listed: {n_blank:,}.")
    listed = sparse.csr_matrix(is_listed, dtype=float)
    listed.data = values[is_listed]
    items = key.text.to_pylist() if key else []
    if len(set(items)) < len(items):
        seen: dict[str, int] = {}
        row = next(row for row, item in enumerate(items) if seen.setdefault(item, row) != row)
        raise table.places.error(row, f"the item {quoted(items[row])} has a second row of scores.")
    header = Places.of({file: np.full(len(labels), table.lines[0] - 1)})
    return LabelValues(listed, labels, header, items, notes, in_order=True)


def _wide_columns(columns: list[Column], hints: Hints) -> tuple[Column | None, list[Column]]:
    """The column of identifiers, if there is one, and those of scores. ``hints.seen`` gets their roles."""
    stated = {column: hints.columns.get(column.name) for column in columns}
    unknown = [column for column in columns if canonical(column.name) not in hints.known and not stated[column]]
    keys = [column for column in columns if stated[column] == "id"]
    keys += [column for column in columns[:1] if column.name == "id"]
    keys += [column for column in unknown if is_id_name(column.name) or column.kind is CellKind.WORDS]
    keys += [column for column in unknown if column.is_unnamed]
    remarks = {*keys, *(column for column in unknown if column.kind is CellKind.DATE)}
    scored = [c for c in columns if c not in remarks and stated[c] != "ignore" and not c.vector_length]
    roles = dict.fromkeys(scored, "number") | dict.fromkeys(keys[:1], "id")
    hints.seen |= {column.name: (roles.get(column, "ignore"), column.sample[:4]) for column in columns}
    return (keys[0] if keys else None), scored


def _decimal_mark(table: Table) -> DecimalMark:
    has_commas = any("," in cell and _is_number(cell) for cells in table.top for cell in cells)
    return DecimalMark("," if has_commas else ".", is_certain=True)


def _score_column(header: list[str]) -> int | None:
    places = () if _is_number(header[2]) else (2, 0)
    return next((place for place in places if SCORE_NAME.fullmatch(header[place])), None)


def _is_number(cell: str) -> bool:
    return re.fullmatch(NUMBER, _plain_digits(cell)) is not None


def _plain_digits(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace(",", ".")


def _is_graded(cell: str) -> bool:
    return _is_number(cell) and (cell.startswith("-") or not float(_plain_digits(cell)).is_integer())

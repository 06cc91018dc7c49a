"""ARFF in its Mulan, MEKA and Clus forms."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, PARTS, canonical, is_id_name, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.parsed_rows import Hints, ParsedRows, check_columns
from hmlc_core.formats.readers.arff_header import EMPTY_SET, Attribute, Header, clus_hierarchy, read_header
from hmlc_core.formats.readers.arff_rows import RowReader
from hmlc_core.hierarchy import Hierarchy

__all__ = ["read_arff"]

MANY_VALUES = 30


def read_arff(files: list[File], hints: Hints) -> ParsedRows:
    """Read the parts of one data set."""
    parsed: dict[str, Attribute] = {}
    headers = [read_header(file, parsed) for file in files]
    renamed = max(map(_number_repeats, headers))
    attributes = _shared_attributes(files, headers)
    check_limit(files[0].name, "labels", abs(headers[0].label_count or 0))
    reader = RowReader(attributes, headers[0].first_index)
    cells, places = reader.read({file: header.end for file, header in zip(files, headers, strict=True)})
    rows = ParsedRows(places, [attribute.name for attribute in attributes], [], cells, is_sparse=reader.is_sparse)
    _set_levels(rows, attributes, list(reader.vocabulary))
    labels = _label_columns(files[0].name, headers[0], rows, hints)
    for column, attribute in enumerate(attributes):
        role = hints.columns.get(attribute.name) or (
            "label" if attribute.name in labels else _role(rows, column, attribute)
        )
        rows.roles.append(role)
        hints.seen[attribute.name] = (role, list(attribute.values[:4]) or [attribute.kind])
        if attribute.kind == "hierarchical" and role == "label list":
            if rows.separator is not None:
                raise InputError(f"{files[0].name} has more than one hierarchical attribute.")
            _set_classes(rows, column, attribute, headers[0].spelling, hints)
    if renamed:
        rows.notes.append(f"Features that repeat a name, and were numbered: {renamed:,}.")
    if reader.weighted_rows:
        rows.notes.append(f"Rows whose weight was ignored: {reader.weighted_rows:,}.")
    return rows


def _set_classes(rows: ParsedRows, column: int, attribute: Attribute, spelling: dict[str, str], hints: Hints) -> None:
    """Read a hierarchical attribute. The type ``classes`` declares nothing: a file or the rows' paths give its tree."""
    declared_steps = {step for value in attribute.values for step in re.split("[/.]", value)}
    cells = rows.levels[column]
    if EMPTY_SET in cells and EMPTY_SET in {*declared_steps, *hints.known}:
        rows.notes.append(f"{EMPTY_SET!r} is declared, so it was read as a label and not as Clus's sign for none.")
    else:
        cells = ["" if cell == EMPTY_SET else cell for cell in cells]
    used = dict.fromkeys(label.strip() for cell in cells for label in cell.split("@") if label.strip())
    if attribute.values or (used and not hints.known):
        rows.hierarchy = clus_hierarchy(rows.places.files[0], attribute.values or used, used)
    rows.levels[column] = cells
    rows.separator = "@"
    if spelling and rows.hierarchy is not None:
        rows.hierarchy = Hierarchy(
            [spelling.get(label, label) for label in rows.hierarchy.labels], rows.hierarchy.edges
        )
        rows.separator = "\1"  # the true labels may hold an @
        lists = (map(canonical, cell.split("@")) for cell in cells)
        rows.levels[column] = ["\1".join(spelling.get(label, label) for label in labels) for labels in lists]


def _number_repeats(header: Header) -> int:
    """Clus goes by position, so its files may name two numeric features alike, as gasch1 does. Count those renamed."""
    uses: Counter[str] = Counter()
    for column, (name, kind, _) in enumerate(header.attributes if header.is_clus else ()):
        uses[name] += kind == "numeric"
        if kind == "numeric" and uses[name] > 1:
            header.attributes[column] = Attribute(f"{name} ({uses[name]})", kind)
    return sum(max(count - 1, 0) for count in uses.values())


def _shared_attributes(files: list[File], headers: list[Header]) -> list[Attribute]:
    check_columns(
        {file.name: [name for name, _, _ in header.attributes] for file, header in zip(files, headers, strict=True)}
    )
    for file, header in zip(files[1:], headers[1:], strict=True):
        if header.label_count not in (None, headers[0].label_count or header.label_count):
            raise InputError(f"The parts disagree: {files[0].name} and {file.name} give different label counts (-C).")
        for ours, theirs in zip(headers[0].attributes, header.attributes, strict=True):
            if ours == theirs:
                continue
            is_reordered = ours._replace(values=theirs.values) == theirs and set(ours.values) == set(theirs.values)
            if ours.kind != "hierarchical" or not is_reordered:
                raise InputError(
                    f"The parts disagree: {files[0].name} and {file.name} declare the attribute {quoted(ours.name)} "
                    "differently, or in different places."
                )
    return headers[0].attributes


def _set_levels(rows: ParsedRows, attributes: list[Attribute], vocabulary: list[str]) -> None:
    """Give each column of text its levels, and turn yes/no attributes into numbers."""
    cells = rows.cells
    yes_first = []
    for column, (_, kind, values) in enumerate(attributes):
        if values == ("0", "1"):
            continue
        if kind == "nominal":
            flags = [FLAGS.get(value.lower()) for value in values[:3]]
            if flags in ([1, 0], [1]):
                yes_first.append(column)
            elif flags not in ([0, 1], [0]):
                rows.levels[column] = list(values)
        elif kind != "numeric":
            words = (
                cells.data[slice(*cells.indptr[column : column + 2])] if sparse.issparse(cells) else cells[:, column]
            )
            present = ~np.isnan(words)
            used = np.union1d(words[present], [0])
            words[present] = np.searchsorted(used, words[present])
            rows.levels[column] = [vocabulary[int(word)] for word in used]
    if not sparse.issparse(cells):
        cells[:, yes_first] = 1 - cells[:, yes_first]
    elif yes_first:
        flipped = np.zeros(len(attributes))
        flipped[yes_first] = 1
        ones = sparse.csc_matrix(np.ones((len(rows), 1))) @ sparse.csc_matrix(flipped)
        rows.cells = (ones + cells @ sparse.diags(1 - 2 * flipped)).tocsc()


def _label_columns(file: str, header: Header, rows: ParsedRows, hints: Hints) -> set[str]:
    """The 0/1 labels: those stated, or else MEKA's, or else those that the hierarchy names."""
    if hints.labels is None:
        hints = replace(hints, labels=header.label_count)
    stated = hints.stated_labels(file, rows.names)
    if stated is not None:
        return stated
    flags = (name for column, name in enumerate(rows.names) if column not in rows.levels)
    return set() if header.is_clus else {name for name in flags if canonical(name) in hints.known}


def _role(rows: ParsedRows, column: int, attribute: Attribute) -> str:
    if column not in rows.levels:
        is_serial = attribute.name.lower() == "id" and len(rows.coded(column)[1]) == len(rows)  # as Weka adds it
        return "id" if is_serial and attribute.kind == "numeric" else "number"
    if attribute.kind == "hierarchical":
        return "label list"
    if attribute.name.lower() == "split" and set(rows.levels[column]) - {""} <= PARTS.keys():
        return "split"
    codes, levels = rows.coded(column)
    is_unique = len(np.unique(codes[codes >= 0])) >= 0.9 * len(rows)  # real identifiers repeat now and then
    is_key = is_id_name(attribute.name)
    if attribute.kind == "nominal":
        return "id" if is_unique and (is_key or len(rows) >= MANY_VALUES) else "category"
    is_key = is_key or (is_unique and not any(" " in level for level in levels))
    return "id" if attribute.kind == "string" and is_key and "id" not in rows.roles else "ignore"

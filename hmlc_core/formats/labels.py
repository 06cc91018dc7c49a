"""Which rows hold which labels, from 0/1 columns or lists of names, and how they meet a hierarchy."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import canonical, first, loosely, quoted
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.parsed_rows import ParsedRows, Places
from hmlc_core.formats.tables.label_lists import are_spaced, split_labels

__all__ = ["LABEL_PREFIX", "LabelValues", "from_triples", "in_two_parts", "parsed_labels"]

LABEL_PREFIX = re.compile(r"label:(?=.)", re.IGNORECASE | re.DOTALL)


@dataclass
class LabelValues:
    """A value for some (row, label) pairs: true labels, or scores.

    Attributes
    ----------
    values : CSR of shape (n_rows, n_labels)
    places : where each label is first named, for messages
    items : the rows' identifiers, if the file has them
    in_order : whether the file gave the labels an order, as columns
    split : each row's part, if the files tell it
    """

    values: sparse.csr_matrix
    labels: list[str]
    places: Places
    items: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    in_order: bool = False
    split: np.ndarray | None = None

    def under(self, labels: list[str], aliases: Mapping[str, str]) -> sparse.csr_matrix:
        """The values with ``labels`` as columns. An alias counts for its label, or is dropped if that is empty."""
        column = {label: index for index, label in enumerate(labels)}
        targets = [label if label in column else aliases.get(label, label) for label in self.labels]
        if lacking := [index for index, label in enumerate(targets) if label and label not in column]:
            label = targets[lacking[0]]
            more = f" That is so for {len(lacking):,} labels." * (len(lacking) > 1)
            hint = next((f" It has {quoted(other)}." for other in labels if loosely(other) == loosely(label)), "")
            cause = f"the label {quoted(label)} is not in the hierarchy or list of labels.{hint}{more}"
            raise self.places.error(lacking[0], cause)
        entries = self.values.tocoo()
        columns = np.array([column.get(label, -1) for label in targets], dtype=np.int32)[entries.col]
        kept = columns >= 0
        renamed = np.array([label not in column for label in self.labels], dtype=bool)[entries.col] & kept
        file = self.places.files[0]
        if renamed.any():
            self.notes.append(f"Entries of {file} moved from an old identifier to the current term: {renamed.sum():,}.")
        if not kept.all():
            terms = [label for label, target in zip(self.labels, targets, strict=True) if not target]
            self.notes.append(
                f"Entries of {file} dropped because their term is obsolete and has no replacement: {(~kept).sum():,} "
                f"({', '.join(terms[:5])}{', …' * (len(terms) > 5)})."
            )
        return highest(entries.data[kept], entries.row[kept], columns[kept], (entries.shape[0], len(labels)))


def highest(values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_matrix:
    """A matrix of the entries, with the highest value where several share a place."""
    matrix = sparse.csr_matrix((values, (rows, columns)), shape=shape)
    if matrix.nnz < len(values) and values.dtype != bool:
        places = rows.astype(np.int64) * shape[1] + columns
        order = np.argsort(places, kind="stable")
        matrix.data = np.maximum.reduceat(values[order], np.flatnonzero(np.diff(places[order], prepend=-1)))
    return matrix


def from_triples(items: pa.Array, labels: pa.Array, values: np.ndarray, places: Places) -> LabelValues:
    """Entries from lines that each give an item, a label and a value."""
    for what, cells in (("item", items), ("label", labels)):
        if (bad := first(pc.binary_length(cells).to_numpy() == 0)) is not None:
            raise places.error(bad, f"the {what} is missing.")
    rows, columns = items.dictionary_encode(), labels.dictionary_encode()
    shape = len(rows.dictionary), len(columns.dictionary)
    check_limit(places.files[0], "rows", shape[0])
    check_limit(places.files[0], "labels", shape[1])
    spelled = [canonical(label) for label in columns.dictionary.to_pylist()]
    names, named_at, column = np.unique(np.array(spelled, dtype=object), return_index=True, return_inverse=True)
    codes = columns.indices.to_numpy()
    # Codes are given out in order of appearance, so each first appears where the running maximum reaches it.
    lines = np.searchsorted(np.maximum.accumulate(codes), named_at)
    matrix = highest(values, rows.indices.to_numpy(), column[codes], (shape[0], len(names)))
    return LabelValues(matrix, names.tolist(), places.of_rows(lines), rows.dictionary.to_pylist())


def in_two_parts(item: str, files: list[str]) -> InputError:
    """The error for an item whose annotations do not agree on its part."""
    return InputError(
        f"{quoted(item)} is in more than one part of {', '.join(files)}. Keep each item in one part, "
        f"or pool the files without a split: roles={dict.fromkeys(files, 'annotations')}."
    )


def parsed_labels(sheet: ParsedRows, known: Collection[str]) -> LabelValues | None:
    """The labels in a sheet's own columns; None if it has none."""
    flags, lists = sheet.having("label"), sheet.having("label list")
    if not flags and not lists:
        return None
    labels = [canonical(_without_prefix(sheet.names[column])) for column in flags]
    check_limit(sheet.places.files[0], "labels", len(labels))
    if len(set(labels)) < len(labels):
        twice = next(label for label in labels if labels.count(label) > 1)
        raise InputError(f"{sheet.places.files[0]} has more than one column for the label {quoted(twice)}.")
    blocks = [_flags(sheet, flags)]
    for column in lists:
        block, names = _lists(sheet, column, known)
        blocks.append(block)
        labels += names
    values = sparse.hstack(blocks, format="csc", dtype=bool)
    values.sort_indices()
    rows = np.append(values.indices, 0)[np.where(np.diff(values.indptr) > 0, values.indptr[:-1], -1)]
    return LabelValues(values.tocsr(), labels, sheet.places.of_rows(rows), in_order=not lists)


def _without_prefix(name: str) -> str:
    return name[len("label:") :].strip() if LABEL_PREFIX.match(name) else name


def _flags(sheet: ParsedRows, columns: list[int]) -> sparse.csc_matrix:
    for column in sheet.levels.keys() & columns:
        if len(sheet.levels[column]) > 2:
            raise InputError(
                f"{sheet.places.files[0]}: the target {quoted(sheet.names[column])} has {len(sheet.levels[column])} "
                "values. That is multi-target data, not multi-label data, where each label is 0 or 1."
            )
    values = sheet.numbers(columns).tocoo()
    if (bad := first((values.data != 0) & (values.data != 1))) is not None:
        cause = f"a label is 0 or 1, not {values.data[bad]:g}, so this is not multi-label data."
        if np.isnan(values.data[bad]):
            cause = "the label is unknown, and an unknown label is not a 0. Fill it in or remove the row."
        raise sheet.places.error(values.row[bad], cause, sheet.names[columns[values.col[bad]]])
    return values.tocsc()


def _lists(sheet: ParsedRows, column: int, known: Collection[str]) -> tuple[sparse.csc_matrix, list[str]]:
    codes, levels = sheet.coded(column)
    separator = sheet.separator
    if separator is None and not known and are_spaced(levels):
        separator = " "
        sheet.notes.append(f"Spaces were taken to separate the labels in the column {quoted(sheet.names[column])}.")
    lists = split_labels([*levels, ""], known, separator)  # the last, empty list serves the rows that have none
    words = pc.utf8_trim_whitespace(lists.flatten()).dictionary_encode()
    check_limit(sheet.places.files[0], "labels", len(words.dictionary) - 1)
    spelled = [canonical(word) for word in words.dictionary.to_pylist()]
    labels = sorted(set(spelled) - {""}, key=lambda name: name.zfill(20) if name.isdigit() else name)
    check_limit(sheet.places.files[0], "labels", len(labels))
    place = {label: index for index, label in enumerate(labels)}
    places = np.array([place.get(word, len(labels)) for word in spelled], dtype=np.int32)[words.indices.to_numpy()]
    entries = (np.ones(len(places), dtype=bool), places, lists.offsets.to_numpy())
    return sparse.csr_matrix(entries, shape=(len(lists), len(labels) + 1))[codes][:, :-1].tocsc(), labels

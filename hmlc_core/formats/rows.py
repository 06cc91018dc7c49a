"""The rows of a data set on their way from the files, and the joins that bring labels and scores to them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.cells import PARTS, examples, first, quoted
from hmlc_core.formats.encoder import Encoder
from hmlc_core.formats.labels import LabelValues, in_two_parts, parsed_labels
from hmlc_core.formats.parsed_rows import ParsedRows, Places
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Rows", "UnequalRowsError", "row_identifiers"]


class UnequalRowsError(InputError):
    """Two files that are to be joined by position differ in length."""


@dataclass
class Rows:
    """``items`` are the rows' identifiers, and empty if the files have none; ``symbols`` name some of them better."""

    file: str
    count: int
    items: list[str] = field(default_factory=list)
    X: Any = None
    feature_names: list[str] = field(default_factory=list)
    encoder: Encoder | None = None
    split: NDArray[np.str_] | None = None
    truth: LabelValues | None = None
    scores: LabelValues | None = None
    hierarchy: Hierarchy | None = None
    labels: list[str] = field(default_factory=list)
    symbols: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_sheet(
        cls,
        sheet: ParsedRows,
        parts: list[str],
        known: Collection[str],
        annotations: LabelValues | None = None,
        synonyms: Mapping[str, str] | None = None,
    ) -> Rows:
        """``parts`` gives the role of each of the sheet's files. If they tell no split, the annotations may."""
        known = sheet.hierarchy.column if sheet.hierarchy else known
        split = _split(sheet, parts)
        if split is None and annotations is not None and annotations.split is not None:
            # Before the encoder is fitted, which must not learn from the test rows.
            named = cls(sheet.places.files[0], len(sheet), row_identifiers(sheet))
            matches = named._matches(named._as_named(annotations, synonyms or {})).tocoo()
            split = np.full(len(sheet), "train")
            split[matches.row] = annotations.split[matches.col]
            if unplaced := len(sheet) - len(np.unique(matches.row)):
                sheet.notes.append(f"Rows that the annotations put in no part, taken as training rows: {unplaced:,}.")
        held_out = np.zeros(len(sheet), dtype=bool) if split is None else split == "test"
        encoder, X = Encoder.fit_encode(sheet, ~held_out | held_out.all())
        rows = cls(sheet.places.files[0], len(sheet), row_identifiers(sheet), X, split=split)
        rows.truth, rows.hierarchy, rows.labels = parsed_labels(sheet, known), sheet.hierarchy, sheet.labels
        if rows.X is not None:
            rows.encoder, rows.feature_names = encoder, encoder.feature_names
        keys = [sheet.names[column] for column in sheet.having("id")]
        if rows.X is not None and keys not in ([], ["id"]):
            sheet.notes.append(f"Columns that name the rows, and are not features: {examples(keys)}.")
        if ignored := [sheet.names[column] for column in sheet.having("ignore")]:
            sheet.notes.append(f"Columns not used: {examples(ignored)}.")
        rows.notes = sheet.notes
        if len(set(rows.items)) < len(rows.items):
            rows._merge_lines(is_long=not sheet.having("label") and sheet.hierarchy is None)
        return rows

    @classmethod
    def of_entries(cls, entries: LabelValues) -> Rows:
        """One row for each item of some annotations or scores, as yet without either."""
        return cls(entries.places.files[0], entries.values.shape[0], entries.items, split=entries.split)

    @classmethod
    def of_dataset(cls, data: Dataset) -> Rows:
        """The rows of an open data set, to which more files are to be added."""
        places = Places(
            [data.name], np.zeros(len(data.labels), dtype=np.intp), np.zeros(len(data.labels), dtype=np.int64)
        )
        truth, scores = (
            None if matrix is None else LabelValues(sparse.csr_matrix(matrix), data.labels, places, in_order=True)
            for matrix in (data.given if data.has_truth else None, data.scores)
        )
        return cls(
            data.name,
            len(data),
            data.row_names,
            data.X,
            data.feature_names,
            data.encoder,
            data.split,
            truth,
            scores,
            data.hierarchy,
            symbols=data.row_symbols,
            notes=list(data.notes),
        )

    def annotate(self, entries: LabelValues, synonyms: Mapping[str, str]) -> None:
        """Give the rows their labels. ``synonyms`` are other identifiers by which the rows may name the items."""
        entries = self._as_named(entries, synonyms)
        if entries.split is not None and self.items and self.items != entries.items:
            part_of: dict[str, str] = {}
            for item, part in zip(entries.items, entries.split, strict=False):
                if part_of.setdefault(item, part) != part:
                    raise in_two_parts(item, entries.places.files)
        self.symbols = {item: synonyms[item] for item in self.items if synonyms.get(item, "") not in ("", item)}
        matches = self._matches(entries)
        self.truth = replace(entries, values=(matches @ entries.values).astype(bool))
        self._note("Rows without annotations, which have no labels", np.count_nonzero(matches.getnnz(axis=1) == 0))
        self._note(
            f"Annotated items left out because {self.file} lacks them", np.count_nonzero(matches.getnnz(axis=0) == 0)
        )

    def score(self, entries: LabelValues) -> None:
        """Make the scored items the rows, in their order, each with the truth that is known for it."""
        if not self.items and len(entries.items) != self.count:
            self.items = [f"row {row + 1}" for row in range(self.count)]
        matches = self._matches(entries).T.tocsr()
        if (twice := first(matches.getnnz(axis=1) > 1)) is not None:
            raise InputError(f"{self.file} has more than one row for the scored item {quoted(entries.items[twice])}.")
        unknown = np.count_nonzero(matches.getnnz(axis=1) == 0)
        self._note("Rows left out because they have no scores", self.count - matches.nnz)
        self._note(f"Scored items that {self.file} lacks, which have no true labels", unknown)
        if self.truth is not None:
            self.truth = replace(self.truth, values=(matches @ self.truth.values).astype(bool))
        if unknown and self.X is not None:
            self._note("Features left out because those items have none", self.X.shape[1])
            self.X, self.feature_names, self.encoder = None, [], None
        self.X = None if self.X is None else self.X[matches.indices]
        self.split = None if self.split is None or unknown else self.split[matches.indices]
        self.items, self.count, self.scores = entries.items or self.items, matches.shape[0], entries

    def _as_named(self, entries: LabelValues, synonyms: Mapping[str, str]) -> LabelValues:
        """The entries under their items' synonyms, if more of the rows go by those."""
        if sum(map(set(self.items).__contains__, synonyms.values())) > sum(map(synonyms.__contains__, self.items)):
            return replace(entries, items=[synonyms[item] for item in entries.items])
        return entries

    def _matches(self, entries: LabelValues) -> sparse.csr_matrix:
        """Mark the (row, item) pairs that are the same thing: by identifier, or else by position."""
        file, count = entries.places.files[0], entries.values.shape[0]
        if not self.items or not entries.items:
            if count != self.count:
                raise UnequalRowsError(
                    f"{self.file} has {self.count:,} rows and {file} has {count:,}. "
                    "Give both a column of identifiers, so that their rows can be matched."
                )
            if not entries.in_order and entries.items and not self.items:
                raise InputError(
                    f"{file} names its items, but {self.file} has no column of identifiers to match them to."
                )
            self.notes.append(f"The rows of {self.file} and {file} were matched by position, for want of identifiers.")
            return sparse.identity(count, dtype=bool, format="csr")
        if self.items == entries.items:
            return sparse.identity(count, dtype=bool, format="csr")
        code: dict[str, int] = {}
        ours, theirs = ([code.setdefault(item, len(code)) for item in items] for items in (self.items, entries.items))
        matches = _indicator(ours, len(code)) @ _indicator(theirs, len(code)).T
        if not matches.nnz:
            raise InputError(
                f"{self.file} and {file} share no identifier: one has {quoted(self.items[0])}, "
                f"the other {quoted(entries.items[0])}."
            )
        return matches.tocsr()

    def _merge_lines(self, is_long: bool) -> None:
        """In a long table an item's lines in one part differ only in their one label, and are one row."""
        code: dict[tuple[str, str], int] = {}
        parts = [""] * self.count if self.split is None else self.split.tolist()
        codes = np.array([code.setdefault(key, len(code)) for key in zip(self.items, parts, strict=True)])
        firsts = np.unique(codes, return_index=True)[1]
        is_long = is_long and self.truth is not None and (self.X is None or self.truth.values.getnnz(axis=1).max() <= 1)
        if is_long and self.X is not None:
            filled = sparse.csr_matrix(self.X, copy=True)
            filled.data[np.isnan(filled.data)] = np.inf
            is_long = (filled != filled[firsts[codes]]).nnz == 0
        if is_long and self.truth is not None and "" not in self.items:
            self.truth.values = (_indicator(codes, len(code)).T @ self.truth.values).tocsr()
            self.X = None if self.X is None else self.X[firsts]
            self.split = None if self.split is None else self.split[firsts]
            self.items, self.count = [item for item, _ in code], len(code)
        self._note("Rows whose identifier is empty or repeats an earlier one", self.count - len(set(self.items)))

    def _note(self, what: str, count: int | np.integer) -> None:
        if count:
            self.notes.append(f"{what}: {count:,}.")


def row_identifiers(sheet: ParsedRows) -> list[str]:
    """The text of the identifier column; empty without one."""
    return next((sheet.texts(column) for column in sheet.having("id")), [])


def _indicator(codes: Any, width: int) -> sparse.csr_matrix:
    return sparse.csr_matrix(
        (np.ones(len(codes), dtype=bool), codes, np.arange(len(codes) + 1)), shape=(len(codes), width)
    )


def _split(sheet: ParsedRows, parts: list[str]) -> NDArray[np.str_] | None:
    if set(parts) != {"data"}:
        return np.array(["train" if part == "data" else part for part in parts])[sheet.places.file_of_row]
    for column in sheet.having("split"):
        codes, levels = sheet.coded(column)
        split = np.array([*(PARTS.get(level.lower(), "") for level in levels), ""])[codes]
        if (bad := first(split == "")) is not None:
            raise sheet.places.error(bad, "the part must be train, valid or test.", sheet.names[column])
        return split
    return None

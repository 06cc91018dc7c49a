"""From a file's columns to the matrix X, the same way for training rows and for new ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.errors import InputError
from hmlc_core.formats.cells import quoted
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.parsed_rows import NamedColumns

__all__ = ["Encoder", "FeatureKind"]

MOST_NANS = 50
LARGE = 5_000_000


class FeatureKind(StrEnum):
    """What the values of a feature are."""

    MEASUREMENT = "measurement"
    INDICATOR = "indicator"
    WORD = "word"


@dataclass
class Encoder:
    """How the columns of a file become features.

    Attributes
    ----------
    roles : "number", "category" or "text" for each column used, in order
    categories : the values of each category, one feature each
    vocabularies : the words of each text, one feature each, with their inverse document frequencies
    vector_lengths : how many numbers a cell holds, for the columns of vectors
    flags : the columns of numbers that hold only 0 and 1
    id_column : the column that named the rows, if one did
    """

    roles: dict[str, str]
    categories: dict[str, list[str]] = field(default_factory=dict)
    vocabularies: dict[str, dict[str, float]] = field(default_factory=dict)
    vector_lengths: dict[str, int] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    id_column: str = ""
    is_sparse: bool = False

    @classmethod
    def fit_encode(cls, rows: NamedColumns, training: NDArray[np.bool_]) -> tuple[Encoder, Any]:
        """Learn words and categories from the rows that ``training`` marks, and give the features of all rows."""
        names = rows.names
        encoder = cls(
            {names[column]: rows.roles[column] for column in rows.having("number", "category", "text")},
            {names[column]: rows.categories(column, training) for column in rows.having("category")},
            {names[column]: rows.word_counts(column).vocabulary(training) for column in rows.having("text")},
            {names[column]: length for column in rows.having("number") if (length := rows.vector_length(column))},
            id_column=next((names[column] for column in rows.having("id")), ""),
        )
        encoder.is_sparse = rows.is_sparse or bool(encoder.vocabularies) or encoder._is_mostly_zero(rows)
        X = encoder._encode(rows)
        encoder._find_flags(X)
        return encoder, X

    @classmethod
    def of_features(cls, names: list[str], X: Any) -> Encoder:
        """The encoder of features that came ready-made: each is a column of numbers."""
        encoder = cls(dict.fromkeys(names, "number"), is_sparse=sparse.issparse(X))
        encoder._find_flags(X)
        return encoder

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Encoder:
        """The encoder that ``to_json`` described."""
        return cls(**stored)

    def to_json(self) -> dict[str, Any]:
        """The encoder as plain dicts, lists, text and numbers. The order of the keys matters."""
        return asdict(self)

    @property
    def feature_names(self) -> list[str]:
        """A name for each column of X."""
        return [feature for name in self.roles for feature in self._features(name)]

    @property
    def origins(self) -> list[str]:
        """For each column of X, the column of the file that it came from."""
        return [name for name in self.roles for _ in range(self._width(name))]

    @property
    def kinds(self) -> list[FeatureKind]:
        """For each column of X, what its values are."""
        kind_of = dict.fromkeys([*self.categories, *self.flags], FeatureKind.INDICATOR)
        kind_of |= dict.fromkeys(self.vocabularies, FeatureKind.WORD)
        return [kind_of.get(name, FeatureKind.MEASUREMENT) for name in self.origins]

    def without(self, columns: Collection[str]) -> Encoder:
        """The encoder that leaves some of the file's columns out."""

        def kept(by_column: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in by_column.items() if name not in columns}

        return replace(
            self,
            roles=kept(self.roles),
            categories=kept(self.categories),
            vocabularies=kept(self.vocabularies),
            vector_lengths=kept(self.vector_lengths),
            flags=[name for name in self.flags if name not in columns],
        )

    def encode(self, rows: NamedColumns) -> Any:
        """The features of new rows, their columns matched by name. ``rows.notes`` counts the unseen categories."""
        position = {name: column for column, name in enumerate(rows.names)}
        if absent := [name for name in self.roles if name not in position]:
            some = f"{len(absent):,} of the {len(self.roles):,} feature columns"
            raise InputError(
                f"{rows.places.files[0]} lacks {some if len(self.roles) > 1 else 'the column'} that the model learns "
                f"from: {', '.join(map(quoted, absent[:3]))}{' and others' if len(absent) > 3 else ''}."
            )
        for name, role in self.roles.items():
            expected = self.vector_lengths.get(name, 1)
            if role == "number" and (found := rows.vector_length(position[name]) or 1) != expected:
                raise rows.places.error(0, f"the model needs {expected:,} numbers here, not {found:,}.", name)
            if role == "category":
                known = set(self.categories[name])
                if unseen := sum(value not in known for value in rows.texts(position[name]) if value):
                    rows.notes.append(f"Rows whose {quoted(name)} is a value not seen in training: {unseen:,}.")
        return self._encode(rows)

    def _encode(self, rows: NamedColumns) -> Any:
        position = {name: column for column, name in enumerate(rows.names)}
        width = len(self.origins)
        if not width:
            return None
        if not self.is_sparse:
            check_limit(rows.places.files[0], "cells in a table", len(rows) * width)
        blocks = []
        for role, names in groupby(self.roles, self.roles.get):
            if role == "number":
                blocks.append(rows.numbers([position[name] for name in names], as_sparse=self.is_sparse))
            elif role == "category":
                blocks += [_one_hot(*rows.coded(position[name]), self.categories[name]) for name in names]
            else:
                blocks += [rows.word_counts(position[name]).weigh(self.vocabularies[name]) for name in names]
        if self.is_sparse:
            return sparse.hstack([block.tocsr() for block in blocks], format="csr")
        blocks = [block.toarray() if sparse.issparse(block) else block for block in blocks]
        return np.ascontiguousarray(blocks[0]) if len(blocks) == 1 else np.hstack(blocks)

    def _width(self, name: str) -> int:
        values = self.categories.get(name, self.vocabularies.get(name))
        return self.vector_lengths.get(name, 1) if values is None else len(values)

    def _features(self, name: str) -> list[str]:
        if name in self.categories:
            return [f"{name}={value}" for value in self.categories[name]]
        if name in self.vocabularies:
            return [f"{name}: {word}" for word in self.vocabularies[name]]
        if name in self.vector_lengths:
            return [f"{name} {entry + 1}" for entry in range(self.vector_lengths[name])]
        return [name.removeprefix("feature:")]

    def _is_mostly_zero(self, rows: NamedColumns) -> bool:
        """Whether X would be large and nine tenths zeros, judging by a hundred of its columns of numbers."""
        width = len(self.origins)
        if len(rows) * width <= LARGE:
            return False
        filled = float(len(self.categories))
        if columns := rows.having("number"):
            sample = rows.numbers(columns[:: 1 + len(columns) // 100], as_sparse=False)
            filled += np.count_nonzero(sample) / sample.size * (width - sum(map(len, self.categories.values())))
        return bool(filled < width / 10)

    def _find_flags(self, X: Any) -> None:
        origins = self.origins
        is_flag = np.ones(len(origins), dtype=bool)
        if sparse.issparse(X):
            is_flag[X.indices[_is_measured(X.data)]] = False
        elif X is not None:
            for rows in row_chunks(*X.shape):
                is_flag &= ~_is_measured(X[rows]).any(axis=0)
        measured = {origins[column] for column in np.flatnonzero(~is_flag)}
        self.flags = [name for name, role in self.roles.items() if role == "number" and name not in measured]


def _is_measured(values: NDArray[np.float64]) -> NDArray[np.bool_]:
    return (values != 0) & (values != 1) & ~np.isnan(values)


def _one_hot(codes: NDArray[np.intp], levels: list[str], values: list[str]) -> sparse.csr_matrix:
    """One column for each of ``values``. A new value is 0 in all; a missing one is NaN in all, if they are few."""
    place = {value: column for column, value in enumerate(values)}
    columns = np.array([*(place.get(level, -1) for level in levels), -1])[codes]
    rows = np.flatnonzero(columns >= 0)
    known = sparse.csr_matrix((np.ones(len(rows)), (rows, columns[rows])), shape=(len(codes), len(values)))
    if len(values) > MOST_NANS:
        return known
    return known + sparse.csr_matrix((codes < 0)[:, None]) @ sparse.csr_matrix(np.full((1, len(values)), np.nan))

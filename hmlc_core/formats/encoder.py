"""From a sheet's columns to the matrix X, the same way for training rows and for new ones."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import lookalikes, quoted
from hmlc_core.formats.parsed_rows import ParsedRows

__all__ = ["Encoder"]

MOST_WORDS = 20_000
MOST_NANS = 50
LARGE = 5_000_000


@dataclass
class Encoder:
    """How the columns of a file become features.

    Attributes
    ----------
    roles : "number", "category" or "text" for each column used, in order
    categories : the values of each category, one feature each
    vectorizers : the fitted TF-IDF of each text
    """

    roles: dict[str, str]
    categories: dict[str, list[str]] = field(default_factory=dict)
    vectorizers: dict[str, Any] = field(default_factory=dict)
    is_sparse: bool = False

    @classmethod
    def fit(cls, sheet: ParsedRows, training: NDArray[np.bool_]) -> Encoder:
        """Learn the encoding. Words and their weights come from the rows that ``training`` marks."""
        used = sheet.having("number", "category", "text")
        encoder = cls({sheet.names[column]: sheet.roles[column] for column in used})
        for column in sheet.having("category"):
            encoder.categories[sheet.names[column]] = levels = sheet.coded(column)[1]
            sheet.notes += lookalikes(f"Values of {quoted(sheet.names[column])}", levels)
        for column in sheet.having("text"):
            texts = np.array(sheet.texts(column), dtype=object)[training]
            encoder.vectorizers[sheet.names[column]] = _fit_words(texts, sheet.places.files[0], sheet.names[column])
        size = len(sheet) * (len(used) + sum(map(len, encoder.categories.values())))
        mostly_zero = size > LARGE and np.diff(sheet.cells.indptr)[used].sum() < size / 10
        encoder.is_sparse = bool(sheet.is_sparse or encoder.vectorizers or mostly_zero)
        return encoder

    @property
    def feature_names(self) -> list[str]:
        """A name for each column of X."""
        return [feature for name in self.roles for feature in self._features(name)]

    @property
    def origins(self) -> list[str]:
        """For each column of X, the column of the file that it came from."""
        return [name for name in self.roles for _ in self._features(name)]

    def encode(self, sheet: ParsedRows) -> Any:
        """The features of a sheet's rows, its columns matched by name; None if there are no features."""
        position = {name: column for column, name in enumerate(sheet.names)}
        if absent := [name for name in self.roles if name not in position]:
            raise InputError(
                f"{sheet.places.files[0]} lacks {len(absent):,} of the {len(self.roles):,} feature columns that the "
                f"model learns from, such as {', '.join(map(quoted, absent[:3]))}."
            )
        blocks = []
        for role, names in groupby(self.roles, self.roles.get):
            columns = [position[name] for name in names]
            if role == "number":
                blocks.append(sheet.numbers(columns))
            elif role == "category":
                blocks += [self._one_hot(sheet, column) for column in columns]
            else:
                blocks += [self.vectorizers[sheet.names[column]].transform(sheet.texts(column)) for column in columns]
        if not sum(block.shape[1] for block in blocks):
            return None
        X = sparse.hstack([block.tocsc() for block in blocks]) if len(blocks) > 1 else blocks[0]
        return X.tocsr() if self.is_sparse else np.ascontiguousarray(X.toarray())

    def _features(self, name: str) -> list[str]:
        if name in self.categories:
            return [f"{name}={value}" for value in self.categories[name]]
        if name in self.vectorizers:
            return [f"{name}: {word}" for word in self.vectorizers[name].get_feature_names_out()]
        return [name.removeprefix("feature:")]

    def _one_hot(self, sheet: ParsedRows, column: int) -> sparse.csr_matrix:
        """One column for each known value. A new value is 0 in all; a missing one is NaN in all, if they are few."""
        name = sheet.names[column]
        place = {value: index for index, value in enumerate(self.categories[name])}
        codes, levels = sheet.coded(column)
        places = np.array([*(place.get(level, -1) for level in levels), -1])[codes]
        rows = np.flatnonzero(places >= 0)
        if unseen := np.count_nonzero(codes >= 0) - len(rows):
            sheet.notes.append(f"Rows whose {quoted(name)} is a value not seen in training: {unseen:,}.")
        known = sparse.csr_matrix((np.ones(len(rows)), (rows, places[rows])), shape=(len(sheet), len(place)))
        if len(place) > MOST_NANS:
            return known
        return known + sparse.csr_matrix((codes < 0)[:, None]) @ sparse.csr_matrix(np.full(len(place), np.nan))


def _fit_words(texts: NDArray[np.object_], file: str, name: str) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    try:
        return TfidfVectorizer(max_features=MOST_WORDS, sublinear_tf=True).fit(texts)
    except ValueError as error:
        raise InputError(f"{file}, column {quoted(name)}: the training rows hold no words to read as text.") from error

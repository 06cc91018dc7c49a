"""The rows that a method learns from, and the rows that judge it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.condense.selection import default_L
from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_core.errors import InputError
from hmlc_core.evaluation.cafa import Namespace, find_namespaces
from hmlc_core.evaluation.resampling import Resampling
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Experiment", "Fold"]

# Pooled measures rank all scores at once. Beyond this many, a seeded sample of the rows is scored.
MOST_SCORES = 16_000_000
# More would make tuning slower, and hardly surer.
MOST_VALIDATION_ROWS = 4000


class Fold(NamedTuple):
    """The positions of the rows to learn from, and of those to score."""

    training: NDArray[np.intp]
    scored: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that a worker needs of a data set, and its folds: one, unless it is cross-validated.

    ``all_X``, ``all_Y`` and ``groups`` cover every row. ``fingerprint`` tells the data and the folds from any other.
    """

    all_X: Any
    all_Y: sparse.csr_matrix
    groups: NDArray[np.intp]
    folds: list[Fold]
    labels: list[str]
    hierarchy: Hierarchy | None
    rule: str
    namespaces: list[Namespace]
    fingerprint: str

    @classmethod
    def on_test_rows(cls, data: Dataset) -> Experiment:
        """Learn from the train and valid parts, and score the test part."""
        return cls._of(_checked(data), [Fold(data.train_rows, data.test_rows)], "test")

    @classmethod
    def on_validation_rows(cls, data: Dataset) -> Experiment:
        """Leave the test rows out altogether. Without a valid part, a stratified third of the training rows is one."""
        data, rows = _checked(data), data.train_rows
        valid = data.parts[rows] == "valid"
        if not 0 < valid.sum() < len(rows):
            valid = data.folds([2 / 3, 1 / 3], rows) == 1
        return cls._of(data, [Fold(rows[~valid], rows[valid])], "validation", MOST_VALIDATION_ROWS)

    @classmethod
    def cross_validated(cls, data: Dataset, n_folds: int) -> Experiment:
        """Score every row by a model of the other folds. Copies and groups stay in one fold."""
        if not isinstance(n_folds, int | np.integer) or not 2 <= n_folds <= len(data):
            raise InputError(f"folds must be a whole number from 2 to the number of rows, not {n_folds!r}.")
        data = _checked(data)
        fold = data.folds(int(n_folds))
        folds = [Fold(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]
        return cls._of(data, folds, f"{n_folds} folds")

    @classmethod
    def _of(cls, data: Dataset, folds: list[Fold], kind: str, most_rows: int = MOST_SCORES) -> Experiment:
        if not all(len(fold.training) and len(fold.scored) for fold in folds):
            raise InputError("There are too few rows to learn from some and score on others.")
        most = max(1, min(most_rows, MOST_SCORES // len(data.labels)) // len(folds))
        random = np.random.default_rng(0)
        folds = [fold._replace(scored=np.sort(random.permutation(fold.scored)[:most])) for fold in folds]
        namespaces = find_namespaces(data.labels, data.hierarchy, data.namespaces)
        about_labels = data.labels, data.hierarchy, data.rule, namespaces
        return cls(data.X, data.Y, data.split_groups, folds, *about_labels, f"{data.fingerprint} {kind}")

    @cached_property
    def rows(self) -> NDArray[np.intp]:
        """The scored rows, fold after fold, numbered as the data set does."""
        return np.concatenate([fold.scored for fold in self.folds])

    @cached_property
    def Y(self) -> sparse.csr_matrix:
        """The true labels of ``rows``."""
        return self.all_Y[self.rows]

    @cached_property
    def Y_train(self) -> sparse.csr_matrix:
        """The true labels of the rows that any fold learns from."""
        return self.all_Y[np.unique(np.concatenate([fold.training for fold in self.folds]))]

    @cached_property
    def resampling(self) -> Resampling:
        """The draws from ``rows`` that every method is measured on."""
        return Resampling(self.groups[self.rows])

    @property
    def largest_L(self) -> int:
        """The last L worth looking at."""
        return min(len(self.labels), max(10, 3 * default_L(self.Y_train)))


def _checked(data: Dataset) -> Dataset:
    if data.X is None:
        raise InputError("Methods learn from features, and this data set has none.")
    if not data.has_truth or not data.Y.nnz:
        raise InputError("Methods learn from true labels, and this data set has none.")
    return for_scoring(data)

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
from hmlc_core.evaluation.lead_interval import Resampling
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Experiment", "Fold", "check_dataset", "validation_fold"]

# Pooled measures rank all scores at once. Beyond this many, a seeded sample of the rows is scored.
MOST_SCORES = 16_000_000
# More would make tuning slower, and hardly surer.
MOST_VALIDATION_ROWS = 4000


class Fold(NamedTuple):
    """The positions of the rows to learn from, and of those to score."""

    training: NDArray[np.intp]
    scored: NDArray[np.intp]


def validation_fold(data: Dataset, rows: NDArray[np.intp], one_in: int) -> Fold:
    """Score those of some rows that are in the valid part or, without one, a stratified one in ``one_in`` of them."""
    is_valid = data.parts[rows] == "valid"
    if not 0 < is_valid.sum() < len(rows):
        is_valid = data.folds([(one_in - 1) / one_in, 1 / one_in], rows) == 1
    return Fold(rows[~is_valid], rows[is_valid])


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that a worker needs of a data set, and its folds: one, unless it is cross-validated.

    Attributes
    ----------
    all_X, all_Y, groups : of every row
    rows : the scored rows, fold after fold, numbered as the data set does
    Y : their true labels. Edits that a model suggested are learnt from, but never scored against
    fingerprint : tells the data and the folds from any other
    """

    all_X: Any
    all_Y: sparse.csr_matrix
    groups: NDArray[np.intp]
    folds: list[Fold]
    rows: NDArray[np.intp]
    Y: sparse.csr_matrix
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
        data = _checked(data)
        return cls._of(data, [validation_fold(data, data.train_rows, one_in=3)], "validation", MOST_VALIDATION_ROWS)

    @classmethod
    def cross_validated(cls, data: Dataset, n_folds: int) -> Experiment:
        """Score every row by a model of the other folds. Copies and groups stay in one fold."""
        data = _checked(data)
        if not isinstance(n_folds, int | np.integer) or not 2 <= n_folds <= len(data):
            raise InputError(f"folds must be a whole number from 2 to the number of rows, not {n_folds!r}.")
        fold = data.folds(int(n_folds))
        folds = [Fold(np.flatnonzero(fold != number), np.flatnonzero(fold == number)) for number in np.unique(fold)]
        return cls._of(data, folds, f"{n_folds} folds")

    @classmethod
    def _of(cls, data: Dataset, folds: list[Fold], kind: str, most_rows: int = MOST_SCORES) -> Experiment:
        if not all(len(fold.training) and len(fold.scored) for fold in folds):
            raise InputError(
                "There are too few rows to learn from some and score on others. Copies and groups count as one row."
            )
        most = max(1, min(most_rows, MOST_SCORES // len(data.labels)) // len(folds))
        random = np.random.default_rng(0)
        folds = [fold._replace(scored=np.sort(random.permutation(fold.scored)[:most])) for fold in folds]
        rows = np.concatenate([fold.scored for fold in folds])
        return cls(
            all_X=data.X,
            all_Y=data.Y,
            groups=data.split_groups,
            folds=folds,
            rows=rows,
            Y=for_scoring(data, rows).Y[rows],
            labels=data.labels,
            hierarchy=data.hierarchy,
            rule=data.rule,
            namespaces=find_namespaces(data.labels, data.hierarchy, data.namespaces),
            fingerprint=f"{data.fingerprint} {kind}",
        )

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


def check_dataset(data: object) -> None:
    """Refuse a name, a file or a DataFrame that was not loaded."""
    if not isinstance(data, Dataset):
        raise InputError(f"Methods learn from a data set, not a {type(data).__name__}. Open it with hc.load first.")


def _checked(data: Dataset) -> Dataset:
    check_dataset(data)
    if data.X is None:
        raise InputError("Methods learn from features, and this data set has none.")
    if not data.has_truth or not data.Y.nnz:
        raise InputError("Methods learn from true labels, and this data set has none.")
    return for_scoring(data)

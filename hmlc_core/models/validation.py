"""What a model learns from training rows that it holds out: its penalty, its calibration and its threshold."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.evaluation.thresholds import counts_by_row
from hmlc_core.progress import Progress, in_turn
from hmlc_core.stratify import stratified_folds

FEWEST_ROWS = 10
ENOUGH_HELD = 300
MOST_HELD = 2500
MOST_SCORES = 2_000_000
THRESHOLDS = np.arange(2, 96) / 100


class HeldOutScores(NamedTuple):
    """Some training rows, and their raw scores from models that did not learn from them."""

    rows: NDArray[np.intp]
    scores: NDArray[np.float64]


@dataclass(frozen=True)
class Folds:
    """Training rows to hold out in turn: a fifth of them, or several fifths where one is too few to learn from.

    Attributes
    ----------
    held : the rows of each fold; no fold at all if there are too few rows
    groups : a number for each training row, shared by copies and by rows of one group, which stay together
    seed : for whatever else the model draws at random
    n_examples : how many of the rows, the last ones, are examples of labels. Each is a group of its own, in no fold
    """

    held: list[NDArray[np.intp]]
    groups: NDArray[np.intp]
    seed: int = 0
    n_examples: int = 0

    @classmethod
    def of(cls, Y: sparse.csr_matrix, groups: NDArray[np.intp], seed: int = 0) -> Self:
        """Stratified folds of the rows of Y."""
        n_rows = Y.shape[0]
        if n_rows < FEWEST_ROWS:
            return cls([], groups, seed)
        wanted = np.clip(MOST_SCORES / Y.shape[1], ENOUGH_HELD, MOST_HELD)
        share = min(0.2, wanted / n_rows)
        n_folds = min(5, math.ceil(ENOUGH_HELD / (share * n_rows) - 1e-9))
        # A few large groups can leave the small folds empty, and then some of five equal ones serve.
        for shares in ([*[share] * n_folds, max(0, 1 - share * n_folds)], [0.2] * 5):
            numbers = stratified_folds(Y, shares, groups=groups, seed=seed)
            folds = [np.flatnonzero(numbers == fold) for fold in range(len(shares))]
            if held := [rows for rows in folds if 0 < len(rows) <= n_rows / 2]:
                break
        return cls(held[:n_folds], groups, seed)

    @property
    def rows(self) -> NDArray[np.intp]:
        """The rows of all folds, one fold after the other."""
        return np.concatenate(self.held)

    def others(self, held: NDArray[np.intp]) -> NDArray[np.intp]:
        """The rows to learn from while these are held out."""
        return np.delete(np.arange(len(self.groups)), held)

    def predict(self, fit_and_predict: Callable[[NDArray, NDArray, Progress], Any], progress: Progress) -> Any:
        """Stack ``fit_and_predict(rows to learn from, held-out rows, progress)`` of each fold."""
        in_folds = in_turn(self.held, progress)
        return np.concatenate([fit_and_predict(self.others(held), held, report) for held, report in in_folds])


def best_threshold(Y: sparse.csr_matrix, scores: NDArray) -> float | None:
    """The threshold with the best F1 over all rows and labels, the middle one of equals. None if none gives a hit.

    >>> best_threshold(sparse.csr_matrix([[1, 0], [0, 1]]), np.array([[0.4, 0.2], [0.1, 0.6]]))
    0.3
    """
    counts = counts_by_row(Y, scores, THRESHOLDS, strict=True)
    f1 = 2 * counts.hits.sum(axis=0) / np.maximum(counts.predicted.sum(axis=0) + Y.nnz, 1)
    best = np.flatnonzero(f1 == f1.max())
    return float(THRESHOLDS[best[len(best) // 2]]) if f1.max() else None


def sample_rows(n_rows: int, most: int, seed: int = 0) -> NDArray[np.intp]:
    """All rows, or a seeded sample if there are more than ``most``; sorted."""
    return np.sort(np.random.default_rng(seed).permutation(n_rows)[:most])

"""Is a difference more than luck in the choice of test rows?"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr

from hmlc_core.evaluation.measures import ratio, row_accuracy
from hmlc_core.evaluation.ranking import counts_by_row, pr_curve

__all__ = ["average_precision_interval", "bootstrap_interval", "mcnemar", "mcnemar_on_rows"]

RESAMPLES = 1000
MOST_THRESHOLDS = 200


def mcnemar(Y: Any, first: Any, second: Any) -> float:
    """McNemar's exact two-sided p for two predictions, a row being right when all its labels are."""
    return mcnemar_on_rows(row_accuracy(Y, first) == 1, row_accuracy(Y, second) == 1)


def mcnemar_on_rows(first_right: NDArray[np.bool_], second_right: NDArray[np.bool_]) -> float:
    """The same, from which rows each prediction got right.

    >>> mcnemar_on_rows(np.array([True] * 5), np.array([False] * 5))
    0.0625
    """
    wins, losses = np.count_nonzero(first_right & ~second_right), np.count_nonzero(second_right & ~first_right)
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))


def bootstrap_interval(values: ArrayLike, *, confidence: float = 0.95, seed: int = 0) -> tuple[float, float]:
    """The percentile interval of the mean of one value per row. For a paired test, pass the rows' differences."""
    per_row = np.asarray(values, dtype=float)
    return _percentiles(_resampled_sums(per_row, seed) / len(per_row), confidence)


def average_precision_interval(
    Y: Any, scores: ArrayLike, *, confidence: float = 0.95, seed: int = 0
) -> tuple[float, float]:
    """The percentile interval of micro-averaged average precision, resampling rows.

    The spread is taken on at most 200 thresholds, evenly spaced in recall, and set around the exact value.
    """
    curve = pr_curve(Y, scores)
    if not len(curve.recall):
        return np.nan, np.nan
    corners = np.unique(np.searchsorted(curve.recall, np.linspace(0, 1, MOST_THRESHOLDS)))
    counts = np.hstack(counts_by_row(Y, scores, curve.threshold[corners]))

    def area(sums: NDArray) -> NDArray:
        hits, chosen = np.split(sums, 2, axis=-1)
        return ratio((np.diff(hits, prepend=0) * ratio(hits, chosen, 0)).sum(axis=-1), hits[..., -1], 0)

    spread = area(_resampled_sums(counts, seed)) - area(counts.sum(axis=0))
    return _percentiles(np.clip(curve.average_precision + spread, 0, 1), confidence)


def _resampled_sums(per_row: NDArray, seed: int) -> NDArray:
    random, n = np.random.default_rng(seed), len(per_row)
    batches = (
        np.array([np.bincount(random.integers(n, size=n), minlength=n) for _ in range(50)], dtype=float)
        for _ in range(RESAMPLES // 50)
    )
    return np.concatenate([times_drawn @ per_row for times_drawn in batches])


def _percentiles(values: NDArray, confidence: float) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)

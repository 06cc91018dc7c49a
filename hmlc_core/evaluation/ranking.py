"""Measures of scores, which need no threshold. Y is 0/1, dense or sparse; the scores are dense and shaped like it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.evaluation.measures import check_shapes, ratio
from hmlc_core.hierarchy import Hierarchy, label_matrix

__all__ = [
    "Curve",
    "auprc",
    "average_precision",
    "counts_by_row",
    "fmax",
    "information_accretion",
    "label_average_precision",
    "pr_curve",
    "scored_columns",
    "smin",
]

GO_TOP_TERMS = {"GO0003674", "GO0005575", "GO0008150"}
CAFA_THRESHOLDS = np.arange(100, 0, -1) / 100
CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Curve:
    """The corners of a pooled precision-recall curve, from the highest threshold down.

    Recall moves only at the score of a true label, so those scores are the thresholds. ``precision`` counts what
    reaches each one, and ``precision_before`` what exceeds it.
    """

    threshold: NDArray[np.float64]
    recall: NDArray[np.float64]
    precision: NDArray[np.float64]
    precision_before: NDArray[np.float64]

    @property
    def average_precision(self) -> float:
        """The area under the steps; NaN if no label is true."""
        return self._area(self.precision)

    @property
    def auprc(self) -> float:
        """The area under straight lines between the points, level from the first back to recall 0."""
        return self._area((self.precision + self.precision_before) / 2)

    def _area(self, heights: NDArray[np.float64]) -> float:
        return float(np.diff(self.recall, prepend=0) @ heights) if len(heights) else np.nan


def scored_columns(labels: Sequence[str]) -> NDArray[np.bool_]:
    """Mark all labels but the Gene Ontology's three top terms, which the literature leaves out as trivially true."""
    scored = np.array([str(label).replace(":", "") not in GO_TOP_TERMS for label in labels], dtype=bool)
    return scored if scored.any() else ~scored


def pr_curve(Y: Any, scores: ArrayLike, columns: ArrayLike | None = None) -> Curve:
    """Pool all rows and labels (or the given columns), and lower the threshold through every score."""
    true, scores = _checked(Y, scores, columns)
    return _curve(scores[true.nonzero()], (scores[rows].ravel() for rows in _chunks(scores)))


def average_precision(Y: Any, scores: ArrayLike, columns: ArrayLike | None = None) -> float:
    """Micro-averaged average precision, as scikit-learn defines it.

    >>> average_precision([[1, 0, 0, 1]], [[0.9, 0.8, 0.7, 0.6]])
    0.75
    """
    return pr_curve(Y, scores, columns).average_precision


def auprc(Y: Any, scores: ArrayLike) -> float:
    """Bi and Kwok's area under the precision-recall curve. To sweep L, pass minus the L at which each label enters."""
    return pr_curve(Y, scores).auprc


def label_average_precision(Y: Any, scores: ArrayLike) -> NDArray[np.float64]:
    """How well each label's scores rank the rows; NaN for a label that is never true."""
    true, scores = _checked(Y, scores)
    rows = true.tocsc()
    result = np.full(true.shape[1], np.nan)
    for column in np.flatnonzero(np.diff(rows.indptr)):
        ranked = np.sort(scores[:, column])
        hits = np.sort(scores[rows.indices[rows.indptr[column] : rows.indptr[column + 1]], column])
        result[column] = ((len(hits) - hits.searchsorted(hits)) / (len(ranked) - ranked.searchsorted(hits))).mean()
    return result


def counts_by_row(
    Y: Any, scores: ArrayLike, thresholds: NDArray, weights: ArrayLike | None = None
) -> tuple[NDArray, NDArray]:
    """For each row and falling threshold, the number (or weight) of true labels, and of all labels, that reach it."""
    true, scores = _checked(Y, scores)
    weight = np.ones(true.shape[1]) if weights is None else np.asarray(weights, dtype=float)

    def tally(part: NDArray, rows: NDArray, columns: NDArray) -> NDArray:
        first = np.searchsorted(-thresholds, -part[rows, columns])
        width = len(thresholds) + 1
        counts = np.bincount(rows.astype(np.int64) * width + first, weight[columns], len(part) * width)
        return counts.reshape(len(part), width)[:, :-1].cumsum(axis=1)

    reached = [tally(scores[rows], *np.nonzero(scores[rows] >= thresholds[-1])) for rows in _chunks(scores)]
    return tally(scores, *true.nonzero()), np.vstack(reached)


def fmax(Y: Any, scores: ArrayLike, columns: ArrayLike | None = None) -> float:
    """CAFA's best F1 over the thresholds .01, .02, … 1, on the rows that have labels.

    Precision is averaged over the rows with a prediction, and recall over all.
    """
    true, scores = _checked(Y, scores, columns)
    labelled = true.getnnz(1) > 0
    if not labelled.any():
        return np.nan
    hits, chosen = (counts[labelled] for counts in counts_by_row(true, scores, CAFA_THRESHOLDS))
    precision = ratio(ratio(hits, chosen, 0).sum(axis=0), np.count_nonzero(chosen, axis=0), 0)
    recall = (hits / true.getnnz(1)[labelled, None]).mean(axis=0)
    return float(ratio(2 * precision * recall, precision + recall, 0).max())


def smin(Y: Any, scores: ArrayLike, information: ArrayLike) -> float:
    """CAFA's least semantic distance, in bits: missed and false information per row that has labels, by Pythagoras."""
    true = label_matrix(Y)
    labelled = true.getnnz(1) > 0
    if not labelled.any():
        return np.nan
    counts = counts_by_row(true, scores, CAFA_THRESHOLDS, information)
    hits, chosen = (count[labelled].mean(axis=0) for count in counts)
    return float(np.hypot((true @ np.asarray(information))[labelled].mean() - hits, chosen - hits).min())


def information_accretion(Y: Any, hierarchy: Hierarchy | None = None) -> NDArray[np.float64]:
    """The bits that each label adds to its parents: −log₂ P(label | parents), with one extra row that holds all."""
    true = label_matrix(Y)
    present, possible = true.getnnz(0), np.full(true.shape[1], true.shape[0])
    if hierarchy is not None:
        needed = np.diff(hierarchy.parent_start)
        links = (np.ones(len(hierarchy.edges), dtype=np.int32), tuple(hierarchy.edges.T))
        down = sparse.csr_matrix(links, shape=(len(hierarchy),) * 2)
        present, possible = present * (needed == 0), possible * (needed == 0)
        for first in range(0, true.shape[0], 1000):
            rows = true[first : first + 1000]
            supported = rows @ down
            supported.data = supported.data == needed[supported.indices]
            possible += label_matrix(supported).getnnz(0)
            present += label_matrix(supported.multiply(rows)).getnnz(0)
    return np.log2((possible + 1) / (present + 1))


def _checked(Y: Any, scores: ArrayLike, columns: Any = None) -> tuple[sparse.csr_matrix, NDArray]:
    true, values = label_matrix(Y), np.atleast_2d(scores)
    check_shapes(true, values)
    if np.isnan(values.max()):
        raise InputError("The scores hold NaN, which has no rank.")
    if values.dtype.kind in "bu":
        values = values.astype(np.float32)
    return (true, values) if columns is None else (true[:, columns], values[:, columns])


def _chunks(scores: NDArray) -> Iterator[slice]:
    step = max(1, CELLS_AT_ONCE // max(1, scores.shape[1]))
    return (slice(first, first + step) for first in range(0, len(scores), step))


def _curve(true_scores: NDArray, chunks: Iterator[NDArray]) -> Curve:
    thresholds, ties = np.unique(true_scores, return_counts=True)
    reaching, exceeding = np.zeros((2, len(thresholds)), dtype=np.int64)
    for chunk in chunks:
        ranked = np.sort(chunk)
        reaching += len(ranked) - ranked.searchsorted(thresholds, "left")
        exceeding += len(ranked) - ranked.searchsorted(thresholds, "right")
    hits = ties[::-1].cumsum()
    precision = hits / reaching[::-1]
    before = ratio(hits - ties[::-1], exceeding[::-1], precision[0] if len(hits) else 0)
    return Curve(thresholds[::-1].astype(float), hits / max(1, len(true_scores)), precision, before)

"""Hits and predictions at every threshold, in one pass over the scores."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.evaluation.measures import ratio
from hmlc_core.hierarchy import label_matrix


class Counts(NamedTuple):
    """Each row's hits and predictions, of shape (n_rows, n_thresholds), and its true labels, of shape (n_rows, 1)."""

    hits: NDArray
    predicted: NDArray
    true: NDArray

    @property
    def accuracy(self) -> NDArray[np.float64]:
        """Each row's Jaccard index at each threshold. Two empty sets count as 1."""
        return ratio(self.hits, self.predicted + self.true - self.hits, 1)


def counts_by_row(
    Y: Any, scores: Any, thresholds: ArrayLike, *, weights: ArrayLike | None = None, strict: bool = False
) -> Counts:
    """Count each row's hits and predictions at each of some rising thresholds.

    Parameters
    ----------
    Y : 0/1 matrix of shape (n_rows, n_labels)
    scores : of the same shape. If it is sparse, a label without an entry is never predicted
    thresholds : rising. A label is predicted if its score reaches the threshold or, if ``strict``, exceeds it
    weights : what each label counts for, of shape (n_labels,); 1 by default

    Examples
    --------
    >>> counts = counts_by_row([[1, 0, 1]], [[0.9, 0.5, 0.2]], [0.1, 0.5])
    >>> counts.hits.tolist(), counts.predicted.tolist()
    ([[2.0, 1.0]], [[3.0, 2.0]])
    """
    truth = label_matrix(Y)
    thresholds = np.asarray(thresholds)
    scores = scores.tocsr() if sparse.issparse(scores) else np.asarray(scores)
    weight = np.ones(truth.shape[1]) if weights is None else np.asarray(weights, dtype=float)
    hits, predicted = np.empty((2, truth.shape[0], len(thresholds)))
    for chunk in row_chunks(*truth.shape):
        rows, columns, values = score_entries(scores[chunk], thresholds[0])
        is_true = truth[chunk].toarray()[rows, columns]
        n_rows = chunk.stop - chunk.start
        for counts, some in ((hits, is_true), (predicted, slice(None))):
            counts[chunk] = count_by_threshold(
                rows[some], values[some], n_rows, thresholds, weights=weight[columns[some]], strict=strict
            )
    return Counts(hits, predicted, (truth @ weight)[:, None])


def count_by_threshold(
    rows: NDArray, scores: NDArray, n_rows: int, thresholds: ArrayLike, *, weights: Any = None, strict: bool = False
) -> NDArray:
    """How many of each row's scores reach each rising threshold, or exceed it if ``strict``.

    ``rows``, ``scores`` and ``weights`` are flat and equally long. The result has the shape (n_rows, n_thresholds).
    """
    passed = np.searchsorted(thresholds, scores, "left" if strict else "right")
    width = np.size(thresholds) + 1
    counts = np.bincount(rows.astype(np.int64) * width + passed, weights, n_rows * width).reshape(n_rows, width)
    return counts[:, :0:-1].cumsum(axis=1)[:, ::-1]


def score_entries(scores: Any, lowest: float) -> tuple[NDArray, NDArray, NDArray]:
    """The row, column and value of each score that reaches ``lowest``; of sparse scores, only the stored ones."""
    if sparse.issparse(scores):
        listed = scores.tocoo()
        kept = listed.data >= lowest
        return listed.row[kept], listed.col[kept], listed.data[kept]
    rows, columns = np.nonzero(scores >= lowest)
    return rows, columns, scores[rows, columns]

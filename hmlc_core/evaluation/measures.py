"""Measures of predicted label sets. Both matrices are 0/1, dense or sparse, of shape (n_rows, n_labels)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, label_matrix

__all__ = [
    "accuracy",
    "check_shapes",
    "exact_match",
    "f1",
    "hamming_loss",
    "hierarchical_prf",
    "inconsistent_share",
    "outcomes",
    "ratio",
    "row_accuracy",
    "row_f1",
]


def check_shapes(Y: Any, other: Any) -> None:
    """Refuse a result that does not line up with the true labels, or that has nothing to measure."""
    if Y.shape != other.shape:
        raise InputError(f"The true labels have shape {Y.shape}, but the predictions have shape {other.shape}.")
    if 0 in Y.shape:
        raise InputError(f"There is nothing to measure in labels of shape {Y.shape}.")


def ratio(part: Any, whole: Any, empty: float) -> NDArray[np.float64]:
    """Divide, giving ``empty`` wherever the whole is zero."""
    return np.divide(part, whole, out=np.full(np.broadcast(part, whole).shape, empty, dtype=float), where=whole != 0)


def outcomes(Y: Any, predicted: Any, *, by: str = "row") -> tuple[NDArray, NDArray, NDArray]:
    """Count the hits, false alarms and misses of each "row" or each "label"."""
    true = label_matrix(Y)
    chosen = label_matrix(predicted)
    check_shapes(true, chosen)
    axis = {"row": 1, "label": 0}[by]
    hits = label_matrix(true.multiply(chosen)).getnnz(axis)
    return hits, chosen.getnnz(axis) - hits, true.getnnz(axis) - hits


def row_accuracy(Y: Any, predicted: Any) -> NDArray[np.float64]:
    """Each row's Jaccard index. Two empty sets count as 1."""
    hits, alarms, misses = outcomes(Y, predicted)
    return ratio(hits, hits + alarms + misses, 1)


def row_f1(Y: Any, predicted: Any) -> NDArray[np.float64]:
    """Each row's F1. Two empty sets count as 1."""
    hits, alarms, misses = outcomes(Y, predicted)
    return ratio(2 * hits, 2 * hits + alarms + misses, 1)


def accuracy(Y: Any, predicted: Any) -> float:
    """Accuracy as Read (2008) defines it: the mean Jaccard index of the rows.

    >>> accuracy([[1, 1], [0, 0]], [[1, 0], [0, 0]])
    0.75
    """
    return float(row_accuracy(Y, predicted).mean())


def exact_match(Y: Any, predicted: Any) -> float:
    """The share of rows with every label right."""
    return float((row_accuracy(Y, predicted) == 1).mean())


def f1(Y: Any, predicted: Any, *, average: str = "rows") -> float:
    """F1 averaged over the "rows", pooled ("micro"), or averaged over the labels true or predicted at all ("macro")."""
    if average == "rows":
        return float(row_f1(Y, predicted).mean())
    if average not in ("micro", "macro"):
        raise InputError(f'average must be "rows", "micro" or "macro", not {average!r}.')
    hits, alarms, misses = outcomes(Y, predicted, by="label")
    sizes = 2 * hits + alarms + misses
    if not sizes.any():
        return 1.0
    return float(2 * hits.sum() / sizes.sum() if average == "micro" else np.nanmean(ratio(2 * hits, sizes, np.nan)))


def hamming_loss(Y: Any, predicted: Any) -> float:
    """The share of all row and label pairs that are wrong."""
    hits, alarms, misses = outcomes(Y, predicted)
    return float((alarms + misses).sum() / (len(hits) * np.shape(Y)[1]))


def hierarchical_prf(Y: Any, predicted: Any, hierarchy: Hierarchy, rule: str = "and") -> tuple[float, float, float]:
    """Pooled precision, recall and F1 once both sides hold their ancestors, so that a near miss earns part credit."""
    counts = outcomes(hierarchy.close(Y, rule), hierarchy.close(predicted, rule))
    hits, alarms, misses = (count.sum() for count in counts)
    precision = ratio(hits, hits + alarms, 0)
    recall = ratio(hits, hits + misses, 0)
    return float(precision), float(recall), float(ratio(2 * hits, 2 * hits + alarms + misses, 0))


def inconsistent_share(predicted: Any, hierarchy: Hierarchy, rule: str = "and") -> float:
    """The share of rows that hold a label without the parents that the rule asks for."""
    return float((hierarchy.orphans(predicted, rule).getnnz(1) > 0).mean())

"""Every measure of predicted label sets at once, each ready to resample."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.evaluation.lead_interval import Statistic, mean_of
from hmlc_core.evaluation.measures import outcomes, ratio
from hmlc_core.hierarchy import Hierarchy

__all__ = ["set_statistics"]


def set_statistics(
    Y: sparse.csr_matrix, predicted: sparse.csr_matrix, hierarchy: Hierarchy | None, rule: str
) -> dict[str, Statistic]:
    """The functions of ``measures``, by their columns in a comparison's table. Y is closed under the rule."""
    hits, alarms, misses = outcomes(Y, predicted)
    wrong = alarms + misses
    used = np.union1d(Y.indices, predicted.indices)
    true = Y[:, used].astype(float)
    chosen = predicted[:, used].astype(float)
    found = {
        "accuracy": mean_of(ratio(hits, hits + wrong, 1)),
        "exact_match": mean_of(wrong == 0),
        "f1": mean_of(ratio(2 * hits, 2 * hits + wrong, 1)),
        "micro_f1": _pooled(2 * hits, 2 * hits + wrong, 1),
        "macro_f1": Statistic((true.multiply(chosen), true + chosen), _macro_f1),
        "hamming_loss": mean_of(wrong / Y.shape[1]),
        "labels_per_row": mean_of(hits + alarms),
    }
    if hierarchy is None:
        return found
    closed = hierarchy.close(predicted, rule)
    hits, alarms, misses = outcomes(Y, closed)
    return found | {
        "hierarchical_precision": _pooled(hits, hits + alarms, 0),
        "hierarchical_recall": _pooled(hits, hits + misses, 0),
        "hierarchical_f1": _pooled(2 * hits, 2 * hits + alarms + misses, 0),
        "inconsistent_rows": mean_of(closed.getnnz(axis=1) > predicted.getnnz(axis=1)),
    }


def _pooled(part: NDArray, whole: NDArray, empty: float) -> Statistic:
    return Statistic((part, whole), lambda parts, wholes: ratio(parts, wholes, empty))


def _macro_f1(hits: Any, sizes: Any) -> NDArray[np.float64]:
    return ratio(ratio(2 * hits, sizes, 0).sum(axis=-1), np.count_nonzero(sizes, axis=-1), 1)

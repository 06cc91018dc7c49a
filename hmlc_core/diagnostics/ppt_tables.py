"""What PPT does at one x: the fate of each labelset, and the accuracy at every t."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from hmlc_core.chunks import row_chunks
from hmlc_core.diagnostics.overlap import spelled
from hmlc_core.evaluation.thresholds import counts_by_row
from hmlc_core.hierarchy import label_matrix
from hmlc_core.models.labelsets.classes import Pruning


def labelset_fates(pruning: Pruning, labels: Sequence[str]) -> pd.DataFrame:
    """A line for each labelset: its rows, its fate ("kept", "split" or "dropped") and the classes that stand for it.

    >>> from hmlc_core.models.labelsets.classes import ppt_pruning
    >>> labelset_fates(ppt_pruning([[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]], 1), "ab").iloc[2].tolist()
    ['a + b', np.int64(1), 'split', '{a} {b}']
    """
    labelsets = pruning.labelsets
    classes = [f"{{{name}}}" for name in spelled(pruning.classes.sorted_indices(), labels)]
    fate = np.where(pruning.pieces.getnnz(axis=1), "split", "dropped")
    fate[: pruning.n_kept] = "kept"
    pieces = spelled(pruning.pieces.sorted_indices(), classes, " ")
    return pd.DataFrame(
        {"labelset": spelled(labelsets.sets, labels), "rows": labelsets.counts, "fate": fate, "classes": pieces}
    )


def accuracy_by_threshold(model: Any, X: Any, Y: Any, thresholds: ArrayLike) -> NDArray[np.float64]:
    """The mean Jaccard index of ``model.predict_proba(X) > t`` for each of some rising thresholds, in one pass."""
    thresholds = np.asarray(thresholds)
    truth = label_matrix(Y)
    total = np.zeros(len(thresholds))
    for chunk in row_chunks(truth.shape[0], max(truth.shape[1], len(thresholds))):
        counts = counts_by_row(truth[chunk], model.predict_proba(X[chunk]), thresholds, strict=True)
        total += counts.accuracy.sum(axis=0)
    return total / truth.shape[0]

"""Kernel ridge regression on a kernel that is half a Gaussian, half the share of trees in which two rows meet."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg

from hmlc_core.chunks import row_chunks
from hmlc_core.compiled import kernel as compiled
from hmlc_core.models.hierarchical.strong.features import KernelInputs, LearnedFeatures
from hmlc_core.models.validation import sample_rows
from hmlc_core.progress import Progress, silent

__all__ = ["KernelRidge", "similarity"]

MOST_LANDMARKS = 3000
GAMMA = 2


def similarity(rows: KernelInputs, others: KernelInputs) -> NDArray[np.float32]:
    """The kernel between two sets of rows."""
    kernel = rows.points @ (2 * others.points.T)
    kernel -= (rows.points**2).sum(axis=1)[:, None]
    kernel -= (others.points**2).sum(axis=1)
    kernel *= GAMMA
    np.exp(kernel, out=kernel)
    _average_with_meetings(kernel, rows.leaves, np.ascontiguousarray(others.leaves.T))
    return kernel


@compiled
def _average_with_meetings(kernel: NDArray, leaves: NDArray, others_by_tree: NDArray) -> None:
    meetings = np.empty(kernel.shape[1], np.uint16)
    share = np.float32(1 / len(others_by_tree))
    for row in range(len(leaves)):
        meetings[:] = 0
        for tree in range(len(others_by_tree)):
            leaf = leaves[row, tree]
            others = others_by_tree[tree]
            for other in range(len(meetings)):
                meetings[other] += others[other] == leaf
        for other in range(len(meetings)):
            kernel[row, other] = (kernel[row, other] + share * meetings[other]) / 2


class KernelRidge:
    """Exact up to 3,000 rows. Above that, Nyström's approximation on 3,000 of them keeps the cost linear in rows."""

    def __init__(
        self, features: LearnedFeatures, X: Any, Z: NDArray, penalty: float, progress: Progress = silent
    ) -> None:
        self.features = features
        self.mean = Z.mean(axis=0)
        self.landmarks = features.kernel_inputs(X[sample_rows(X.shape[0], MOST_LANDMARKS)])
        system = similarity(self.landmarks, self.landmarks).astype(float)
        diagonal = np.diag_indices_from(system)
        if X.shape[0] <= MOST_LANDMARKS:
            system[diagonal] += penalty
            targets = Z - self.mean
        else:
            system[diagonal] += 0.01  # repeated landmarks would make the system singular
            system *= penalty
            targets = np.zeros((len(system), Z.shape[1]))
            for rows in row_chunks(X.shape[0], len(system)):
                progress(rows.start / X.shape[0], "Fitting kernel ridge regression")
                kernel = similarity(features.kernel_inputs(X[rows]), self.landmarks).astype(float)
                system += kernel.T @ kernel
                targets += kernel.T @ (Z[rows] - self.mean)
        self.weights = linalg.cho_solve(linalg.cho_factor(system, overwrite_a=True), targets)

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The targets, of shape (n_rows, n_targets)."""
        chunks = row_chunks(X.shape[0], len(self.weights))
        return (
            np.vstack(
                [similarity(self.features.kernel_inputs(X[rows]), self.landmarks) @ self.weights for rows in chunks]
            )
            + self.mean
        )

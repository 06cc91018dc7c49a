"""A regression tree's splits as plain arrays, which can be saved without pickle."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

__all__ = ["Splits", "leaf_indicator"]


class Splits:
    """The splits of a fitted scikit-learn tree, whose features are the ``columns`` of X."""

    def __init__(self, fitted: Any, columns: NDArray[np.intp]) -> None:
        tree = fitted.tree_
        self.feature = columns[np.maximum(tree.feature, 0)]
        self.threshold = tree.threshold.copy()
        self.left = tree.children_left.copy()
        self.right = tree.children_right.copy()

    def leaves(self, X: Any) -> NDArray[np.intp]:
        """The node that each row ends in. X is in single precision, as the tree saw it."""
        nodes = np.zeros(X.shape[0], dtype=np.intp)
        rows = np.arange(X.shape[0])
        # A child comes after its parent, so no path is longer than this.
        for _ in self.left:
            rows = rows[self.left[nodes[rows]] > 0]
            if not len(rows):
                break
            at = nodes[rows]
            values = np.asarray(X[rows, self.feature[at]]).ravel()
            nodes[rows] = np.where(values <= self.threshold[at], self.left[at], self.right[at])
        return nodes


def leaf_indicator(leaves: NDArray, n_nodes: int) -> sparse.csr_matrix:
    """Turn each row's leaf in each tree into a 0/1 matrix, with ``n_nodes`` columns for each tree."""
    n_rows, n_trees = leaves.shape
    columns = (leaves + n_nodes * np.arange(n_trees)).ravel()
    entries = (np.ones(len(columns), dtype=np.float32), columns, n_trees * np.arange(n_rows + 1))
    return sparse.csr_matrix(entries, shape=(n_rows, n_trees * n_nodes))

"""Which rows share the leaves of a forest."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

__all__ = ["leaf_indicator"]


def leaf_indicator(leaves: NDArray, n_nodes: int) -> sparse.csr_matrix:
    """Turn ``forest.apply(X)`` into a 0/1 matrix, with ``n_nodes`` columns for each tree."""
    n_rows, n_trees = leaves.shape
    columns = (leaves + n_nodes * np.arange(n_trees)).ravel()
    entries = (np.ones(len(columns), dtype=np.float32), columns, n_trees * np.arange(n_rows + 1))
    return sparse.csr_matrix(entries, shape=(n_rows, n_trees * n_nodes))

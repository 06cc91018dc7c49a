"""Finding one-hot categories in a bare matrix, and how much each says about the labels."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

__all__ = ["category_weight", "large_categories"]

FEWEST_VALUES = 20
FULL_AGREEMENT = 0.25  # a category whose rows agree this well keeps its whole weight


def large_categories(X: Any, is_binary: NDArray[np.bool_]) -> Iterator[slice]:
    """The runs of 20 or more neighbouring 0/1 columns in which no row has two ones, and most rows have one."""
    columns = np.flatnonzero(is_binary)
    if len(columns) < FEWEST_VALUES:
        return
    ones = sparse.csr_matrix(X[:, columns] == 1).sorted_indices()
    # For each column, the nearest column to its left that shares a row with it.
    previous = np.roll(ones.indices, 1)
    previous[ones.indptr[:-1][np.diff(ones.indptr) > 0]] = -1
    clash = np.full(len(columns), -1, dtype=previous.dtype)
    np.maximum.at(clash, ones.indices, previous)
    after_gap = np.diff(columns, prepend=columns[0]) > 1
    starts = [0]
    for column, (left, is_apart) in enumerate(zip(clash.tolist(), after_gap.tolist(), strict=True)):
        if is_apart or left >= starts[-1]:
            starts.append(column)
    counts = ones.getnnz(axis=0)
    for start, end in pairwise([*starts, len(columns)]):
        if end - start >= FEWEST_VALUES and counts[start:end].sum() > X.shape[0] / 2:
            yield slice(columns[start], columns[end - 1] + 1)


def category_weight(one_hot: sparse.csr_matrix, Y: sparse.csr_matrix) -> float:
    """From 0 to 1, by how the labels of two rows with the same value correlate (the intraclass correlation)."""
    labels = Y.astype(float)
    mean = np.asarray(labels.mean(axis=0)).ravel()
    sizes = one_hot.getnnz(axis=0).astype(float)
    sums = one_hot.T @ labels
    square_deviations = labels.getnnz(axis=1) - 2 * (labels @ mean) + mean @ mean
    # The square of a value's summed deviations holds each row with itself, and each pair of rows twice.
    total = sums.power(2).sum() - 2 * sizes @ (sums @ mean) + sizes @ sizes * (mean @ mean)
    of_pairs = total - one_hot.getnnz(axis=1) @ square_deviations
    n_pairs = sizes @ (sizes - 1) / 2
    if n_pairs < 1 or square_deviations.mean() < 1e-9:
        return 0.0
    agreement = of_pairs / (2 * n_pairs * square_deviations.mean())
    # Unrelated rows reach about 1 / √pairs by chance.
    return float(np.clip((agreement - 2 / n_pairs**0.5) / FULL_AGREEMENT, 0, 1) ** 0.5)

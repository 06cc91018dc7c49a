"""Seeded iterative stratification (after Sechidis, Tsoumakas and Vlahavas, 2011)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from hmlc_core.hierarchy import label_matrix

__all__ = ["stratified_folds", "stratified_split"]


def stratified_split(Y: Any, *, test_size: float = 1 / 3, seed: int = 0) -> NDArray[np.str_]:
    """Call each row "train" or "test", so that every label is shared out in about the same ratio.

    >>> sorted(stratified_split([[1, 0]] * 3 + [[0, 1]] * 3)[:3].tolist())
    ['test', 'train', 'train']
    """
    return np.array(["train", "test"])[stratified_folds(Y, [1 - test_size, test_size], seed=seed)]


def stratified_folds(Y: Any, shares: int | Sequence[float] = 5, *, seed: int = 0) -> NDArray[np.int64]:
    """Number each row's fold. ``shares`` is how many equal folds, or each fold's share of the rows."""
    rows = label_matrix(Y)
    sizes = np.ones(shares) if isinstance(shares, int) else np.asarray(shares, dtype=float)
    counts = np.bincount(rows.indices, minlength=rows.shape[1])
    # Rows go out in the order of their rarest label, which has the least room for error.
    rarest = np.full(rows.shape[0], rows.shape[0] + 1)
    labelled = np.diff(rows.indptr) > 0
    rarest[labelled] = np.minimum.reduceat(counts[rows.indices], rows.indptr[:-1][labelled])
    order = np.lexsort((np.random.default_rng(seed).permutation(rows.shape[0]), rarest))
    return _deal(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), order, counts, sizes / sizes.sum())


@njit(cache=True, nogil=True)
def _deal(start: NDArray, columns: NDArray, order: NDArray, counts: NDArray, shares: NDArray) -> NDArray:
    """Give each row to the fold that is furthest behind on its labels, a rare label weighing more than a common one.

    Judging by the rarest label alone would send every row with a unique label, the richest rows, to the largest fold.
    """
    n_rows, n_folds = len(order), len(shares)
    folds, dealt = np.empty(n_rows, np.int64), np.zeros(n_folds)
    behind = np.zeros((len(counts), n_folds))
    for turn, row in enumerate(order):
        labels = columns[start[row] : start[row + 1]]
        best, most, before = -1, -np.inf, 0.0
        for fold in range(n_folds):
            need = ((turn + 1) * shares[fold] - dealt[fold]) / n_rows
            for label in labels:
                behind[label, fold] += shares[fold]
                need += behind[label, fold] / counts[label]
            size = np.rint((before + shares[fold]) * n_rows) - np.rint(before * n_rows)
            before += shares[fold]
            if dealt[fold] < size and need > most:
                best, most = fold, need
        folds[row] = best
        dealt[best] += 1
        for label in labels:
            behind[label, best] -= 1
    return folds

"""Seeded iterative stratification (Sechidis, Tsoumakas and Vlahavas, 2011)."""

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
    by_rarity = np.argsort(counts, kind="stable")
    rarity = np.argsort(by_rarity)
    rarest = np.full(rows.shape[0], rows.shape[1])
    labelled = np.diff(rows.indptr) > 0
    rarest[labelled] = np.minimum.reduceat(rarity[rows.indices], rows.indptr[:-1][labelled])
    order = np.lexsort((np.random.default_rng(seed).permutation(rows.shape[0]), rarest))
    # Rows without labels share one extra column.
    wanted = np.outer(np.append(counts, np.count_nonzero(~labelled)), sizes / sizes.sum())
    deciding = np.append(by_rarity, rows.shape[1])[rarest]
    room = np.diff(np.rint(rows.shape[0] * np.cumsum(sizes) / sizes.sum()), prepend=0)
    return _deal(rows.indptr.astype(np.int64), rows.indices.astype(np.int32), order, deciding, wanted, room)


@njit(cache=True, nogil=True)
def _deal(
    start: NDArray, columns: NDArray, order: NDArray, deciding: NDArray, wanted: NDArray, room: NDArray
) -> NDArray:
    """Give each row to the fold that most lacks its deciding label, among those with room."""
    folds = np.empty(len(order), np.int64)
    for row in order:
        lack = wanted[deciding[row]]
        best = -1
        for fold in range(len(room)):
            if room[fold] > 0 and (best < 0 or lack[fold] + room[fold] * 1e-9 > lack[best] + room[best] * 1e-9):
                best = fold
        folds[row] = best
        room[best] -= 1
        if start[row] == start[row + 1]:
            lack[best] -= 1
        for entry in range(start[row], start[row + 1]):
            wanted[columns[entry], best] -= 1
    return folds

"""Count the rows that each pair of labels shares, one label at a time, so that unwanted pairs take no memory."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.compiled import kernel
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, label_matrix

__all__ = ["Pairs", "count_pairs"]

MAX_OCCURRENCES = 4_000_000_000


class Pairs(NamedTuple):
    """What one pass over all pairs finds.

    Attributes
    ----------
    counts : int CSR of shape (n_labels, n_labels), the strict upper triangle, of the pairs seen more than x times
    histogram : how many of all pairs are seen 0, 1, … n_rows times; pairs never seen are not counted
    rarest : for each row, the count of its rarest pair; n_rows + 1 if it has none
    """

    counts: sparse.csr_matrix
    histogram: NDArray[np.int64]
    rarest: NDArray[np.int32]


def count_pairs(Y: Any, hierarchy: Hierarchy | None = None, *, x: int = 0) -> Pairs:
    """Count co-occurrences. With a hierarchy, a label and its ancestor are no pair.

    ``counts`` holds the pairs seen more than x times.

    >>> count_pairs([[1, 1, 0], [1, 1, 1]]).counts.toarray().tolist()
    [[0, 2, 1], [0, 0, 1], [0, 0, 0]]
    """
    rows = label_matrix(Y)
    n_labels = rows.shape[1]
    occurrences = int((np.diff(rows.indptr).astype(np.int64) ** 2).sum() - rows.nnz) // 2
    if occurrences > MAX_OCCURRENCES:
        raise InputError(f"The rows hold {occurrences:,} pairs of labels; the limit is {MAX_OCCURRENCES:,}.")
    # In topological order, a pair is met from its later label, and only that label can be the descendant.
    order = np.arange(n_labels) if hierarchy is None else hierarchy.order
    parent, child = np.empty((2, 0), dtype=int) if hierarchy is None else hierarchy.rank[hierarchy.edges].T
    up = sparse.csr_matrix((np.ones(len(child), dtype=bool), (child, parent)), shape=(n_labels, n_labels))
    rows = rows[:, order].sorted_indices()
    arrays = [
        array.astype(np.int32, copy=False)
        for matrix in (rows, rows.tocsc(), up)
        for array in (matrix.indptr, matrix.indices)
    ]
    arguments: list[Any] = [*arrays, int(x)]
    found, histogram, rarest = _sweep(*arguments)
    first, second, count = found.reshape(-1, 3).T
    ends = order[first], order[second]
    counts = sparse.csr_matrix((count, (np.minimum(*ends), np.maximum(*ends))), shape=(n_labels, n_labels))
    return Pairs(counts, histogram, rarest)


@kernel
def _sweep(
    row_start: NDArray,
    columns: NDArray,
    column_start: NDArray,
    rows: NDArray,
    parent_start: NDArray,
    parents: NDArray,
    x: int,
) -> tuple[NDArray, NDArray, NDArray]:
    n_rows = len(row_start) - 1
    n_labels = len(column_start) - 1
    no_pair = n_rows + 1
    shared = np.zeros(n_labels, np.int32)
    touched = np.empty(n_labels, np.int32)
    histogram = np.zeros(n_rows + 1, np.int64)
    rarest = np.full(n_rows, no_pair, np.int32)
    row_end = row_start[:-1].copy()  # just past each row's labels that come before the current one
    found = np.empty(3 * n_labels, np.int32)
    end = 0
    for label in range(n_labels):
        holders = rows[column_start[label] : column_start[label + 1]]
        if len(holders) == 0:
            continue
        # Marking the label and its ancestors with no_pair keeps them out of the counts and of every minimum.
        touched[0] = label
        n_touched = 1
        n_related = 0
        while n_related < n_touched:
            for parent in parents[parent_start[touched[n_related]] : parent_start[touched[n_related] + 1]]:
                if shared[parent] == 0:
                    shared[parent] = no_pair
                    touched[n_touched] = parent
                    n_touched += 1
            n_related += 1
        for row in holders:
            for other in columns[row_start[row] : row_end[row]]:
                if shared[other] == 0:
                    touched[n_touched] = other
                    n_touched += 1
                shared[other] += 1
        for row in holders:
            least = rarest[row]
            for other in columns[row_start[row] : row_end[row]]:
                least = min(least, shared[other])
            rarest[row] = least
            row_end[row] += 1
        if end + 3 * n_touched > len(found):
            found = np.concatenate((found, found))
        for other in touched[n_related:n_touched]:
            histogram[shared[other]] += 1
            if shared[other] > x:
                found[end] = other
                found[end + 1] = label
                found[end + 2] = shared[other]
                end += 3
        for other in touched[:n_touched]:
            shared[other] = 0
    return found[:end], histogram, rarest

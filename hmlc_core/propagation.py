"""Passing scores up a hierarchy, as CAFA's rules do."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.compiled import kernel
from hmlc_core.hierarchy import Hierarchy


def fill_ancestors(scores: sparse.csr_matrix, hierarchy: Hierarchy) -> sparse.csr_matrix:
    """Give each ancestor that has no score the highest of its children's. A stored 0 is a score.

    >>> chain = Hierarchy.from_edges([("a", "b"), ("b", "c")])
    >>> fill_ancestors(sparse.csr_matrix([[0.2, 0, 0.9]]), chain).toarray().tolist()
    [[0.2, 0.9, 0.9]]
    """
    return _passed_up(scores.tocsr(), hierarchy, raise_listed=False)


def propagate_max(scores: Any, hierarchy: Hierarchy) -> Any:
    """Give each label the highest score at or below it. The result is dense or CSR, as ``scores`` is.

    >>> chain = Hierarchy.from_edges([("a", "b"), ("b", "c")])
    >>> propagate_max([[0.2, 0.7, 0.5]], chain).tolist()
    [[0.7, 0.7, 0.5]]
    """
    if sparse.issparse(scores):
        return _passed_up(scores.tocsr(), hierarchy, raise_listed=True)
    raised = np.array(scores, dtype=float, order="C")
    _raise_parents(raised, hierarchy.order, hierarchy.parent_start, hierarchy.parent_columns)
    return raised


def _passed_up(scores: sparse.csr_matrix, hierarchy: Hierarchy, *, raise_listed: bool) -> sparse.csr_matrix:
    if not scores.nnz:
        return scores
    parts = []
    # A row grows to several times its entries.
    for rows in row_chunks(scores.shape[0], 8 * scores.nnz // scores.shape[0]):
        part = scores[rows].astype(float, copy=False)
        part.sum_duplicates()  # the kernel has room for each label once
        listed = part.indptr.astype(np.int64), part.indices.astype(np.int32), part.data
        arrays = _walk_up(*listed, hierarchy.parent_start, hierarchy.parent_columns, raise_listed)
        # Going by way of columns puts each row in order without a sort.
        parts.append(sparse.csr_matrix(arrays, shape=part.shape).tocsc().tocsr())
    return sparse.vstack(parts, format="csr")


@kernel
def _walk_up(
    row_start: NDArray,
    row_columns: NDArray,
    row_values: NDArray,
    parent_start: NDArray,
    parent_columns: NDArray,
    raise_listed: bool,
) -> tuple[NDArray, NDArray, NDArray]:
    """Return the CSR arrays. Each listed score climbs for as long as it raises the labels that it meets."""
    n_labels = len(parent_start) - 1
    # Where each label was last written. A place before the row's start means that this row has not reached it.
    place = np.full(n_labels, -1, np.int64)
    climbing = np.empty(n_labels, np.int32)
    start = np.zeros(len(row_start), np.int64)
    columns = np.empty(2 * len(row_columns) + n_labels, np.int32)
    values = np.empty(len(columns))
    end = 0
    for row in range(len(row_start) - 1):
        if end + n_labels > len(columns):
            columns = np.concatenate((columns, columns))
            values = np.concatenate((values, values))
        for entry in range(row_start[row], row_start[row + 1]):
            place[row_columns[entry]] = end
            columns[end] = row_columns[entry]
            values[end] = row_values[entry]
            end += 1
        first_to_raise = start[row] if raise_listed else end
        for entry in range(row_start[row], row_start[row + 1]):
            climbing[0] = row_columns[entry]
            n_climbing = 1
            while n_climbing:
                n_climbing -= 1
                label = climbing[n_climbing]
                for edge in range(parent_start[label], parent_start[label + 1]):
                    parent = parent_columns[edge]
                    if place[parent] < start[row]:
                        place[parent] = end
                        columns[end] = parent
                        end += 1
                    elif place[parent] < first_to_raise or values[place[parent]] >= row_values[entry]:
                        continue
                    values[place[parent]] = row_values[entry]
                    climbing[n_climbing] = parent
                    n_climbing += 1
        start[row + 1] = end
    return values[:end], columns[:end], start


@kernel
def _raise_parents(scores: NDArray, order: NDArray, parent_start: NDArray, parent_columns: NDArray) -> None:
    for row in scores:
        for label in order[::-1]:
            for edge in range(parent_start[label], parent_start[label + 1]):
                row[parent_columns[edge]] = max(row[parent_columns[edge]], row[label])

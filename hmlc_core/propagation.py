"""Passing scores up a hierarchy, as CAFA's rules do."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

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
    listed = scores.indptr.astype(np.int64), scores.indices.astype(np.int32), scores.data.astype(float)
    arrays = _walk_up(*listed, hierarchy.parent_start, hierarchy.parent_columns, raise_listed)
    return sparse.csr_matrix(arrays, shape=scores.shape).sorted_indices()


@kernel
def _walk_up(
    row_start: NDArray,
    row_columns: NDArray,
    row_values: NDArray,
    parent_start: NDArray,
    parent_columns: NDArray,
    raise_listed: bool,
) -> tuple[NDArray, NDArray, NDArray]:
    """Return the CSR arrays. A row's scores climb from the highest down, so the first to reach a label wins."""
    n_labels = len(parent_start) - 1
    reached_in = np.full(n_labels, -1, np.int64)
    listed_in = np.full(n_labels, -1, np.int64)
    start = np.zeros(len(row_start), np.int64)
    columns = np.empty(len(row_columns) + n_labels, np.int32)
    values = np.empty(len(row_columns) + n_labels)
    end = 0
    for row in range(len(row_start) - 1):
        if end + n_labels > len(columns):
            columns = np.concatenate((columns, columns))
            values = np.concatenate((values, values))
        first = row_start[row]
        last = row_start[row + 1]
        for entry in range(first, last):
            listed_in[row_columns[entry]] = row
        for entry in first + np.argsort(-row_values[first:last]):
            if reached_in[row_columns[entry]] == row:
                continue
            reached_in[row_columns[entry]] = row
            columns[end] = row_columns[entry]
            cursor = end
            end = end + 1
            while cursor < end:
                values[cursor] = row_values[entry]
                for edge in range(parent_start[columns[cursor]], parent_start[columns[cursor] + 1]):
                    parent = parent_columns[edge]
                    if reached_in[parent] != row and (raise_listed or listed_in[parent] != row):
                        reached_in[parent] = row
                        columns[end] = parent
                        end += 1
                cursor += 1
        start[row + 1] = end
    return values[:end].copy(), columns[:end].copy(), start


@kernel
def _raise_parents(scores: NDArray, order: NDArray, parent_start: NDArray, parent_columns: NDArray) -> None:
    for row in scores:
        for label in order[::-1]:
            for edge in range(parent_start[label], parent_start[label + 1]):
                row[parent_columns[edge]] = max(row[parent_columns[edge]], row[label])

"""The compiled walk that closes label rows under ancestors."""

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import kernel


@kernel
def close_rows(
    row_start: NDArray, row_columns: NDArray, parent_start: NDArray, parent_columns: NDArray, one_is_enough: bool
) -> tuple[NDArray, NDArray]:
    """Return the CSR index arrays of the closed rows, in time linear in their size."""
    n_labels = len(parent_start) - 1
    seen_in = np.full(n_labels, -1, np.int64)
    closed_start = np.zeros(len(row_start), np.int64)
    closed = np.empty(len(row_columns) + n_labels, np.int32)
    end = 0
    for row in range(len(row_start) - 1):
        if end + n_labels > len(closed):
            closed = np.concatenate((closed, closed))
        cursor = end
        for entry in range(row_start[row], row_start[row + 1]):
            seen_in[row_columns[entry]] = row
            closed[end] = row_columns[entry]
            end += 1
        while cursor < end:
            parents = parent_columns[parent_start[closed[cursor]] : parent_start[closed[cursor] + 1]]
            cursor += 1
            supported = False
            if one_is_enough:
                for parent in parents:
                    supported |= seen_in[parent] == row
            for parent in parents:
                if not supported and seen_in[parent] != row:
                    seen_in[parent] = row
                    closed[end] = parent
                    end += 1
                    supported = one_is_enough
        closed_start[row + 1] = end
    return closed_start, closed[:end].copy()

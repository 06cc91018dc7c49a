"""Which labels survive x."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy


def surviving_labels(
    Y: sparse.csr_matrix, hierarchy: Hierarchy | None = None, x: int = 0, rule: str = "and"
) -> NDArray[np.bool_]:
    """Mark the labels that more than x of the closed rows hold, and that can still be reached from the top.

    Under "or" a label can outnumber each of its parents. Once they are all pruned, no consistent set holds it.
    """
    counts = Y.getnnz(axis=0)
    kept = counts > x
    if hierarchy is not None:
        while len(stranded := hierarchy.orphans(kept[np.newaxis], rule).indices):
            kept[stranded] = False
        counts = counts[hierarchy.n_parents == 0]
    if not counts.any():
        raise InputError("No training row has a label, so there is nothing to learn.")
    if not kept.any():
        raise InputError(f"x = {x} prunes every label. The largest x that works is {counts.max() - 1}.")
    return kept

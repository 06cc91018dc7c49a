"""Labelsets as classes: counting, pruning, splitting and summing confidences (Read, 2008)."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from hmlc_core.compiled import inner, kernel
from hmlc_core.hierarchy import Hierarchy, label_matrix
from hmlc_core.models.pruning import surviving_labels


@dataclass(frozen=True, eq=False)
class Labelsets:
    """The distinct rows of a label matrix, the most frequent first and then in label order.

    Attributes
    ----------
    sets : boolean CSR of shape (n_labelsets, n_labels)
    counts : how many rows have each labelset
    of_row : each row's labelset
    """

    sets: sparse.csr_matrix
    counts: NDArray[np.intp]
    of_row: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.counts)

    def columns(self, labelset: int) -> NDArray[np.int32]:
        """The labels of one labelset."""
        return self.sets.indices[self.sets.indptr[labelset] : self.sets.indptr[labelset + 1]]


@dataclass(frozen=True, eq=False)
class Pruning:
    """What PPT makes of the labelsets at one x.

    Attributes
    ----------
    labelsets : what was pruned
    n_kept : the first ``n_kept`` labelsets are seen more than x times, and are the first ``n_kept`` classes
    classes : boolean CSR of shape (n_classes, n_labels)
    pieces : boolean CSR of shape (n_labelsets, n_classes), the classes that stand for each labelset
    """

    labelsets: Labelsets
    n_kept: int
    classes: sparse.csr_matrix
    pieces: sparse.csr_matrix

    def pieces_of(self, labelset: int) -> NDArray[np.int32]:
        """The classes that stand for one labelset, in the order that they were split off; none if it is dropped."""
        found = self.pieces.indices[self.pieces.indptr[labelset] : self.pieces.indptr[labelset + 1]]
        return found[np.argsort(-np.diff(self.classes.indptr)[found], kind="stable")]

    def targets(self) -> sparse.csr_matrix:
        """The single-label problem, of shape (n_rows, n_classes): a row is an example of each class marked."""
        return self.pieces[self.labelsets.of_row]


def distinct_labelsets(Y: Any) -> Labelsets:
    """Count the distinct rows of a label matrix.

    >>> found = distinct_labelsets([[0, 1], [1, 1], [1, 1]])
    >>> found.counts.tolist(), found.of_row.tolist(), found.columns(1).tolist()
    ([2, 1], [1, 0, 0], [1])
    """
    rows = label_matrix(Y)
    # Big-endian bytes sort as the columns that they spell do.
    packed = rows.indices.astype(">u4").tobytes()
    start = (rows.indptr.astype(np.int64) * 4).tolist()
    keys = [packed[first:last] for first, last in pairwise(start)]
    in_label_order, _ = pd.factorize(np.array(keys, dtype=object), sort=True)
    _, first_row, counts = np.unique(in_label_order, return_index=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return Labelsets(rows[first_row[order]], counts[order], np.argsort(order)[in_label_order])


def prune_labelsets(labelsets: Labelsets, x: int, *, split: bool = True, leftovers: bool = False) -> Pruning:
    """Keep as classes the labelsets seen more than x times.

    With ``split`` (PPT-n) each other labelset is cut into disjoint kept ones, the largest first; ties go to the more
    frequent, then to label order. With ``leftovers`` every label that no piece covers becomes a class of its own.

    >>> pruning = prune_labelsets(distinct_labelsets([[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]]), x=1)
    >>> pruning.n_kept, pruning.pieces_of(2).tolist()
    (2, [0, 1])
    """
    n_kept = int(np.count_nonzero(labelsets.counts > x))
    classes = labelsets.sets[:n_kept]
    rare = labelsets.sets[n_kept:]
    pieces = _split(rare, classes) if split else sparse.csr_matrix((rare.shape[0], n_kept), dtype=bool)
    pieces = sparse.vstack([sparse.identity(n_kept, dtype=bool, format="csr"), pieces], format="csr")
    if leftovers:
        classes, pieces = _with_leftovers(labelsets.sets, classes, pieces)
    return Pruning(labelsets, n_kept, label_matrix(classes), label_matrix(pieces))


def ppt_pruning(Y: Any, x: int, *, split: bool = True, hierarchy: Hierarchy | None = None) -> Pruning:
    """PPT's classes for closed rows. On a hierarchy, a labelset is the most specific labels that survive x."""
    if hierarchy is not None:
        Y = label_matrix(Y)
        Y = hierarchy.most_specific(Y.multiply(surviving_labels(Y, hierarchy, x)))
    return prune_labelsets(distinct_labelsets(Y), x, split=split, leftovers=split and hierarchy is not None)


def summed_confidences(confidences: ArrayLike, classes: Any) -> NDArray[np.float64]:
    """For each label, add up the confidences of the classes that hold it (PPT-c). Takes one row or a matrix.

    >>> summed_confidences([0.5, 0.25], [[1, 1, 0], [0, 1, 0]]).tolist()
    [0.5, 0.75, 0.0]
    """
    # Classes are added in one order for every label, so rounding cannot lift a child above its parent.
    return np.asarray(confidences, dtype=np.float64) @ label_matrix(classes)


def _with_leftovers(sets: Any, classes: Any, pieces: Any) -> tuple[Any, Any]:
    """Add a class for each label that the pieces leave over, unless that single label is a class already."""
    left = label_matrix(sets > pieces @ classes)
    singles = label_matrix(classes.multiply(classes.sum(axis=1) == 1))
    new = np.setdiff1d(left.indices, singles.indices)
    new_classes = sparse.identity(sets.shape[1], dtype=bool, format="csr")[new]
    return sparse.vstack([classes, new_classes]), sparse.hstack([pieces + left @ singles.T, left[:, new]])


def _split(rare: Any, classes: Any) -> sparse.csr_matrix:
    sizes = np.diff(classes.indptr)
    preferred = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    ranked = classes[preferred]
    # A class is looked up under its rarest label, so a labelset meets few classes that it cannot hold.
    by_rarity = np.argsort(rare.getnnz(axis=0), kind="stable")
    rarest = by_rarity[np.minimum.reduceat(np.argsort(by_rarity)[ranked.indices], ranked.indptr[:-1])]
    under = np.argsort(rarest, kind="stable")
    under_start = np.searchsorted(rarest[under], np.arange(rare.shape[1] + 1))
    arrays = (rare.indptr, rare.indices, ranked.indptr, ranked.indices, under_start, under)
    start, taken = _take_pieces(*(array.astype(np.int64) for array in arrays))
    return sparse.csr_matrix((np.ones(len(taken), bool), preferred[taken], start), (rare.shape[0], len(sizes)))


@kernel
def _take_pieces(
    start: NDArray, columns: NDArray, class_start: NDArray, class_columns: NDArray, under_start: NDArray, under: NDArray
) -> tuple[NDArray, NDArray]:
    """From each labelset, repeatedly take the first class that fits in what is left of it."""
    # A label is left in the current row if it is marked with that row's number.
    marks = np.full(len(under_start), -1)
    taken_start = np.zeros_like(start)
    taken = np.empty_like(columns)
    end = 0
    for row in range(len(start) - 1):
        labels = columns[start[row] : start[row + 1]]
        for label in labels:
            marks[label] = row
        while True:
            best = len(under)
            for label in labels:
                if marks[label] != row:
                    continue
                # A label's classes are in order, so only the first that fits can be the best.
                for candidate in under[under_start[label] : under_start[label + 1]]:
                    if candidate > best:
                        break
                    if _all_marked(class_columns[class_start[candidate] : class_start[candidate + 1]], marks, row):
                        best = candidate
            if best == len(under):
                break
            taken[end] = best
            end += 1
            for label in class_columns[class_start[best] : class_start[best + 1]]:
                marks[label] = -1
        taken_start[row + 1] = end
    return taken_start, taken[:end]


@inner
def _all_marked(labels: NDArray, marks: NDArray, row: int) -> bool:
    for label in labels:  # noqa: SIM110 (Numba compiles no generator here)
        if marks[label] != row:
            return False
    return True

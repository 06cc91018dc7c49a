"""Ridge regression that chooses its own penalty."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.utils.extmath import safe_sparse_dot

from hmlc_core.chunks import row_chunks
from hmlc_core.models.descent import Descent
from hmlc_core.models.scaling import is_mostly_zero
from hmlc_core.models.validation import Folds, sample_rows
from hmlc_core.progress import Progress, silent

__all__ = ["leave_one_out_ridge", "ridge_solver"]

PENALTIES = np.geomspace(0.1, 1e6, 15)
LARGEST_DECOMPOSITION = 2000
LARGEST_IF_SPARSE = 500
JUDGING_ROWS = 4000
LARGEST_GROUP = 20


def ridge_solver(
    X: Any, Y: sparse.csr_matrix, Z: NDArray, folds: Folds, progress: Progress = silent
) -> Callable[[NDArray | None, Progress], NDArray]:
    """A function from some rows (None for all) to the weights that predict Z, the coordinates of their labels Y.

    With few rows or few features it is ``leave_one_out_ridge``. Otherwise it is coordinate descent, whose cost is
    linear in the non-zero features, with one penalty for all targets, chosen on held-out rows.
    """
    used = np.flatnonzero(X.getnnz(axis=0) if sparse.issparse(X) else X.any(axis=0))
    narrow = X[:, used] if 0 < len(used) < X.shape[1] else X
    if min(narrow.shape) > (LARGEST_IF_SPARSE if is_mostly_zero(narrow) else LARGEST_DECOMPOSITION):
        descent = Descent(X, hinge=False, seed=folds.seed)
        penalty = descent.best_penalty(Y, folds, progress)
        return lambda rows, report: descent.fit(Z, penalty, rows, report)

    def solve(rows: NDArray | None, report: Progress) -> NDArray:
        report(0, "Fitting ridge regression")
        some = slice(None) if rows is None else rows
        weights = np.zeros((X.shape[1] + 1, Z.shape[1]))
        if len(used):
            weights[np.append(used, -1)] = leave_one_out_ridge(narrow[some], Z[some], folds.groups[some])
        return weights

    return solve


def leave_one_out_ridge(X: Any, Z: NDArray, groups: NDArray | None = None) -> NDArray[np.float64]:
    """Weights of shape (n_features + 1, n_targets), the intercept last, each target under its own best penalty.

    One eigendecomposition, over the rows or the features, whichever are fewer, serves every penalty and target. This is
    scikit-learn's ``RidgeCV``, but over twice as fast, and it leaves copies of a row out together.
    """
    centred = _Centred(X)
    n_rows = X.shape[0]
    wide = X.shape[1] > n_rows
    values, vectors = centred.spectrum(of_rows=wide)
    judges = _left_out_together(np.arange(n_rows) if groups is None else groups)
    if wide:
        basis = judges @ vectors
        targets = vectors.T @ Z
    else:
        vectors /= np.sqrt(values)
        basis = (judges @ X) @ vectors - np.outer(judges.sum(axis=1), centred.mean @ vectors)
        targets = vectors.T @ centred.transposed_times(Z)
    shrinkage = values / (values + PENALTIES[:, None])
    unexplained = np.maximum(1 - judges.getnnz(axis=1) / n_rows - shrinkage @ (basis**2).T, 1e-12)
    judged = judges @ (Z - Z.mean(axis=0))
    errors = [
        slack**-2 @ (judged - basis @ (targets * shrink[:, None])) ** 2
        for shrink, slack in zip(shrinkage, unexplained, strict=True)
    ]
    targets /= values[:, None] + PENALTIES[np.argmin(errors, axis=0)]
    weights = centred.transposed_times(vectors @ targets) if wide else vectors @ (targets * values[:, None])
    return np.vstack([weights, Z.mean(axis=0) - centred.mean @ weights])


def _left_out_together(groups: NDArray) -> sparse.csr_matrix:
    """A unit vector over the rows of each group, or of a sample of them. The rows of a large group stand alone."""
    rows = np.arange(len(groups))
    small = np.bincount(groups)[groups] <= LARGEST_GROUP
    _, numbers, sizes = np.unique(np.where(small, groups, -1 - rows), return_inverse=True, return_counts=True)
    return sparse.csr_matrix((sizes[numbers] ** -0.5, (numbers, rows)))[sample_rows(len(sizes), JUDGING_ROWS)]


class _Centred:
    """Products with X minus its column means, which is never formed: it would not be sparse."""

    def __init__(self, X: Any) -> None:
        self.X = X
        self.mean = np.asarray(X.mean(axis=0)).ravel()

    def transposed_times(self, targets: NDArray) -> NDArray:
        return self.X.T @ targets - np.outer(self.mean, targets.sum(axis=0))

    def spectrum(self, of_rows: bool) -> tuple[NDArray, NDArray]:
        """The non-zero eigenvalues, and their vectors, of the Gram matrix of the rows or of the features."""
        side = self.X if of_rows else self.X.T
        if sparse.issparse(side) and side.nnz > 0.1 * side.shape[0] * side.shape[1]:
            # This full, dense products are faster.
            blocks = (side[:, block].toarray() for block in row_chunks(side.shape[1], side.shape[0]))
            gram = sum(block @ block.T for block in blocks)
        else:
            gram = safe_sparse_dot(side, side.T, dense_output=True)
        if of_rows:
            overlap = self.X @ self.mean
            gram += self.mean @ self.mean - overlap - overlap[:, None]
        else:
            gram -= self.X.shape[0] * np.outer(self.mean, self.mean)
        values, vectors = linalg.eigh(gram, driver="evd", overwrite_a=True)
        real = values > 1e-11 * max(values[-1], 1)
        return values[real], vectors[:, real]

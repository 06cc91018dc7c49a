"""Ridge regression with one penalty per target, chosen by leave-one-out error."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.utils.extmath import safe_sparse_dot

from hmlc_core.chunks import row_chunks
from hmlc_core.progress import Progress, silent

__all__ = ["LeaveOneOutRidge", "sample_rows"]

PENALTIES = np.geomspace(0.1, 1e6, 15)
LARGEST_DECOMPOSITION = 2000
JUDGING_ROWS = 4000


class LeaveOneOutRidge:
    """Ridge with an intercept, on standardised features, dense or sparse.

    One eigendecomposition, over the rows or the features, whichever are fewer, serves every penalty and target.
    With over 2,000 of both, the penalties come from a sample of rows and the weights from conjugate gradients,
    whose cost is linear in the non-zero features.
    """

    def fit(self, X: Any, Z: NDArray, progress: Progress = silent) -> Self:
        """Learn Z of shape (n_rows, n_targets)."""
        if min(X.shape) <= LARGEST_DECOMPOSITION:
            self.alpha_, self.weights_ = _decomposed(_Centred(X), Z)
        else:
            rows = sample_rows(X.shape[0], LARGEST_DECOMPOSITION)
            self.alpha_, _ = _decomposed(_Centred(X[rows]), Z[rows])
            self.weights_ = _conjugate_gradients(_Centred(X), Z, self.alpha_, progress)
        self.intercept_ = Z.mean(axis=0) - np.asarray(X.mean(axis=0)).ravel() @ self.weights_
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The targets, of shape (n_rows, n_targets)."""
        return X @ self.weights_ + self.intercept_


def sample_rows(n_rows: int, most: int) -> NDArray[np.intp]:
    """All rows, or a seeded sample if there are more than ``most``; sorted."""
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:most])


class _Centred:
    """Products with X minus its column means, which is never formed: it would not be sparse."""

    def __init__(self, X: Any) -> None:
        self.X, self.mean = X, np.asarray(X.mean(axis=0)).ravel()

    def times(self, weights: NDArray, rows: NDArray | None = None) -> NDArray:
        product = (self.X if rows is None else self.X[rows]) @ weights
        product -= self.mean @ weights
        return product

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


def _decomposed(X: _Centred, Z: NDArray) -> tuple[NDArray, NDArray]:
    """Each target's best penalty, and the weights under it."""
    n_rows, n_features = X.X.shape
    wide = n_features > n_rows
    values, vectors = X.spectrum(of_rows=wide)
    rows = sample_rows(n_rows, JUDGING_ROWS)
    if wide:
        basis, targets = vectors, vectors.T @ Z
    else:
        vectors /= np.sqrt(values)
        basis, targets = X.times(vectors, rows), vectors.T @ X.transposed_times(Z)
    shrinkage = values / (values + PENALTIES[:, None])
    unexplained = np.maximum(1 - 1 / n_rows - shrinkage @ (basis**2).T, 1e-12)
    judged = Z[rows] - Z.mean(axis=0)
    errors = [
        slack**-2 @ (judged - basis @ (targets * shrink[:, None])) ** 2
        for shrink, slack in zip(shrinkage, unexplained, strict=True)
    ]
    penalties = PENALTIES[np.argmin(errors, axis=0)]
    targets /= values[:, None] + penalties
    return penalties, X.transposed_times(vectors @ targets) if wide else vectors @ (targets * values[:, None])


def _conjugate_gradients(X: _Centred, Z: NDArray, penalties: NDArray, progress: Progress) -> NDArray:
    """Solve the normal equations of many targets at once; each leaves the block when it has converged."""
    weights = np.zeros((X.X.shape[1], Z.shape[1]))
    for first in range(0, Z.shape[1], 32):
        progress(first / Z.shape[1], "Fitting ridge regression")
        active = np.arange(first, min(first + 32, Z.shape[1]))
        residual = X.transposed_times(Z[:, active])
        direction, size = residual.copy(), (residual**2).sum(axis=0)
        goal = 1e-8 * size
        while (going := size > goal).any():
            active, size, goal = active[going], size[going], goal[going]
            residual, direction = residual.compress(going, axis=1), direction.compress(going, axis=1)
            image = X.transposed_times(X.times(direction)) + penalties[active] * direction
            step = size / (direction * image).sum(axis=0)
            weights[:, active] += step * direction
            residual -= step * image
            previous, size = size, (residual**2).sum(axis=0)
            direction = residual + size / previous * direction
    return weights

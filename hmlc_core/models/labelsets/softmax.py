"""Multinomial logistic regression that stays quick with hundreds of classes, and picks its own penalty."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from hmlc_core.models.projection import principal_axes
from hmlc_core.models.scaling import mean_square_length
from hmlc_core.progress import Progress, silent

__all__ = ["SoftmaxRegression"]

STRENGTHS = (0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
UNTESTED_STRENGTH = 30.0
FEWEST_HELD_OUT = 10
MOST_STEPS = 100
TINY = 1e-30
# No logit moves further in one step, as the curvature that set the step holds only nearby.
LONGEST_STEP = 5.0
MOST_CELLS_AT_ONCE = 35_000_000
BATCH_ROWS = 256
MOST_PASSES = 10
RATE = 1.0
MOST_DIRECTIONS = 192
MOST_PRODUCTS = 10**10


class SoftmaxRegression:
    """Minimises the objective of scikit-learn's ``LogisticRegression``, by conjugate gradients in single precision.

    A row that is an example of several classes is not repeated, and each weight's step is scaled by its curvature, so
    that rare classes and rare words converge as soon as common ones. A problem too large to hold a number for every
    row and class is learnt from batches of rows instead, with early stopping in place of the penalty.
    It is many times as fast as scikit-learn's with hundreds of classes: see docs/performance.md.

    Parameters
    ----------
    strength : C times the features' total variance. By default it is raised for as long as that helps on a fifth of
        the rows, held out; each fit starts from the last, so the search costs about one more fit.
    tolerance : stop when a step gains less than this much log-likelihood per example
    """

    def __init__(self, strength: float | None = None, tolerance: float = 2e-3) -> None:
        self.strength = strength
        self.tolerance = tolerance

    def fit(
        self,
        X: Any,
        targets: sparse.csr_matrix,
        progress: Progress = silent,
        *,
        groups: NDArray | None = None,
        labelsets: sparse.csr_matrix | None = None,
    ) -> SoftmaxRegression:
        """Learn from X without NaN, and targets of shape (n_rows, n_classes) that mark each row's classes.

        Rows with the same number in ``groups`` are held out together. Given the classes' ``labelsets``, a large dense
        problem is solved within the directions of X that predict their labels.
        """
        self.mean_ = X.T @ targets.getnnz(axis=1) / targets.nnz
        # A sparse X is centred inside each product instead.
        self.offset_ = (self.mean_ * sparse.issparse(X)).astype(np.float32)
        features = self._features(X)
        held_out = _held_out(targets, groups)
        is_wide = not sparse.issparse(X) and X.shape[1] > 2 * MOST_DIRECTIONS
        if labelsets is not None and is_wide and X.size * targets.shape[1] > MOST_PRODUCTS:
            progress(0, "Finding the directions that predict the labels")
            directions = _label_directions(features[~held_out], targets[~held_out] @ labelsets)
            weights = _in_batches(features @ directions, targets, held_out, progress)
            self.weights_ = np.vstack([directions @ weights[:-1], weights[-1]])
        elif (X.shape[0] + X.shape[1]) * targets.shape[1] > MOST_CELLS_AT_ONCE:
            self.offset_[:] = 0
            self.weights_ = _in_batches(features, targets, held_out, progress)
        else:
            descent = _ConjugateGradients(features, self.offset_, targets)
            self.strength_ = self.strength or self._search(descent, held_out, progress)
            progress(0.7, "Fitting the logistic regression")
            descent.run(self.strength_, np.ones(X.shape[0], dtype=bool), self.tolerance)
            self.weights_ = descent.weights
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's probability, of shape (n_rows, n_classes)."""
        return _softmax(_logits(self._features(X), self.offset_, self.weights_).astype(np.float64))

    def _features(self, X: Any) -> Any:
        return (X if sparse.issparse(X) else X - self.mean_).astype(np.float32)

    def _search(self, descent: _ConjugateGradients, held_out: NDArray[np.bool_], progress: Progress) -> float:
        if held_out.sum() < FEWEST_HELD_OUT:
            return UNTESTED_STRENGTH
        losses: list[float] = []
        for strength in STRENGTHS:
            progress(0.7 * len(losses) / len(STRENGTHS), "Choosing the penalty on held-out training rows")
            descent.run(strength, ~held_out, 5 * self.tolerance)
            losses.append(descent.loss(held_out))
            if losses[-1] > min(losses):
                break
        return STRENGTHS[np.argmin(losses)]


class _ConjugateGradients:
    """The weights (the intercept last) and the logits of all rows, which move together."""

    def __init__(self, X: Any, offset: NDArray, targets: sparse.csr_matrix) -> None:
        self.X = X
        self.offset = offset
        self.targets = targets
        self.transposed = X.T.tocsr() if sparse.issparse(X) else X.T
        self.repeats = targets.getnnz(axis=1).astype(np.float32)
        self.share = (targets.getnnz(axis=0) / targets.nnz).astype(np.float32)
        squares = X.multiply(X) if sparse.issparse(X) else X * X
        self.spread = np.maximum(squares.T @ self.repeats - targets.nnz * offset**2, 0)
        self.weights = np.zeros((X.shape[1] + 1, targets.shape[1]), dtype=np.float32)
        self.weights[-1] = np.log(self.share)
        self.logits = np.tile(self.weights[-1], (X.shape[0], 1))

    def loss(self, rows: NDArray[np.bool_]) -> float:
        """The negative log-likelihood of some rows."""
        return _misfit(_softmax(self.logits[rows]), self.targets[rows].nonzero())

    def run(self, strength: float, used: NDArray[np.bool_], tolerance: float) -> None:
        """Descend on the rows in use."""
        n_examples = self.targets.nnz
        repeats = self.repeats * used
        rows, classes = self.targets.nonzero()
        examples = rows[used[rows]], classes[used[rows]]
        penalty = max(float(self.spread.sum()) / n_examples, 1e-6) / strength
        curvature = np.vstack([penalty + np.outer(self.spread, self.share), self.share * n_examples])

        def evaluate() -> tuple[NDArray, float]:
            confidences = _softmax(self.logits)
            return confidences, _misfit(confidences, examples) + penalty / 2 * _dot(
                self.weights[:-1], self.weights[:-1]
            )

        confidences, objective = evaluate()
        direction = np.zeros_like(curvature)
        last_gradient = np.zeros_like(curvature)
        last_size = np.inf
        for _ in range(MOST_STEPS):
            errors = confidences * repeats[:, None]
            errors[examples] -= 1
            gradient = self._gradient(errors, penalty)
            scaled = gradient / curvature
            if (size := _dot(scaled, gradient)) < 1e-9:
                return
            # Polak and Ribière's direction, begun afresh where it would lead uphill.
            momentum = max(0, (size - _dot(scaled, last_gradient)) / last_size)
            direction *= momentum if momentum * _dot(gradient, direction) < size / 2 else 0
            direction -= scaled
            last_gradient = gradient
            last_size = size
            # Newton's step along it, halved for as long as it makes things worse.
            change = _logits(self.X, self.offset, direction)
            confidences *= change
            variance = np.maximum(np.vecdot(confidences, change) - confidences.sum(axis=1) ** 2, 0)
            bend = _dot(variance, repeats) + penalty * _dot(direction[:-1], direction[:-1]) + TINY
            slope = _dot(gradient, direction)
            before = objective
            length = min(-slope / bend, LONGEST_STEP / max(float(change.max()), -float(change.min()), TINY))
            for share in (1, -1 / 2, -1 / 4, -1 / 8, -1 / 16, -1 / 16):
                self.weights += share * length * direction
                self.logits += share * length * change
                confidences, objective = evaluate()
                if objective < before:
                    break
            else:
                return
            if slope**2 / bend < tolerance * n_examples:
                return

    def _gradient(self, errors: NDArray, penalty: float) -> NDArray:
        gradient = penalty * self.weights
        gradient[-1] = errors.sum(axis=0)
        gradient[:-1] += self.transposed @ errors
        gradient[:-1] -= np.outer(self.offset, gradient[-1])
        return gradient


def _label_directions(X: NDArray, Y: sparse.csr_matrix) -> NDArray[np.float32]:
    """Orthonormal columns that span ridge regression's weights for the labels' leading components."""
    labels = Y.astype(float)
    gram = X.T @ X
    gram[np.diag_indices_from(gram)] += np.trace(gram) / len(gram) + 1e-6
    covariances = ((labels.T @ X).T @ principal_axes(labels, MOST_DIRECTIONS)[1]).astype(np.float32)
    return np.linalg.qr(linalg.solve(gram, covariances, assume_a="pos")).Q


def _in_batches(X: Any, targets: sparse.csr_matrix, held_out: NDArray[np.bool_], progress: Progress) -> NDArray:
    """AdaGrad, touching only the features that a batch holds, until a pass gains under 1% on held-out rows."""
    is_sparse = sparse.issparse(X)
    ones = np.ones((X.shape[0], 1), np.float32)
    X = sparse.hstack([X, ones], format="csr") if is_sparse else np.hstack([X, ones])
    weights = np.zeros((X.shape[1], targets.shape[1]), dtype=np.float32)
    weights[-1] = np.log(targets.getnnz(axis=0) / targets.nnz)
    # Longer rows take shorter steps, so that the logits move alike.
    rate = RATE / mean_square_length(X) ** 0.5
    squares = np.full_like(weights, 0.1)
    watched = np.flatnonzero(held_out)[: max(BATCH_ROWS, min(X.shape[0] // 20, 4 * BATCH_ROWS))]
    used = np.setdiff1d(np.arange(X.shape[0]), watched)
    random = np.random.default_rng(0)
    last_loss = np.inf
    for done in range(MOST_PASSES):
        batches = np.array_split(random.permutation(used), len(used) // BATCH_ROWS + 1)
        for number, rows in enumerate(batches):
            progress((done + number / len(batches)) / MOST_PASSES, f"Fitting the logistic regression, pass {done + 1}")
            batch = X[rows]
            marks = targets[rows]
            errors = _softmax(batch @ weights) * marks.getnnz(axis=1).astype(np.float32)[:, None]
            errors[marks.nonzero()] -= 1
            held = np.unique(batch.indices) if is_sparse else slice(None)
            gradient = batch[:, held].T @ errors
            squares[held] = summed = squares[held] + gradient**2
            weights[held] -= np.float32(rate) * gradient / np.sqrt(summed)
        loss = _misfit(_softmax(X[watched] @ weights), targets[watched].nonzero())
        if loss > 0.99 * last_loss:
            break
        last_loss = loss
    return weights


def _misfit(confidences: NDArray, examples: tuple[NDArray, NDArray]) -> float:
    return -float(np.log(confidences[examples] + TINY).sum(dtype=float))


def _dot(first: NDArray, second: NDArray) -> float:
    return float(np.vdot(first, second))


def _held_out(targets: sparse.csr_matrix, groups: NDArray | None) -> NDArray[np.bool_]:
    """A seeded fifth of the groups of rows, sparing the first example of each class."""
    groups = np.arange(targets.shape[0]) if groups is None else groups
    held_out = np.random.default_rng(0).random(groups.max() + 1) < 0.2
    by_class = targets.tocsc()
    held_out[groups[by_class.indices[by_class.indptr[:-1]]]] = False
    return held_out[groups]


def _logits(X: Any, offset: NDArray, weights: NDArray) -> NDArray:
    logits = X @ weights[:-1]
    logits += weights[-1] - offset @ weights[:-1]
    return logits


def _softmax(logits: NDArray) -> NDArray:
    result = logits - logits.max(axis=1, keepdims=True)
    np.exp(result, out=result)
    result /= result.sum(axis=1, keepdims=True)
    return result

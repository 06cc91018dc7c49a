"""A network with one hidden layer for sparse rows. A step touches only the words that its rows hold."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logit

from hmlc_core.compiled import kernel
from hmlc_core.models.hierarchical.strong.training import AdamW, RandomPool, sigmoid
from hmlc_core.models.scaling import mean_square_length
from hmlc_core.progress import Progress

__all__ = ["WordNetwork"]

HIDDEN = 256
BATCH = 128
EPOCHS = 12
FEWEST_STEPS = 150
MOST_STEPS = 3000
DROPOUT = 0.5
WORD_DROPOUT = 0.2
LEARNING_RATE = 0.005
WORD_RATE = 0.12
WEIGHT_DECAY = 0.1


class WordNetwork:
    """Each word has a vector, learnt by AdaGrad. Their rectified sum gives each label's logit, learnt by AdamW."""

    def __init__(self, X: sparse.csr_matrix, Y: sparse.csr_matrix, seed: int, progress: Progress) -> None:
        rng = np.random.default_rng(seed)
        self.vectors = 0.1 * rng.standard_normal((X.shape[1], HIDDEN), np.float32)
        self.vectors[X.getnnz(axis=0) == 0] = 0
        self.offsets = np.zeros(HIDDEN, np.float32)
        # The network starts as the label frequencies.
        self.weights = np.zeros((HIDDEN, Y.shape[1]), np.float32)
        self.biases = logit((Y.getnnz(axis=0) / Y.shape[0]).clip(1e-4, 1 - 1e-4)).astype(np.float32)
        unit = mean_square_length(X) ** 0.5
        self._train((X / unit).astype(np.float32), Y, rng, progress)
        self.vectors /= unit

    def logits(self, X: sparse.csr_matrix) -> NDArray[np.float32]:
        """Each label's log odds, of shape (n_rows, n_labels)."""
        return self._hidden(X.astype(np.float32)) @ self.weights + self.biases

    def _hidden(self, X: sparse.csr_matrix) -> NDArray[np.float32]:
        return np.maximum(X @ self.vectors + self.offsets, 0)

    def _train(self, X: sparse.csr_matrix, Y: sparse.csr_matrix, rng: np.random.Generator, progress: Progress) -> None:
        per_epoch = -(-X.shape[0] // BATCH)
        n_steps = min(max(EPOCHS * per_epoch, FEWEST_STEPS), MOST_STEPS)
        optimiser = AdamW([self.weights, self.biases, self.offsets], LEARNING_RATE, WEIGHT_DECAY, n_steps)
        dropout = RandomPool((rng.random(4 * BATCH * HIDDEN) >= DROPOUT) / (1 - DROPOUT), rng)
        squares = np.full(X.shape[1], 1e-3, np.float32)
        for step in range(n_steps):
            if step % 50 == 0:
                progress(step / n_steps, "Training the network")
            if step % per_epoch == 0:
                order = rng.permutation(X.shape[0])
                shuffled = X[order]
                truth = Y[order]
                shuffled.data *= (rng.random(shuffled.nnz, np.float32) >= WORD_DROPOUT) / np.float32(1 - WORD_DROPOUT)
                shuffled.eliminate_zeros()
            rows = slice(step % per_epoch * BATCH, (step % per_epoch + 1) * BATCH)
            batch = shuffled[rows]
            hidden = self._hidden(batch)
            hidden *= dropout.like(hidden)
            errors = sigmoid(hidden @ self.weights + self.biases)
            errors -= truth[rows].toarray()
            hidden_errors = errors @ self.weights.T
            hidden_errors *= (hidden > 0) / np.float32(1 - DROPOUT)
            rate = np.float32(WORD_RATE * optimiser.slowing(step))
            _adagrad(self.vectors, squares, batch.indptr, batch.indices, batch.data, hidden_errors, rate)
            optimiser.step(step, [hidden.T @ errors, errors.sum(axis=0), hidden_errors.sum(axis=0)])


@partial(kernel, fastmath=True, error_model="numpy")
def _adagrad(
    vectors: NDArray, squares: NDArray, start: NDArray, words: NDArray, values: NDArray, errors: NDArray, rate: Any
) -> None:
    for row in range(len(errors)):
        error = errors[row]
        mean_square = (error * error).mean()
        for entry in range(start[row], start[row + 1]):
            word = words[entry]
            value = values[entry]
            squares[word] += value * value * mean_square
            vector = vectors[word]
            stride = rate * value / np.sqrt(squares[word])
            for unit in range(len(vector)):
                vector[unit] -= stride * error[unit]

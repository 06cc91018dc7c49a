"""Small neural networks with a sigmoid for each label. They need dropout and input noise, which scikit-learn's lack.

A network is a list of layers. Each is a matrix of weights whose last row is the intercept, and all but the last are
rectified. So a linear model is a network of one layer.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import logit

from hmlc_core.compiled import kernel
from hmlc_core.models.descent import linear_scores
from hmlc_core.models.scaling import column_sums, mean_square_length
from hmlc_core.progress import Progress

HIDDEN = (256, 256)
BATCH = 128
DROPOUT = 0.5
LEARNING_RATE = 0.005
WEIGHT_DECAY = 0.3
FEWEST_STEPS = 200
MOST_STEPS = 3000
FEW_ROWS = 2500

WORD_UNITS = 256
WORD_EPOCHS = 12
WORD_FEWEST_STEPS = 150
WORD_DROPOUT = 0.2
WORD_RATE = 0.12
WORD_WEIGHT_DECAY = 0.1


class Augmentation(NamedTuple):
    """How the training rows are disturbed: Gaussian noise, inputs dropped, and pairs of rows mixed (mixup's α)."""

    noise: float
    input_dropout: float
    mixup: float
    epochs: int


AUGMENTATIONS = (
    Augmentation(noise=0.4, input_dropout=0.3, mixup=0, epochs=60),
    Augmentation(noise=0.5, input_dropout=0.1, mixup=0.5, epochs=50),
    Augmentation(noise=0.6, input_dropout=0.4, mixup=0.1, epochs=70),
)


class Network:
    """Two hidden layers for measurements, trained on the cross-entropy with AdamW."""

    def __init__(
        self, inputs: NDArray, Y: NDArray, noise: NDArray, augmentation: Augmentation, seed: int, progress: Progress
    ) -> None:
        rng = np.random.default_rng(seed)
        # Labels with the same rows share one output, so that rounding cannot lift a child above its equal parent.
        digests = rng.integers(2**40, size=len(Y)) @ Y
        _, distinct, self.outputs = np.unique(digests, return_index=True, return_inverse=True)
        Y = Y.take(distinct, axis=1)
        sizes = pairwise([inputs.shape[1], *HIDDEN, Y.shape[1]])
        self.layers = [_random_layer(size, 0.7 / size[0] ** 0.5, rng) for size in sizes]
        _start_at_frequencies(self.layers[-1], Y)

        # Many rows are their own guard against overfitting.
        caution = min(1, (FEW_ROWS / len(inputs)) ** 0.5)
        noise = noise * (caution * augmentation.noise)
        pool_size = 2 * BATCH * max(inputs.shape[1], *HIDDEN)
        gaussian = _RandomPool(rng.standard_normal(pool_size), rng)
        dropout = _dropout(caution * DROPOUT, pool_size, rng)
        input_dropout = _dropout(caution * augmentation.input_dropout, pool_size, rng)
        optimiser = _AdamW([part for layer in self.layers for part in (layer[:-1], layer[-1])], WEIGHT_DECAY)
        n_batches = math.ceil(len(inputs) / BATCH)
        for step in optimiser.steps(max(augmentation.epochs * n_batches, FEWEST_STEPS), progress):
            number = step % n_batches
            if number == 0:
                batches = np.array_split(rng.permutation(len(inputs)), n_batches)
            rows = inputs[batches[number]]
            truth = Y[batches[number]].astype(np.float32)
            if augmentation.mixup:
                share = rng.beta(augmentation.mixup, augmentation.mixup, (len(rows), 1)).astype(np.float32)
                rows = rows + share * (rows[::-1] - rows)
                truth = truth + share * (truth[::-1] - truth)
            rows *= input_dropout.like(rows)
            rows += gaussian.like(rows) * noise
            gradients = []
            for values, errors in _backward(rows, truth, self.layers, dropout):
                gradients += [values.T @ errors, errors.sum(axis=0)]
            optimiser.follow(step, gradients)

    def predict(self, inputs: NDArray) -> NDArray[np.float32]:
        """Each label's probability."""
        return _sigmoid(forward(inputs, self.layers)[-1])[:, self.outputs]


def word_network(X: sparse.csr_matrix, Y: sparse.csr_matrix, seed: int, progress: Progress) -> list[NDArray]:
    """One hidden layer for sparse rows. AdaGrad moves the weights of the words in a batch, and AdamW all others."""
    rng = np.random.default_rng(seed)
    first = _random_layer((X.shape[1], WORD_UNITS), 0.1, rng)
    vectors = first[:-1]
    vectors[X.getnnz(axis=0) == 0] = 0
    last = np.empty((WORD_UNITS + 1, Y.shape[1]), np.float32)
    _start_at_frequencies(last, Y)
    unit = mean_square_length(X) ** 0.5
    X = (X / unit).astype(np.float32)

    dropout = _dropout(DROPOUT, 4 * BATCH * WORD_UNITS, rng)
    optimiser = _AdamW([last[:-1], last[-1], first[-1]], WORD_WEIGHT_DECAY)
    squares = np.full(X.shape[1], 1e-3, np.float32)
    n_batches = math.ceil(X.shape[0] / BATCH)
    for step in optimiser.steps(max(WORD_EPOCHS * n_batches, WORD_FEWEST_STEPS), progress):
        start = step % n_batches * BATCH
        if start == 0:
            order = rng.permutation(X.shape[0])
            shuffled = X[order]
            truth = Y[order]
            shuffled.data *= (rng.random(shuffled.nnz, np.float32) >= WORD_DROPOUT) / np.float32(1 - WORD_DROPOUT)
            shuffled.eliminate_zeros()
        rows = slice(start, start + BATCH)
        at_first, at_last = _backward(shuffled[rows], truth[rows].toarray(), [first, last], dropout)
        batch, hidden_errors = at_first
        hidden, errors = at_last
        rate = np.float32(WORD_RATE * optimiser.pace)
        _adagrad(vectors, squares, batch.indptr, batch.indices, batch.data, hidden_errors, rate)
        optimiser.follow(step, [hidden.T @ errors, errors.sum(axis=0), hidden_errors.sum(axis=0)])
    vectors /= unit
    return [first, last]


def forward(X: Any, layers: list[NDArray], dropout: Any = None) -> list[Any]:
    """What goes into each layer, and then what comes out of the last."""
    values = [X]
    for layer in layers[:-1]:
        hidden = np.maximum(linear_scores(values[-1], layer), 0)
        values.append(hidden * dropout.like(hidden) if dropout else hidden)
    return [*values, linear_scores(values[-1], layers[-1])]


def _backward(X: Any, Y: NDArray, layers: list[NDArray], dropout: Any) -> Any:
    """For each layer: what went in, and the summed cross-entropy's gradient for what came out."""
    *values, logits = forward(X, layers, dropout)
    errors = [_sigmoid(logits) - Y]
    for number in reversed(range(1, len(layers))):
        error = errors[0] @ layers[number][:-1].T
        error *= values[number] > 0
        # Dropout multiplied the units that it kept by its largest value.
        errors.insert(0, error * dropout.largest)
    return zip(values, errors, strict=True)


def _random_layer(size: tuple[int, int], deviation: float, rng: np.random.Generator) -> NDArray:
    return np.insert(deviation * rng.standard_normal(size, np.float32), size[0], 0, axis=0)


def _start_at_frequencies(layer: NDArray, Y: Any) -> None:
    layer[:-1] = 0
    layer[-1] = logit(np.clip(column_sums(Y) / Y.shape[0], 1e-4, 1 - 1e-4))


def _sigmoid(logits: NDArray) -> NDArray:
    """SciPy's ``expit``, through a function that NumPy vectorises."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


class _RandomPool:
    """Random numbers drawn once and handed out from random offsets: drawing afresh would double the training time."""

    def __init__(self, values: NDArray, rng: np.random.Generator) -> None:
        self.values = values.astype(np.float32)
        self.rng = rng
        self.largest = self.values.max()

    def like(self, array: NDArray) -> NDArray[np.float32]:
        """As many of the numbers as the array has, in its shape."""
        first = self.rng.integers(len(self.values) - array.size)
        return self.values[first : first + array.size].reshape(array.shape)


def _dropout(rate: float, size: int, rng: np.random.Generator) -> _RandomPool:
    return _RandomPool((rng.random(size) >= rate) / (1 - rate), rng)


class _AdamW:
    """Changes the parameters in place. Only matrices decay."""

    def __init__(self, parameters: list[NDArray], decay: float) -> None:
        self.parameters = parameters
        self.decay = decay
        self.moments = [np.zeros((2, parameter.size), np.float32) for parameter in parameters]

    def steps(self, wanted: int, progress: Progress) -> Iterator[int]:
        """Count the steps. ``pace``, the share of the full rate, falls to 0 over their second half."""
        n_steps = min(wanted, MOST_STEPS)
        for step in range(n_steps):
            if step % 50 == 0:
                progress(step / n_steps, "Training a network")
            self.pace = min(1, 2 * (1 - step / n_steps))
            yield step

    def follow(self, step: int, gradients: list[NDArray]) -> None:
        """Move each parameter against its gradient."""
        rate = LEARNING_RATE * self.pace
        stride = np.float32(rate * (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1)))
        for parameter, gradient, (mean, square) in zip(self.parameters, gradients, self.moments, strict=True):
            keep = np.float32(1 - rate * self.decay if parameter.ndim == 2 else 1)
            _adam(parameter.ravel(), gradient.ravel(), mean, square, stride, keep)


@partial(kernel, fastmath=True, error_model="numpy")
def _adam(parameter: NDArray, gradient: NDArray, mean: NDArray, square: NDArray, stride: Any, keep: Any) -> None:
    for i in range(len(parameter)):
        # The tiny terms keep the moments of unused weights from becoming denormal, which is slow.
        mean[i] = np.float32(0.9) * mean[i] + np.float32(0.1) * gradient[i] + np.float32(1e-20)
        square[i] = np.float32(0.99) * square[i] + np.float32(0.01) * gradient[i] * gradient[i] + np.float32(1e-20)
        parameter[i] = keep * parameter[i] - stride * mean[i] / (np.sqrt(square[i]) + np.float32(1e-3))


@partial(kernel, fastmath=True, error_model="numpy")
def _adagrad(
    vectors: NDArray, squares: NDArray, start: NDArray, words: NDArray, values: NDArray, errors: NDArray, rate: Any
) -> None:
    for row, error in enumerate(errors):
        mean_square = (error * error).mean()
        for entry in range(start[row], start[row + 1]):
            word = words[entry]
            value = values[entry]
            squares[word] += value * value * mean_square
            vector = vectors[word]
            stride = rate * value / np.sqrt(squares[word])
            for unit in range(len(vector)):
                vector[unit] -= stride * error[unit]

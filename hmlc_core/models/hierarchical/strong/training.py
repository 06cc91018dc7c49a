"""What both networks train with."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import kernel

__all__ = ["AdamW", "RandomPool", "sigmoid"]


class AdamW:
    """Changes the parameters in place. The rate falls to 0 over the second half of the steps; only matrices decay."""

    def __init__(self, parameters: list[NDArray], rate: float, decay: float, n_steps: int) -> None:
        self.parameters = parameters
        self.rate = rate
        self.decay = decay
        self.n_steps = n_steps
        self.moments = [np.zeros((2, parameter.size), np.float32) for parameter in parameters]

    def slowing(self, step: int) -> float:
        """The share of the full rate at a step."""
        return min(1, 2 * (1 - step / self.n_steps))

    def step(self, step: int, gradients: list[NDArray]) -> None:
        """Follow a gradient for each parameter."""
        rate = self.rate * self.slowing(step)
        stride = np.float32(rate * (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1)))
        for parameter, gradient, (mean, square) in zip(self.parameters, gradients, self.moments, strict=True):
            keep = np.float32(1 - rate * self.decay if parameter.ndim == 2 else 1)
            _adam(parameter.ravel(), gradient.ravel(), mean, square, stride, keep)


class RandomPool:
    """Random numbers drawn once and handed out from random offsets: drawing afresh would double the training time."""

    def __init__(self, values: NDArray, rng: np.random.Generator) -> None:
        self.values = values.astype(np.float32)
        self.rng = rng
        self.largest = self.values.max()

    def like(self, array: NDArray) -> NDArray[np.float32]:
        """As many of the numbers as the array has, in its shape."""
        first = self.rng.integers(len(self.values) - array.size)
        return self.values[first : first + array.size].reshape(array.shape)


def sigmoid(logits: NDArray) -> NDArray:
    """SciPy's ``expit``, through a function that NumPy vectorises."""
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


@partial(kernel, fastmath=True, error_model="numpy")
def _adam(parameter: NDArray, gradient: NDArray, mean: NDArray, square: NDArray, stride: Any, keep: Any) -> None:
    for i in range(len(parameter)):
        # The tiny terms keep the moments of unused weights from becoming denormal, which is slow.
        mean[i] = np.float32(0.9) * mean[i] + np.float32(0.1) * gradient[i] + np.float32(1e-20)
        square[i] = np.float32(0.99) * square[i] + np.float32(0.01) * gradient[i] * gradient[i] + np.float32(1e-20)
        parameter[i] = keep * parameter[i] - stride * mean[i] / (np.sqrt(square[i]) + np.float32(1e-3))

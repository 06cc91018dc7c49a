"""A small neural network with a sigmoid per label. It needs dropout and input noise, which scikit-learn's lacks."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from hmlc_core.models.hierarchical.strong.training import AdamW, RandomPool, sigmoid
from hmlc_core.progress import Progress, silent

__all__ = ["AUGMENTATIONS", "Augmentation", "Network"]

HIDDEN = (256, 256)
BATCH = 128
DROPOUT = 0.5
LEARNING_RATE = 0.005
WEIGHT_DECAY = 0.3
FEWEST_STEPS = 200
MOST_STEPS = 3000
FEW_ROWS = 2500


@dataclass(frozen=True)
class Augmentation:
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
    """Two rectified layers, trained on the cross-entropy with AdamW."""

    def __init__(
        self,
        inputs: NDArray,
        Y: NDArray,
        noise_scale: NDArray,
        augmentation: Augmentation,
        seed: int = 0,
        progress: Progress = silent,
    ) -> None:
        rng = np.random.default_rng(seed)
        # Labels with the same rows share one output, so that rounding cannot lift a child above its equal parent.
        digests = rng.integers(2**40, size=len(Y)) @ Y
        _, distinct, self.outputs = np.unique(digests, return_index=True, return_inverse=True)
        Y = Y.take(distinct, axis=1)
        sizes = list(pairwise([inputs.shape[1], *HIDDEN, Y.shape[1]]))
        self.weights = [rng.standard_normal(size, np.float32) * (0.7 / size[0] ** 0.5) for size in sizes]
        self.biases = [np.zeros(size[1], np.float32) for size in sizes]
        # The network starts as the label frequencies.
        self.weights[-1][:] = 0
        self.biases[-1][:] = logit(Y.mean(axis=0).clip(1e-4, 1 - 1e-4))
        self._train(inputs, Y, noise_scale, augmentation, rng, progress)

    def predict(self, inputs: NDArray) -> NDArray[np.float32]:
        """Each label's probability."""
        return self._forward(inputs)[-1][:, self.outputs]

    def gradients(self, inputs: NDArray, Y: NDArray, dropout: RandomPool | None = None) -> list[NDArray]:
        """The summed cross-entropy's gradient for each of ``weights + biases``."""
        *layers, probabilities = self._forward(inputs, dropout)
        gain = 1 if dropout is None else dropout.largest  # what a unit that is kept is multiplied by
        errors = [probabilities - Y]
        for layer, weights in zip(layers[:0:-1], self.weights[:0:-1], strict=True):
            error = errors[0] @ weights.T
            error *= layer > 0
            errors.insert(0, error * gain)
        return [layer.T @ error for layer, error in zip(layers, errors, strict=True)] + [e.sum(axis=0) for e in errors]

    def _forward(self, inputs: NDArray, dropout: RandomPool | None = None) -> list[NDArray]:
        layers = [inputs]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            layer = np.maximum(layers[-1] @ weights + biases, 0)
            layers.append(layer if dropout is None else layer * dropout.like(layer))
        return [*layers, sigmoid(layers[-1] @ self.weights[-1] + self.biases[-1])]

    def _train(
        self,
        inputs: NDArray,
        Y: NDArray,
        noise: NDArray,
        augmentation: Augmentation,
        rng: np.random.Generator,
        progress: Progress,
    ) -> None:
        # Many rows are their own guard against overfitting.
        caution = min(1, (FEW_ROWS / len(inputs)) ** 0.5)
        noise = noise * (caution * augmentation.noise)
        size = 2 * BATCH * max(inputs.shape[1], *HIDDEN)
        gaussian = RandomPool(rng.standard_normal(size), rng)
        rates = caution * DROPOUT, caution * augmentation.input_dropout
        dropout, input_dropout = (RandomPool((rng.random(size) >= rate) / (1 - rate), rng) for rate in rates)
        per_epoch = -(-len(inputs) // BATCH)
        n_steps = min(max(augmentation.epochs * per_epoch, FEWEST_STEPS), MOST_STEPS)
        optimiser = AdamW(self.weights + self.biases, LEARNING_RATE, WEIGHT_DECAY, n_steps)
        for step in range(n_steps):
            if step % 50 == 0:
                progress(step / n_steps, "Training the networks")
            if step % per_epoch == 0:
                batches = np.array_split(rng.permutation(len(inputs)), per_epoch)
            rows = inputs[batches[step % per_epoch]]
            truth = Y[batches[step % per_epoch]].astype(np.float32)
            if augmentation.mixup:
                share = rng.beta(augmentation.mixup, augmentation.mixup, (len(rows), 1)).astype(np.float32)
                rows = rows + share * (rows[::-1] - rows)
                truth = truth + share * (truth[::-1] - truth)
            rows *= input_dropout.like(rows)
            rows += gaussian.like(rows) * noise
            optimiser.step(step, self.gradients(rows, truth, dropout))

"""Turning the margins of one or more models into each label's probability."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.special import expit, log_expit

__all__ = ["Calibration"]

BEND = -0.5  # an SVM's margin says more for each step below this than above
MOST_NEGATIVES = 30_000
TRUST_IN_USUAL = 1.0


class Calibration:
    """One logistic regression for all labels (Platt's scaling), on margins that may bend once.

    No slope is negative, so that a higher margin never gives a lower probability, and a few held-out rows move the
    slopes only a little from their usual values. scikit-learn's calibration can do neither.
    """

    def __init__(self, n_margins: int) -> None:
        self.slopes = np.tile([5.0, 3.0], n_margins) / n_margins
        self.intercept = -1.5

    def fit(self, margins: Sequence[NDArray], Y: sparse.csr_matrix) -> None:
        """Learn from each model's margins on held-out rows, all shaped like Y."""
        truth = Y.toarray().ravel()
        first = margins[0].ravel()
        # Nearly all pairs are plain negatives, so a weighted sample stands for them.
        doubt = expit(5 * first)
        chance = np.where(truth, 1, np.clip(doubt * (MOST_NEGATIVES / doubt.sum()), 0.005, 1))
        pairs = np.flatnonzero(np.random.default_rng(0).random(len(truth), np.float32) < chance)
        design = np.column_stack([*_pieces([each.ravel()[pairs] for each in margins]), np.ones(len(pairs))])
        design *= np.where(truth[pairs], 1, -1)[:, None]
        weights = 1 / chance[pairs]
        usual = np.append(self.slopes, self.intercept)

        def loss(coefficients: NDArray) -> tuple[float, NDArray]:
            logits = design @ coefficients
            drift = coefficients - usual
            value = TRUST_IN_USUAL / 2 * drift @ drift - weights @ log_expit(logits)
            return value, TRUST_IN_USUAL * drift - (weights * expit(-logits)) @ design

        bounds = [(0.01, None)] * len(self.slopes) + [(None, None)]
        found = optimize.minimize(loss, usual, jac=True, bounds=bounds, options={"ftol": 1e-6}).x
        self.slopes = found[:-1]
        self.intercept = float(found[-1])

    def __call__(self, margins: Sequence[NDArray]) -> NDArray[np.float64]:
        logits = np.full(margins[0].shape, self.intercept)
        for slope, piece in zip(self.slopes.tolist(), _pieces(margins), strict=True):
            logits += slope * piece
        return expit(logits, out=logits)


def _pieces(margins: Sequence[NDArray]) -> list[NDArray]:
    return [side(each - BEND, 0) for each in margins for side in (np.minimum, np.maximum)]

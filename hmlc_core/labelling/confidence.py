"""The chance that a model's answer is wholly right, and how many answers reach a given share of right ones."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

USUAL_COEFFICIENTS = (-1.0, 1.0)  # the intercept and the slope that a few rows move only a little
STANDARD_ERRORS = 2.5  # more than chance alone needs, because the curve's shape is only roughly right
FEWEST_ROWS = 20


class Calibration:
    """A logistic regression, on held-out rows, of whether an answer is right on the model's certainty.

    Rows that were chosen for being hard are uncertain, so their share of right answers says little about the others.
    The curve does carry over, and errs low. scikit-learn's regression gives no covariance, which ``sure`` needs.
    """

    def __init__(self, certainties: NDArray, is_right: NDArray) -> None:
        self.coefficients = np.zeros(2)
        design = np.vander(certainties, 2, increasing=True)
        for _ in range(20):  # Newton's method
            chances = self.confidence(certainties)
            self.covariance = np.linalg.inv(design.T * chances * (1 - chances) @ design + np.eye(2))
            gradient = (is_right - chances) @ design + USUAL_COEFFICIENTS - self.coefficients
            self.coefficients += self.covariance @ gradient
        self.held_out_certainties = certainties

    def confidence(self, certainties: NDArray) -> NDArray[np.float64]:
        """The chance that the answer is right, for each certainty."""
        intercept, slope = self.coefficients
        return expit(intercept + slope * certainties)

    def sure(self, certainties: NDArray, precision: float) -> NDArray[np.bool_]:
        """Mark the most rows, the most certain first, whose share of right answers very likely reaches ``precision``.

        The number that is right varies by chance, and with the error of the curve (by the delta method).
        """
        cuts = np.sort(certainties)[::-1]
        chances = self.confidence(cuts)
        gradients = np.cumsum(np.vander(cuts, 2, increasing=True).T * chances * (1 - chances), axis=1)
        variances = gradients[0] + (self.covariance @ gradients * gradients).sum(axis=0)
        holds = np.cumsum(chances - precision) >= STANDARD_ERRORS * np.sqrt(variances)
        # Rows with the same certainty go together, and the curve is not trusted where few held-out rows bear it out.
        holds &= np.diff(cuts, append=-np.inf) < 0
        holds &= cuts <= np.sort(self.held_out_certainties)[-FEWEST_ROWS]
        return certainties >= cuts[holds].min(initial=np.inf)

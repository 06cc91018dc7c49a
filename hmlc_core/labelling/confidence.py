"""The chance that a model's answer is wholly right, and how many answers reach a given share of right ones."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

USUAL_COEFFICIENTS = (-1.0, 0.5)  # the intercept and the slope that a few rows move only a little
STANDARD_ERRORS = 1.645  # By chance alone, a share falls this far below its estimate one time in twenty.
FEWEST_ROWS = 20


class Calibration:
    """A logistic regression, on held-out rows, of whether an answer is right on its gap.

    Rows that were chosen for being hard have small gaps, so their share of right answers says little about the others.
    The curve does carry over, and errs low. scikit-learn's regression gives no covariance, which ``sure`` needs.
    """

    def __init__(self, gaps: NDArray, is_right: NDArray) -> None:
        self.coefficients = np.zeros(2)
        design = np.vander(gaps, 2, increasing=True)
        for _ in range(20):  # Newton's method
            chances = self.confidence(gaps)
            self.covariance = np.linalg.inv(design.T * chances * (1 - chances) @ design + np.eye(2))
            gradient = (is_right - chances) @ design + USUAL_COEFFICIENTS - self.coefficients
            self.coefficients += self.covariance @ gradient
        self.held_out_gaps = gaps

    def confidence(self, gaps: NDArray) -> NDArray[np.float64]:
        """The chance that the answer is right, for each gap."""
        intercept, slope = self.coefficients
        return expit(intercept + slope * gaps)

    def sure(self, gaps: NDArray, precision: float) -> NDArray[np.bool_]:
        """Mark the most rows, the widest gaps first, whose share of right answers very likely reaches ``precision``.

        The number that is right varies by chance, and with the error of the curve (by the delta method).
        """
        cuts = np.sort(gaps)[::-1]
        chances = self.confidence(cuts)
        gradients = np.cumsum(np.vander(cuts, 2, increasing=True).T * chances * (1 - chances), axis=1)
        variances = gradients[0] + (self.covariance @ gradients * gradients).sum(axis=0)
        holds = np.cumsum(chances - precision) >= STANDARD_ERRORS * np.sqrt(variances)
        # Rows with the same gap go together, and the curve is not trusted where few held-out rows bear it out.
        holds &= np.diff(cuts, append=-np.inf) < 0
        holds &= cuts <= np.sort(self.held_out_gaps)[-FEWEST_ROWS]
        return gaps >= cuts[holds].min(initial=np.inf)

"""The chance that a model's answer is wholly right, and how many answers reach a given share of right ones."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

# The normal prior of the intercept and the slope. A slope that a few lucky rows made steep would promise too much.
PRIOR_MEAN = (0, 1)
PRIOR_PRECISION = np.diag([0.25, 25])
STANDARD_ERRORS = 2
FEWEST_ROWS = 20
FEWEST_ABOVE_CUT = 10


class Calibration:
    """Judges the answers that have some ``certainties`` by those of held-out rows, with a logistic regression.

    Rows that were chosen for being hard are uncertain, so their share of right answers says little about the others.
    The curve does carry over. scikit-learn's regression takes no such prior, and gives no covariance.
    """

    def __init__(self, certainties: NDArray, held_out: NDArray, is_right: NDArray) -> None:
        self.certainties = certainties
        self.held_out = held_out
        design = np.vander(held_out, 2, increasing=True)
        coefficients = np.zeros(2)
        for _ in range(20):  # Newton's method
            chances = expit(design @ coefficients)
            self.covariance = np.linalg.inv(design.T * chances * (1 - chances) @ design + PRIOR_PRECISION)
            gradient = (is_right - chances) @ design + PRIOR_PRECISION @ (PRIOR_MEAN - coefficients)
            coefficients += self.covariance @ gradient
        self.confidence = expit(coefficients[0] + coefficients[1] * certainties)

    def sure(self, precision: float) -> NDArray[np.bool_]:
        """Mark the most rows, the most certain first, whose share of right answers very likely reaches ``precision``.

        The number that is right varies by chance, and with the error of the curve (by the delta method).
        """
        order = np.argsort(-self.certainties)
        cuts = self.certainties[order]
        chances = self.confidence[order]
        gradients = np.cumsum(np.vander(cuts, 2, increasing=True).T * chances * (1 - chances), axis=1)
        variances = gradients[0] + (self.covariance @ gradients * gradients).sum(axis=0)
        holds = np.cumsum(chances - precision) >= STANDARD_ERRORS * np.sqrt(variances)
        # Equally certain rows go together, and the curve is not trusted where few held-out rows bear it out.
        holds &= np.diff(cuts, append=-np.inf) < 0
        holds &= cuts <= np.sort(self.held_out)[-FEWEST_ABOVE_CUT]
        return self.certainties >= cuts[holds].min(initial=np.inf)

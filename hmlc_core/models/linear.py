"""``regressor="linear"``: a linear SVM for each label, with calibrated scores."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.models.calibration import Calibration
from hmlc_core.models.descent import Descent, linear_scores
from hmlc_core.models.validation import Folds, HeldOutScores
from hmlc_core.progress import Progress, silent, within

__all__ = ["LinearClassifiers"]


class LinearClassifiers:
    """The SVMs share one penalty and one calibration, both from held-out rows. No label is lost to a projection."""

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress = silent) -> HeldOutScores | None:
        """Learn from scaled features, and return the scores that the folds' rows got while they were held out."""
        descent = Descent(X, hinge=True, seed=folds.seed)
        self.calibration = Calibration(1)
        held_out = None
        penalty = descent.best_penalty(Y, folds, within(progress, 0, 0.1))
        if folds.held:
            margins = folds.predict(
                lambda rows, held, report: linear_scores(X[held], descent.fit(Y, penalty, rows, report)),
                within(progress, 0.1, 0.55),
            )
            self.calibration.fit([margins], Y[folds.rows])
            held_out = HeldOutScores(folds.rows, self.calibration([margins]))
        self.weights = descent.fit(Y, penalty, progress=within(progress, 0.55, 1))
        return held_out

    def scores(self, X: Any, m: int | None = None) -> NDArray[np.float64]:
        """Each label's probability, of shape (n_rows, n_labels). There are no components for m to limit."""
        return self.calibration([linear_scores(X, self.weights)])

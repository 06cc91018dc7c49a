"""Scoring labels through their projection: regress each component, then decode (Bi & Kwok, Algorithm 2)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags

from hmlc_core.models.descent import linear_scores
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import ridge_solver
from hmlc_core.models.scaling import dense
from hmlc_core.models.validation import Folds, HeldOutScores
from hmlc_core.progress import Progress, within

__all__ = ["RegressedComponents", "RidgeComponents"]


class RidgeComponents:
    """``regressor="ridge"``."""

    def __init__(self, projection: LabelProjection) -> None:
        self.projection = projection

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress) -> HeldOutScores | None:
        """Learn from scaled features, and return the scores that the folds' rows got while they were held out."""
        solve = ridge_solver(X, Y, self.projection.transform(Y), folds, within(progress, 0, 0.15))
        self.weights = solve(None, within(progress, 0.15, 0.6))
        if not folds.held:
            return None
        Z = folds.predict(lambda rows, held, part: linear_scores(X[held], solve(rows, part)), within(progress, 0.6, 1))
        return HeldOutScores(folds.rows, self.projection.inverse_transform(Z))

    def scores(self, X: Any, m: int | None) -> NDArray[np.float64]:
        """Every label's score from the first m components."""
        return self.projection.inverse_transform(linear_scores(X, self.weights)[:, :m])


class RegressedComponents:
    """A scikit-learn regressor. One that takes a single target is fitted once for each component."""

    def __init__(self, projection: LabelProjection, regressor: Any) -> None:
        self.projection = projection
        self.regressor = clone(regressor)
        if projection.m_ > 1 and not get_tags(regressor).target_tags.multi_output:
            from sklearn.multioutput import MultiOutputRegressor

            self.regressor = MultiOutputRegressor(self.regressor)

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress) -> HeldOutScores | None:
        """As in ``RidgeComponents``. Only the first fold is held out, as a fit may be slow."""
        X = self._accepted(X)
        Z = self.projection.transform(Y)
        Z = Z.ravel() if Z.shape[1] == 1 else Z
        held_out = None
        if folds.held:
            progress(0, "Trying the regressor on held-out training rows")
            held = folds.held[0]
            rows = folds.others(held)
            self.regressor.fit(X[rows], Z[rows])
            held_out = HeldOutScores(held, self.scores(X[held], None))
        progress(0.5, "Fitting the regressor")
        self.regressor = clone(self.regressor).fit(X, Z)
        return held_out

    def scores(self, X: Any, m: int | None) -> NDArray[np.float64]:
        """Every label's score from the first m components."""
        Z = self.regressor.predict(self._accepted(X)).reshape(X.shape[0], self.projection.m_)
        return self.projection.inverse_transform(Z[:, :m])

    def _accepted(self, X: Any) -> Any:
        return X if get_tags(self.regressor).input_tags.sparse else dense(X)

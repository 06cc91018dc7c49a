"""The strong model for words: a focused linear SVM for each label and a network, blended by their calibration."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.models.calibration import Calibration
from hmlc_core.models.descent import Descent, linear_scores
from hmlc_core.models.hierarchical.strong.word_network import WordNetwork
from hmlc_core.models.validation import Folds, HeldOutScores
from hmlc_core.progress import Progress, within

__all__ = ["StrongOnWords"]

FOCUSED_PENALTY = 3  # times the plain SVMs' penalty
LOGITS_PER_MARGIN = 5


class StrongOnWords:
    """A label's SVM leans on the words that a plain SVM found useful. The network learns all labels at once."""

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress) -> HeldOutScores | None:
        """Learn from scaled features, and return the scores that the folds' rows got while they were held out."""
        X = sparse.csr_matrix(X)
        self.calibration = Calibration(2)
        held_out = None
        descent = Descent(X, hinge=True, seed=folds.seed)
        penalty = descent.best_penalty(Y, folds, within(progress, 0, 0.03))

        def fit_members(rows: NDArray, report: Progress) -> None:
            plain = descent.fit(Y, penalty, rows, within(report, 0, 0.15))
            self.focused = descent.fit(Y, FOCUSED_PENALTY * penalty, rows, within(report, 0.15, 0.35), focus=plain)
            self.network = WordNetwork(X[rows], Y[rows], folds.seed, within(report, 0.35, 1))

        def held_out_margins(rows: NDArray, held: NDArray, report: Progress) -> NDArray:
            fit_members(rows, report)
            return np.stack(self.margins(X[held]), axis=1)

        if folds.held:
            margins = list(folds.predict(held_out_margins, within(progress, 0.03, 0.5)).swapaxes(0, 1))
            self.calibration.fit(margins, Y[folds.rows])
            held_out = HeldOutScores(folds.rows, self.calibration(margins))
        fit_members(np.arange(X.shape[0]), within(progress, 0.5, 1))
        return held_out

    def scores(self, X: Any, m: int | None = None) -> NDArray[np.float64]:
        """Each label's probability. There are no components for m to limit."""
        return self.calibration(self.margins(sparse.csr_matrix(X)))

    def margins(self, X: sparse.csr_matrix) -> list[NDArray]:
        """What each member says, on about one scale."""
        return [linear_scores(X, self.focused), self.network.logits(X) / LOGITS_PER_MARGIN]

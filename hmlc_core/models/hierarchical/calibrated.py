"""A calibrated linear SVM for each label: ``regressor="linear"`` and, with a network, "strong" on words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from scipy.sparse.linalg import norm
from scipy.special import expit, log_expit
from sklearn.preprocessing import normalize

from hmlc_core.models.descent import Descent
from hmlc_core.models.hierarchical.strong.network import forward, word_network
from hmlc_core.models.validation import Folds, HeldOutScores
from hmlc_core.progress import Progress, within

FOCUSED_PENALTY = 3  # times the plain SVMs' penalty
LOGITS_PER_MARGIN = 5
BEND = -0.5  # an SVM's margin says more for each step below this than above
MOST_NEGATIVES = 30_000
FEW_TEXTS = 500
PENALTY_FOR_FEW_TEXTS = 0.5


class CalibratedMargins:
    """Each member gives every label a margin, and one logistic regression for all labels turns them into probabilities.

    The plain model has one member, the SVMs. In the strong one they lean on the words that a first fit found useful,
    and a network is the second member. Held-out rows choose the penalty and the calibration.

    The calibration is Platt's, on margins that may bend once. No slope is negative, so that a higher margin never gives
    a lower probability, and a few rows move the slopes only a little from their usual values. scikit-learn's
    calibration can do neither.
    """

    projection = None

    def __init__(self, *, strong: bool) -> None:
        self.strong = strong
        self.penalty = 0.0  # until one is chosen
        # The usual slopes, below and above the bend for each member, and then the intercept.
        self.coefficients = np.array([2.5, 1.5, 2.5, 1.5, -1.5] if strong else [5, 3, -1.5])

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress) -> HeldOutScores | None:
        """Learn from scaled features, and return the scores that the folds' rows got while they were held out."""
        descent = Descent(X, hinge=True, seed=folds.seed)
        n_rows = X.shape[0] - folds.n_examples
        # This is 1 for a few texts, and fades as they grow in number.
        scarcity = FEW_TEXTS / max(n_rows, FEW_TEXTS) if folds.n_examples else 0
        if scarcity == 1:
            self.penalty = PENALTY_FOR_FEW_TEXTS  # To choose one on so few rows only adds noise.
        self.penalty = self.penalty or descent.best_penalty(Y, folds, within(progress, 0, 0.05))
        penalty = self.penalty

        def fit_members(rows: NDArray, report: Progress) -> None:
            plain = descent.fit(Y, penalty, rows, within(report, 0, 0.15) if self.strong else report)
            self.members = [[plain]]
            if self.strong:
                focused = descent.fit(Y, FOCUSED_PENALTY * penalty, rows, within(report, 0.15, 0.35), focus=plain)
                network = word_network(sparse.csr_matrix(X[rows]), Y[rows], folds.seed, within(report, 0.35, 1))
                network[-1] /= LOGITS_PER_MARGIN
                self.members = [[focused], network]
            if scarcity:
                weights = self.members[0][0][:-1]
                # A label with few rows has small weights, and would lose to the common labels even on its own words.
                sizes = np.linalg.norm(weights, axis=0) + 1e-9
                weights *= (sizes.mean() / sizes) ** (scarcity / 2)
                # A row also gains by its cosine with the mean of the label's rows, and with that of its examples.
                for some, share in ((rows, 1), (rows[rows >= n_rows], 0.5)):
                    means = normalize(descent.X[some].T @ Y[some], axis=0)
                    weights += share * scarcity / descent.unit * means.toarray()

        def held_out_margins(rows: NDArray, held: NDArray, report: Progress) -> NDArray:
            fit_members(rows, report)
            return np.stack(self._margins(_as_new(X[held], X[rows]) if scarcity else X[held]), axis=1)

        held_out = None
        if folds.held:
            margins = folds.predict(held_out_margins, within(progress, 0.05, 0.5)).swapaxes(0, 1)
            self._calibrate(margins, Y[folds.rows])
            held_out = HeldOutScores(folds.rows, self._probabilities(margins))
        fit_members(np.arange(X.shape[0]), within(progress, 0.5, 1))
        return held_out

    def scores(self, X: Any, m: int | None) -> NDArray[np.float64]:
        """Each label's probability. There are no components for m to limit."""
        return self._probabilities(self._margins(X))

    def _margins(self, X: Any) -> list[NDArray]:
        return [forward(X, layers)[-1] for layers in self.members]

    def _probabilities(self, margins: Any) -> NDArray[np.float64]:
        *slopes, intercept = self.coefficients.tolist()
        logits = np.full(margins[0].shape, intercept)
        for slope, side in zip(slopes, _sides_of_bend(margins), strict=True):
            logits += slope * side
        return expit(logits, out=logits)

    def _calibrate(self, margins: NDArray, Y: sparse.csr_matrix) -> None:
        """Learn the coefficients from each member's margins on held-out rows, all shaped like Y."""
        truth = Y.toarray().ravel()
        # Nearly all pairs of a row and a label are plain negatives, so a weighted sample stands for them.
        doubt = expit(LOGITS_PER_MARGIN * margins[0].ravel())
        chance = np.where(truth, 1, np.clip(doubt * (MOST_NEGATIVES / doubt.sum()), 0.005, 1))
        pairs = np.flatnonzero(np.random.default_rng(0).random(len(truth), np.float32) < chance)
        design = np.column_stack([*_sides_of_bend(each.ravel()[pairs] for each in margins), np.ones(len(pairs))])
        design *= np.where(truth[pairs], 1, -1)[:, None]
        weights = 1 / chance[pairs]
        usual = self.coefficients

        def loss_and_gradient(coefficients: NDArray) -> tuple[float, NDArray]:
            logits = design @ coefficients
            drift = coefficients - usual
            return drift @ drift / 2 - weights @ log_expit(logits), drift - (weights * expit(-logits)) @ design

        bounds = [(0.01, None)] * (len(usual) - 1) + [(None, None)]
        self.coefficients = optimize.minimize(
            loss_and_gradient, usual, jac=True, bounds=bounds, options={"ftol": 1e-6}
        ).x


def _as_new(held: Any, learnt: Any) -> Any:
    """Held-out texts as new ones would be, whose known words make up their whole length. Otherwise t is too low."""
    return normalize(held.multiply(learnt.getnnz(axis=0) > 0)).multiply(norm(held, axis=1)[:, None]).tocsr()


def _sides_of_bend(margins: Any) -> list[NDArray]:
    return [side(each - BEND, 0) for each in margins for side in (np.minimum, np.maximum)]

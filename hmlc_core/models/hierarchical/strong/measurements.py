"""The strong model for measurements: networks, kernel ridge, ridge and near neighbours, and their blend."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from hmlc_core.models.descent import linear_scores
from hmlc_core.models.hierarchical.strong.features import LearnedFeatures
from hmlc_core.models.hierarchical.strong.kernel import KernelRidge
from hmlc_core.models.hierarchical.strong.neighbours import NearNeighbours
from hmlc_core.models.hierarchical.strong.network import AUGMENTATIONS, Network
from hmlc_core.models.hierarchical.strong.shares import validate_members
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import ridge_solver
from hmlc_core.models.validation import Folds, HeldOutScores, sample_rows
from hmlc_core.progress import Progress, within

__all__ = ["StrongOnMeasurements"]

GUIDE_COMPONENTS = 50
N_TREES = 150
NETWORK_LABELS = 512
MOST_ROWS = 20_000


class StrongOnMeasurements:
    """Kernel ridge and linear ridge regress the projection's components; networks and neighbours score labels.

    What is learned from the labels besides (trees, penalty, shares) rests on a projection of fixed size, so the
    scores from the first m components are those of a model fitted with that m. The kernel and the neighbours hold
    training rows, and are left out unless ``keep_rows``.
    """

    def __init__(self, projection: LabelProjection, *, keep_rows: bool = True) -> None:
        self.projection = projection
        self.keep_rows = keep_rows
        self.columns = np.sort(np.argsort(-projection.mean_, kind="stable")[:NETWORK_LABELS])

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress) -> HeldOutScores | None:
        """Learn from scaled features, and return the scores that some rows got while they were held out."""
        # The products are small: more threads would spin, not help.
        with threadpool_limits(1):
            guide = LabelProjection(GUIDE_COMPONENTS).fit(Y)
            Z = self.projection.transform(Y)
            penalty, self.shares, held_out = validate_members(
                X, Y, folds, guide, self.columns, self.keep_rows, within(progress, 0, 0.25)
            )
            self.features = LearnedFeatures(
                X, guide.transform(Y), N_TREES, folds.seed, within(progress, 0.25, 0.4), keep_rows=self.keep_rows
            )
            rows = sample_rows(X.shape[0], MOST_ROWS)
            if self.keep_rows:
                self.kernel = KernelRidge(self.features, X, Z, penalty, within(progress, 0.4, 0.48))
                self.neighbours = NearNeighbours(self.features, X[rows], Y[rows])
            self.ridge = ridge_solver(X, Y, Z, folds)(None, within(progress, 0.48, 0.5))
            inputs = self.features.network_inputs(X[rows])
            truth = Y[rows][:, self.columns].toarray()
            self.networks: list[Network] = []
            stages = np.linspace(0.5, 1, len(AUGMENTATIONS) + 1).tolist()
            for done, augmentation in enumerate(AUGMENTATIONS):
                seed = len(AUGMENTATIONS) * folds.seed + done
                report = within(progress, *stages[done : done + 2])
                self.networks.append(Network(inputs, truth, self.features.noise, augmentation, seed, report))
        return held_out

    def scores(self, X: Any, m: int | None = None) -> NDArray[np.float64]:
        """Every label's score, with the regressors held to their first m components."""
        projection = self.projection
        columns = self.columns
        shares = self.shares
        inputs = self.features.network_inputs(X)
        probabilities = np.mean([network.predict(inputs) for network in self.networks], axis=0)
        direct = shares["networks"] * (probabilities - projection.mean_[columns])
        projected = direct @ projection.encoder_[columns, :m]
        regressed = shares["ridge"] * linear_scores(X, self.ridge)
        if self.keep_rows:
            regressed = regressed + shares["kernel"] * self.kernel.predict(X)
        # The networks reach the rarer labels through the components, and their own labels directly.
        scores = projection.inverse_transform(projected + regressed[:, :m])
        scores[:, columns] += direct - projected @ projection.components_[:m, columns]
        if self.keep_rows:
            scores += shares["neighbours"] * self.neighbours.predict(X)
        return scores

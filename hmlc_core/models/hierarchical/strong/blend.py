"""The strong model: four members, and their blend."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from hmlc_core.models.hierarchical.strong.features import LearnedFeatures
from hmlc_core.models.hierarchical.strong.kernel import KernelRidge
from hmlc_core.models.hierarchical.strong.neighbours import NearNeighbours
from hmlc_core.models.hierarchical.strong.network import AUGMENTATIONS, Network
from hmlc_core.models.hierarchical.strong.validation import validate_members
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import LeaveOneOutRidge, sample_rows
from hmlc_core.progress import Progress, within

__all__ = ["StrongModel"]

GUIDE_COMPONENTS = 50
N_TREES = 150
NETWORK_LABELS = 512
MOST_ROWS = 20_000


class StrongModel:
    """Kernel ridge and linear ridge regress the projection's components; networks and neighbours score labels.

    What is learned from the labels besides (trees, penalty, shares) rests on a projection of fixed size, so the
    scores from the first m components are those of a model fitted with that m.
    """

    def __init__(self, X: Any, Y: sparse.csr_matrix, projection: LabelProjection, progress: Progress) -> None:
        self.projection = projection
        self.columns = np.sort(np.argsort(-projection.mean_, kind="stable")[:NETWORK_LABELS])
        # The products are small: more threads would spin, not help.
        with threadpool_limits(1):
            progress(0, "Trying the members on held-out training rows")
            guide = LabelProjection(GUIDE_COMPONENTS).fit(Y)
            self.penalty, self.shares = validate_members(X, Y, guide, self.columns)
            self.learned = LearnedFeatures(X, guide.transform(Y), N_TREES, within(progress, 0.25, 0.4))
            Z = projection.transform(Y)
            self.kernel = KernelRidge(self.learned, X, Z, self.penalty, within(progress, 0.4, 0.48))
            self.ridge = LeaveOneOutRidge().fit(X, Z, within(progress, 0.48, 0.5))
            rows = sample_rows(X.shape[0], MOST_ROWS)
            self.neighbours = NearNeighbours(self.learned, X[rows], Y[rows])
            inputs, truth = self.learned.inputs(X[rows]), Y[rows][:, self.columns].toarray()
            self.networks: list[Network] = []
            for done, augmentation in enumerate(AUGMENTATIONS):
                progress(0.5 + 0.5 * done / len(AUGMENTATIONS), f"Training network {done + 1} of {len(AUGMENTATIONS)}")
                self.networks.append(Network(inputs, truth, self.learned.noise, augmentation))

    def scores(self, X: Any, m: int | None = None) -> NDArray[np.float64]:
        """Every label's score, with the regressors held to their first m components."""
        projection, columns, inputs = self.projection, self.columns, self.learned.inputs(X)
        network_share, kernel_share, ridge_share, neighbour_share = self.shares
        probabilities = np.mean([network.predict(inputs) for network in self.networks], axis=0)
        direct = network_share * (probabilities - projection.mean_[columns])
        projected = direct @ projection.encoder_[columns, :m]
        regressed = kernel_share * self.kernel.predict(X) + ridge_share * self.ridge.predict(X)
        # The networks reach the rarer labels through the components, and their own labels directly.
        scores = projection.inverse_transform(projected + regressed[:, :m])
        scores[:, columns] += direct - projected @ projection.components_[:m, columns]
        return scores + neighbour_share * self.neighbours.predict(X)

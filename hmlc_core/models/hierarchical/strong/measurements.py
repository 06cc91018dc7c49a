"""The strong model for measurements: a blend of networks, ridge and, if it may hold rows, near neighbours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from hmlc_core.chunks import row_chunks
from hmlc_core.models.descent import linear_scores
from hmlc_core.models.hierarchical.strong.features import LearnedFeatures
from hmlc_core.models.hierarchical.strong.network import AUGMENTATIONS, Network
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import RidgeComponents, ridge_solver
from hmlc_core.models.validation import Folds, HeldOutScores, sample_rows
from hmlc_core.progress import Progress, in_turn, silent, within
from hmlc_core.stratify import stratified_folds

GUIDE_COMPONENTS = 50
N_TREES = 150
NETWORK_LABELS = 512
MOST_ROWS = 20_000

# The trial fit, which finds the shares of the networks, ridge and the neighbours.
TRIAL_TREES = 64
FEWEST_TRIAL_ROWS = 20
MOST_TRIAL_ROWS = 4000
USUAL_SHARES = np.array([1, 0, 0.3])
TRUST_IN_USUAL = 3

# A training row's vote grows with its cosine, in standard deviations above the new row's mean cosine.
FIRST_VOTE = 2.2
WHOLE_VOTE = 4.2
SHARPNESS = 3


class StrongOnMeasurements(RidgeComponents):
    """Ridge regresses the projection's components. The networks and the neighbours score labels.

    The trees and the shares are learnt from a projection of fixed size, the guide, so that the scores from the first m
    components are those of a model fitted with that m.
    """

    def __init__(self, projection: LabelProjection, keep_rows: bool) -> None:
        super().__init__(projection)
        self.keep_rows = keep_rows
        self.network_labels = np.sort(np.argsort(-projection.mean_, kind="stable")[:NETWORK_LABELS])
        self.shares = USUAL_SHARES

    def fit(self, X: Any, Y: sparse.csr_matrix, folds: Folds, progress: Progress) -> HeldOutScores | None:
        """Learn from scaled features, and return the scores that some rows got while they were held out."""
        # The products are small: more threads would spin, not help.
        with threadpool_limits(1):
            guide = LabelProjection(GUIDE_COMPONENTS).fit(Y)
            held_out = self._learn_shares(X, Y, folds, guide, within(progress, 0, 0.25))
            self.fitted = self._solver(X, Y, folds, silent)(slice(None), silent)
            self._fit_members(X, Y, guide, N_TREES, len(AUGMENTATIONS), folds.seed, within(progress, 0.25, 1))
        return held_out

    def scores(self, X: Any, m: int | None) -> NDArray[np.float64]:
        """Every label's score, with ridge and the rarer labels held to the first m components."""
        projection = self.projection
        labels = self.network_labels
        of_networks, of_ridge, of_neighbours = self.shares.tolist()
        direct = of_networks * self._network_deviations(X)
        projected = direct @ projection.encoder_[labels, :m]
        # The networks reach the rarer labels through the components, and their own labels directly.
        scores = projection.inverse_transform(projected + of_ridge * linear_scores(X, self.fitted)[:, :m])
        scores[:, labels] += direct - projected @ projection.components_[:m, labels]
        if self.neighbours:
            scores += of_neighbours * self.neighbours.predict(self.features.normal(X))
        return scores

    def _fit_members(
        self, X: Any, Y: Any, guide: LabelProjection, n_trees: int, n_networks: int, seed: int, progress: Progress
    ) -> None:
        self.features = LearnedFeatures(X, guide.transform(Y), n_trees, seed, within(progress, 0, 0.3))
        rows = sample_rows(X.shape[0], MOST_ROWS)
        self.neighbours = NearNeighbours(self.features.normal(X[rows]), Y[rows]) if self.keep_rows else None
        inputs = self.features.network_inputs(X[rows])
        truth = Y[rows][:, self.network_labels].toarray()
        self.networks = []
        for number, report in in_turn(range(n_networks), within(progress, 0.3, 1)):
            own_seed = n_networks * seed + number
            self.networks.append(Network(inputs, truth, self.features.noise(), AUGMENTATIONS[number], own_seed, report))

    def _network_deviations(self, X: Any) -> NDArray[np.float64]:
        """How far the networks move each of their labels from its frequency."""
        inputs = self.features.network_inputs(X)
        probabilities = np.mean([network.predict(inputs) for network in self.networks], axis=0)
        return probabilities - self.projection.mean_[self.network_labels]

    def _learn_shares(
        self, X: Any, Y: sparse.csr_matrix, folds: Folds, guide: LabelProjection, progress: Progress
    ) -> HeldOutScores | None:
        """Fit smaller members on three quarters of the rows, and blend them to predict the others' coordinates."""
        rows = sample_rows(X.shape[0], MOST_TRIAL_ROWS, folds.seed)
        is_held = stratified_folds(Y[rows], [3, 1], groups=folds.groups[rows], seed=folds.seed) == 1
        held = rows[is_held]
        train = rows[~is_held]
        if len(rows) < FEWEST_TRIAL_ROWS or not 0 < len(held) < len(train):
            return None
        Z = guide.transform(Y)
        self._fit_members(X[train], Y[train], guide, TRIAL_TREES, 1, folds.seed, progress)
        members = np.zeros((3, *Z[held].shape))
        members[0] = self._network_deviations(X[held]) @ guide.encoder_[self.network_labels]
        members[1] = linear_scores(X[held], ridge_solver(X, Y, Z, folds, silent)(train, silent))
        if self.neighbours:
            members[2] = self.neighbours.predict(self.features.normal(X[held])) @ guide.encoder_
        # The members agree closely, so few rows cannot tell them apart: least squares pulls toward the usual shares.
        pull = np.sqrt(TRUST_IN_USUAL * ((members[0] - Z[held]) ** 2).sum() / len(held) + 1e-9)
        design = np.vstack([members.reshape(3, -1).T, pull * np.eye(3)])
        self.shares, _ = optimize.nnls(design, np.append(Z[held], pull * USUAL_SHARES))
        return HeldOutScores(held, guide.inverse_transform(np.tensordot(self.shares, members, 1)))


class NearNeighbours:
    """Borrow the labels of training rows that are unusually like a new row, as a gene's paralogues are.

    It is a weighted vote in which the label frequencies have one vote, so a row without neighbours gets just those.
    """

    def __init__(self, points: NDArray, Y: sparse.csr_matrix) -> None:
        self.directions = normalize(points)
        self.Y = Y

    def predict(self, points: NDArray) -> NDArray[np.float64]:
        """How far the vote moves each label from its frequency."""
        votes = sparse.vstack([self._votes(points[rows]) for rows in row_chunks(len(points), len(self.directions))])
        total = np.asarray(votes.sum(axis=1))
        frequencies = self.Y.getnnz(axis=0) / len(self.directions)
        return ((votes @ self.Y).toarray() - total * frequencies) / (total + 1)

    def _votes(self, points: NDArray) -> sparse.csr_matrix:
        cosines = normalize(points) @ self.directions.T
        cosines -= cosines.mean(axis=1, keepdims=True)
        cosines /= cosines.std(axis=1, keepdims=True) + 1e-4
        votes = sparse.csr_matrix(np.maximum(cosines - FIRST_VOTE, 0), dtype=float)
        votes.data = np.expm1(SHARPNESS * votes.data) / np.expm1(SHARPNESS * (WHOLE_VOTE - FIRST_VOTE))
        return votes

"""The features that the strong model's members learn from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.special import ndtri
from sklearn.ensemble import ExtraTreesRegressor

from hmlc_core.models.validation import sample_rows
from hmlc_core.progress import Progress, silent

__all__ = ["KernelInputs", "LearnedFeatures"]

MOST_FEATURES = 1024
MOST_GRADED = 128
MOST_ROWS = 4000
MOST_QUANTILES = 200
ROTATED = 48
TREE_TARGETS = 24
TREES_AT_ONCE = 16
LEAF = 5
MOST_TRIED = 100


@dataclass(frozen=True)
class KernelInputs:
    """Where rows lie: as points with a mean squared distance of 1, and in the leaves of each tree."""

    points: NDArray[np.float32]
    leaves: NDArray[np.uint16]


class LearnedFeatures:
    """Learn, from scaled features and the labels' leading coordinates, which features matter and how.

    Extremely randomised trees grow on the features' normal scores and principal components. Their leaves say which
    rows are alike, and their splits how much each feature counts. Without ``keep_rows`` it keeps no trees, and only
    some quantiles of each feature.
    """

    def __init__(
        self,
        X: Any,
        targets: NDArray,
        n_trees: int,
        seed: int = 0,
        progress: Progress = silent,
        *,
        keep_rows: bool = True,
    ) -> None:
        association = ((X.T @ (targets - targets.mean(axis=0))) ** 2).sum(axis=1)
        self.columns = np.sort(np.argsort(-association, kind="stable")[:MOST_FEATURES])
        rows = sample_rows(X.shape[0], MOST_ROWS)
        values = self._dense(X[rows])
        self.centre = values.mean(axis=0)
        self.table = np.sort(values.T.copy())
        if not keep_rows:
            levels = np.linspace(0, 1, min(MOST_QUANTILES, len(rows) // 4 + 1) + 2)[1:-1]
            self.table = np.quantile(self.table, levels, axis=1).T.astype(np.float32, order="C")
        normal = self._normal_scores(values)
        self.normal_centre = normal.mean(axis=0)
        self.spread = normal.std(axis=0)
        normal -= self.normal_centre
        variances, axes = linalg.eigh(normal.T @ normal / len(rows), driver="evd")
        self.rotation = (axes * (variances + 0.05) ** -0.25)[:, -ROTATED:]
        split_on = np.hstack([normal, normal @ self.rotation])
        tried = min(MOST_TRIED, 1 + split_on.shape[1] * 3 // 10)
        self.forest = ExtraTreesRegressor(min_samples_leaf=LEAF, max_features=tried, random_state=seed, warm_start=True)
        for grown in range(0, n_trees, TREES_AT_ONCE):
            progress(grown / n_trees, "Growing trees")
            self.forest.set_params(n_estimators=min(grown + TREES_AT_ONCE, n_trees))
            self.forest.fit(split_on, targets[rows, :TREE_TARGETS].squeeze())
        importance = self.forest.feature_importances_[: values.shape[1]] + 1e-9
        self.importance = (importance / importance.mean()).astype(np.float32)
        self.reach = np.sqrt(2 * (normal * self.importance).var(axis=0).sum() + 1e-9)
        # Only the most important features get extra inputs, and none with two values: those would all be alike.
        ranked = np.argsort(-importance, kind="stable")
        self.graded = ranked[np.count_nonzero(np.diff(self.table), axis=1)[ranked] > 1][:MOST_GRADED]
        if not keep_rows:
            del self.forest

    def normal(self, X: Any) -> NDArray[np.float32]:
        """The features' centred normal scores."""
        return self._normal_scores(self._dense(X)) - self.normal_centre

    def kernel_inputs(self, X: Any) -> KernelInputs:
        """What the kernel compares."""
        normal = self.normal(X)
        split_on = np.hstack([normal, normal @ self.rotation])
        leaves = np.column_stack([tree.tree_.apply(split_on) for tree in self.forest.estimators_])
        return KernelInputs(normal * (self.importance / self.reach), leaves.astype(np.uint16))

    def network_inputs(self, X: Any) -> NDArray[np.float32]:
        """Each feature's normal score, its value and how extreme it is, and the components."""
        values = self._dense(X)
        normal = self.normal(X)
        weight = np.sqrt(self.importance)
        graded = [0.7 * (values - self.centre).clip(-4, 4), np.abs(normal) - 0.8 * self.spread]
        return np.hstack(
            [0.7 * normal * weight, *((each * weight)[:, self.graded] for each in graded), 0.7 * normal @ self.rotation]
        )

    @property
    def noise(self) -> NDArray[np.float32]:
        """The scale of the noise that each input can bear: a feature that is mostly zero would drown in more."""
        spread = self.spread
        return np.concatenate(
            [spread, spread[self.graded], spread[self.graded], np.full(self.rotation.shape[1], spread.mean())]
        )

    def _dense(self, X: Any) -> NDArray[np.float32]:
        chosen = X[:, self.columns].astype(np.float32)
        return chosen.toarray() if sparse.issparse(chosen) else chosen

    def _normal_scores(self, values: NDArray) -> NDArray[np.float32]:
        """Each value's rank among the training rows, as a quantile of the normal distribution."""
        ranks = [
            known.searchsorted(column, "left") + known.searchsorted(column, "right")
            for known, column in zip(self.table, values.T, strict=True)
        ]
        n_ranks = 2 * self.table.shape[1] + 2
        return ndtri(np.arange(1, n_ranks) / n_ranks).astype(np.float32)[np.column_stack(ranks)]

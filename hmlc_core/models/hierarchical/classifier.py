"""Bi & Kwok's classifier: prune, project, regress, then condense and select (their Algorithm 2)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import clone
from sklearn.utils import get_tags

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.base import check_count
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.ridge import LeaveOneOutRidge
from hmlc_core.models.scaling import FeatureScaler
from hmlc_core.models.selecting import SelectingClassifier
from hmlc_core.progress import Progress, within

__all__ = ["HierarchicalClassifier", "TopLClassifier"]


class HierarchicalClassifier(SelectingClassifier):
    """Predict sets of labels that respect a tree or DAG (Bi and Kwok, ICML 2011).

    Parameters
    ----------
    hierarchy : the hierarchy over Y's columns; None for flat labels
    m : how many dimensions the label vectors are projected to, capped at their rank
    x : labels that x training rows or fewer hold are pruned, and never predicted
    L : how many labels to select; the last supernode is taken whole, so a row may get more
    t : select only supernodes that score above t. With neither L nor t, L is the mean label count
    rule : whether a label needs all its parents ("and") or one ("or")
    projection : "closed" or "ancestor"; see ``LabelProjection``
    regressor : "ridge", "strong" or any scikit-learn regressor, which gets imputed and standardised features
    sparse_output : whether ``predict`` returns a CSR matrix

    Attributes
    ----------
    kept_ : boolean array of shape (n_labels,), the columns that survive x
    hierarchy_ : the hierarchy over those columns
    counts_ : how many training rows hold each label
    L_ : the training rows' mean label count, rounded
    m_ : the number of components
    projection_ : the fitted ``LabelProjection`` of the kept labels

    Examples
    --------
    >>> h = Hierarchy.from_edges([("animal", "cat")], labels=["animal", "cat", "plant"])
    >>> X, Y = [[0], [1], [8], [9]], [[0, 1, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]
    >>> HierarchicalClassifier(h, t=0.5).fit(X, Y).predict([[2], [7]]).tolist()
    [[1, 1, 0], [0, 0, 1]]
    """

    def __init__(
        self,
        hierarchy: Hierarchy | None = None,
        m: int = 50,
        x: int = 0,
        L: int | None = None,
        t: float | None = None,
        rule: str = "and",
        projection: str = "closed",
        regressor: Any = "ridge",
        sparse_output: bool = False,
    ) -> None:
        self.hierarchy = hierarchy
        self.m = m
        self.x = x
        self.L = L
        self.t = t
        self.rule = rule
        self.projection = projection
        self.regressor = regressor
        self.sparse_output = sparse_output

    def kept_scores(self, X: Any, m: int | None = None) -> NDArray[np.float64]:
        """The raw scores over the kept labels, from the first m components: a smaller m needs no refit."""
        m = m if m is None else check_count("m", m, 1)
        return self._in_chunks(lambda rows: self._kept_scores(rows, m), X, len(self.hierarchy_))

    def _fit(self, X: Any, Y: sparse.csr_matrix, progress: Progress) -> None:
        if self.regressor not in ("ridge", "strong") and not hasattr(self.regressor, "predict"):
            raise InputError(f'regressor must be "ridge", "strong" or a regressor, not {self.regressor!r}.')
        Y = self._prune(Y, self.x)
        progress(0, "Projecting the labels")
        self.projection_ = LabelProjection(check_count("m", self.m, 1), self.projection, self.hierarchy_).fit(Y)
        self.m_ = self.projection_.m_
        self.scaler_ = FeatureScaler(X)
        progress(0.05, "Fitting the regressor")
        self.regressor_ = self._regress(self.scaler_(X), Y, within(progress, 0.05, 1))

    def _regress(self, X: Any, Y: sparse.csr_matrix, progress: Progress) -> Any:
        if self.regressor == "strong" and self.m_:
            from hmlc_core.models.hierarchical.strong.blend import StrongModel

            return StrongModel(X, Y, self.projection_, progress)
        Z = self.projection_.transform(Y)
        # Rows that all have the same labels leave no component, which other regressors refuse.
        if self.regressor == "ridge" or not self.m_:
            return LeaveOneOutRidge().fit(X, Z, progress)
        regressor = clone(self.regressor)
        if self.m_ == 1:
            return regressor.fit(X, Z.ravel())
        if not get_tags(regressor).target_tags.multi_output:
            from sklearn.multioutput import MultiOutputRegressor

            regressor = MultiOutputRegressor(regressor)
        return regressor.fit(X, Z)

    def _kept_scores(self, X: Any, m: int | None = None) -> NDArray[np.float64]:
        m = m or self.m
        if self.regressor == "strong" and self.m_:
            return self.regressor_.scores(self.scaler_(X), m)
        Z = self.regressor_.predict(self.scaler_(X)).reshape(X.shape[0], self.m_)
        return self.projection_.inverse_transform(Z[:, :m])


class TopLClassifier(HierarchicalClassifier):
    """The same scores, but the L highest are taken with no regard for the hierarchy, so a label may lack its parent."""

    def _selection_hierarchy(self) -> Hierarchy:
        return Hierarchy(self.hierarchy_.labels)

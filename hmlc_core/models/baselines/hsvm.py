"""H-SVM (Cesa-Bianchi, Gentile and Zaniboni, 2006): a linear SVM per label, asked from the top down."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.base import MultiLabelClassifier
from hmlc_core.models.descent import linear_scores
from hmlc_core.models.scaling import FeatureScaler, mean_square_length
from hmlc_core.progress import Progress

CERTAIN = 1000  # a margin whose confidence is exactly 1


@dataclass(eq=False, repr=False)
class HierarchicalSVM(MultiLabelClassifier):
    """Each label's SVM learns from the rows that hold its parent, and counts only where the parent is predicted.

    It needs a tree, or flat labels. ``C`` is the SVMs' cost of errors; by default 1 over the scaled rows' mean square
    length. ``predict_proba`` squashes the smallest margin on the way down to a label: it ranks, and is not calibrated.
    It is cut where the training rows get as many labels as they have.
    """

    hierarchy: Hierarchy | None = None
    C: float | None = None
    sparse_output: bool = False

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        from sklearn.svm import LinearSVC  # slow to import, and predicting does not need it

        tree = self._hierarchy_or_flat()
        if not tree.is_tree:
            raise InputError("H-SVM needs a tree, and in this hierarchy some labels have several parents.")
        holders = self._closed(Y).T.tocsr()
        self.scaler_ = FeatureScaler(X, Y=Y)
        given = X
        X = self.scaler_(X)
        cost = 1 / mean_square_length(X) if self.C is None else self.C
        self.weights_ = np.zeros((X.shape[1] + 1, len(tree)))
        for label in range(len(tree)):
            progress(label / len(tree), "Fitting an SVM per label")
            parent = tree.parents(label)
            rows = holders[parent[0]].indices if len(parent) else np.arange(X.shape[0])
            positive = np.isin(rows, holders[label].indices)
            if positive.any() and not positive.all():
                svm = LinearSVC(C=cost, dual=False, intercept_scaling=10).fit(X[rows], positive)
                self.weights_[:, label] = np.append(svm.coef_, svm.intercept_)
            else:
                self.weights_[-1, label] = CERTAIN if positive.any() else -CERTAIN
        self._learn_cut(given, self._closed(Y))

    def _proba(self, X: Any) -> NDArray[np.float64]:
        margins = np.asfortranarray(linear_scores(self.scaler_(X), self.weights_))
        if self.hierarchy is not None:
            for label in self.hierarchy.order:
                for parent in self.hierarchy.parents(label):
                    np.minimum(margins[:, label], margins[:, parent], out=margins[:, label])
        return expit(margins)

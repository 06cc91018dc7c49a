"""The single-label learner under Read's problem transformations."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone
from sklearn.utils import get_tags

from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.softmax import SoftmaxRegression
from hmlc_core.models.scaling import FeatureScaler
from hmlc_core.progress import Progress, silent

__all__ = ["Learner", "scaler_for"]

# A fit holds two numbers per feature and class, and a batch of rows a few more; this many take about 1 GB.
MOST_CELLS = 100_000_000


def scaler_for(X: Any, Y: sparse.csr_matrix, estimator: Any) -> FeatureScaler:
    """The default learner gets each kind of feature as it needs. The user's gets them from 0 to 1, as in the paper."""
    return FeatureScaler(X, "kind" if estimator is None else "range", Y=Y)


class Learner:
    """Gives each row a confidence in each class, from our logistic regression or any scikit-learn classifier.

    ``targets`` has shape (n_rows, n_classes) and marks the classes that each row is an example of: none, one or more.
    """

    def __init__(
        self,
        estimator: Any,
        X: Any,
        targets: sparse.csr_matrix,
        groups: NDArray,
        progress: Progress = silent,
        *,
        labelsets: Any = None,
    ) -> None:
        if estimator is not None and not hasattr(estimator, "predict"):
            raise InputError(f"estimator must be a scikit-learn classifier or None, not {estimator!r}.")
        self.n_classes = targets.shape[1]
        if self.n_classes > (room := max(2, MOST_CELLS // (X.shape[1] + 2000))):
            raise InputError(
                f"{self.n_classes:,} classes are too many: with this many features, {room:,} fit in memory. "
                "PPT with a larger x makes fewer."
            )
        self.dense = estimator is not None and not get_tags(estimator).input_tags.sparse
        self.model: Any = None
        rows, classes = targets.nonzero()
        if self.n_classes > 1 and estimator is None:
            used = np.unique(rows)
            self.model = SoftmaxRegression().fit(
                X[used], targets[used], progress, groups=groups[used], labelsets=labelsets
            )
        elif self.n_classes > 1:
            progress(0, "Fitting the classifier")
            self.model = clone(estimator).fit(self._features(X[rows]), classes)

    def confidences(self, X: Any) -> NDArray[np.float64]:
        """Probabilities, or the softmax of the margins where the classifier has none. Rows sum to 1."""
        X = self._features(X)
        if self.model is None:
            return np.ones((X.shape[0], 1))
        if hasattr(self.model, "predict_proba"):
            return self.model.predict_proba(X)
        if not hasattr(self.model, "decision_function"):
            return (self.model.predict(X)[:, None] == np.arange(self.n_classes)).astype(float)
        margins = self.model.decision_function(X)
        return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)

    def best(self, X: Any) -> NDArray[np.intp]:
        """Each row's most likely class."""
        if hasattr(self.model, "predict"):
            return self.model.predict(self._features(X))
        return self.confidences(X).argmax(axis=1)

    def _features(self, X: Any) -> Any:
        return X.toarray() if self.dense and sparse.issparse(X) else X

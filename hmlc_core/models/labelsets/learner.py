"""What Read's problem transformations share: classes that stand for labelsets, and learners to tell them apart."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.base import clone
from sklearn.utils import get_tags

from hmlc_core.chunks import row_chunks
from hmlc_core.errors import InputError
from hmlc_core.models.base import MultiLabelClassifier
from hmlc_core.models.labelsets.classes import summed_confidences
from hmlc_core.models.labelsets.softmax import SoftmaxRegression
from hmlc_core.models.scaling import FeatureScaler, dense
from hmlc_core.progress import Progress

__all__ = ["LabelsetClassifier"]

# A fit holds two numbers per feature and class, and a batch of rows a few more; this many take about 1 GB.
MOST_CELLS = 100_000_000


class LabelsetClassifier(MultiLabelClassifier):
    """A label's confidence is the sum over the classes that hold it.

    A subclass sets ``learners_``, each of which tells some classes apart, and ``labelsets_``, a boolean CSR with the
    labels of every class, one learner's after the other's.
    """

    estimator: Any
    learners_: list[Any]
    labelsets_: sparse.csr_matrix

    def _fit_scaler(self, X: Any, Y: sparse.csr_matrix) -> Any:
        """Return the scaled features. The user's learner gets them from 0 to 1, as in the paper."""
        self.scaler_ = FeatureScaler(X, "kind" if self.estimator is None else "range", Y=Y)
        return self.scaler_(X)

    def _learner(self, X: Any, targets: Any, groups: NDArray, progress: Progress, labelsets: Any = None) -> Any:
        """Fit a learner. ``targets`` marks the classes that each row is an example of: none, one or more."""
        if self.estimator is not None and not hasattr(self.estimator, "predict"):
            raise InputError(f"estimator must be a scikit-learn classifier or None, not {self.estimator!r}.")
        n_classes = targets.shape[1]
        room = max(2, MOST_CELLS // (X.shape[1] + 2000))
        if n_classes > room:
            raise InputError(
                f"{n_classes:,} classes are too many: with this many features, {room:,} fit in memory. "
                "PPT with a larger x makes fewer."
            )
        # Most of scikit-learn's classifiers refuse a single class.
        if self.estimator is None or n_classes == 1:
            used = targets.getnnz(axis=1) > 0
            return SoftmaxRegression().fit(X[used], targets[used], progress, groups[used], labelsets)
        progress(0, "Fitting the classifier")
        return _OwnLearner(self.estimator, X, targets)

    def _confidences(self, X: Any) -> NDArray[np.float64]:
        X = self.scaler_(X)
        return np.hstack([learner.predict_proba(X) for learner in self.learners_])

    def _proba(self, X: Any) -> NDArray[np.float64]:
        return summed_confidences(self._confidences(X), self.labelsets_).clip(0, 1)

    def _chunks(self, X: Any) -> Iterator[slice]:
        return row_chunks(X.shape[0], max(*self.labelsets_.shape, X.shape[1]))


class _OwnLearner:
    """Any scikit-learn classifier, made to answer as ``SoftmaxRegression`` does."""

    def __init__(self, estimator: Any, X: Any, targets: sparse.csr_matrix) -> None:
        self.model = clone(estimator)
        self.n_classes = targets.shape[1]
        rows, classes = targets.nonzero()
        self.model.fit(self._accepted(X[rows]), classes)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Probabilities, or the softmax of the margins where the classifier has none. Rows sum to 1."""
        X = self._accepted(X)
        if hasattr(self.model, "predict_proba"):
            return self.model.predict_proba(X)
        if not hasattr(self.model, "decision_function"):
            return (self.predict(X)[:, None] == np.arange(self.n_classes)).astype(float)
        margins = self.model.decision_function(X)
        return softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)

    def predict(self, X: Any) -> NDArray[np.intp]:
        """Each row's most likely class."""
        return self.model.predict(self._accepted(X))

    def _accepted(self, X: Any) -> Any:
        return X if get_tags(self.model).input_tags.sparse else dense(X)

"""The problem transformations that Read (2008) measures PPT against. None of them knows about hierarchies.

Each takes any scikit-learn classifier as ``estimator``, and has the same default as ``PPTClassifier``.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_random_state

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import label_matrix
from hmlc_core.models.base import MultiLabelClassifier, check_count, check_threshold
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.models.labelsets.learner import Learner, scaler_for
from hmlc_core.models.labelsets.ppt import PPTClassifier
from hmlc_core.progress import Progress

__all__ = ["PT1Classifier", "PT2Classifier", "PT3Classifier", "RAKELClassifier"]


class _Thresholded(MultiLabelClassifier):
    """Predicts the labels whose confidence exceeds t, from learners that each see some of the labels."""

    estimator: Any
    t: float

    def _begin(self, X: Any, Y: sparse.csr_matrix) -> tuple[Any, NDArray[np.intp]]:
        """Return the scaled features and the labels that occur."""
        check_threshold(self.t)
        if not Y.nnz:
            raise InputError("No training row has a label, so there is nothing to learn.")
        self.scaler_ = scaler_for(X, Y, self.estimator)
        return self.scaler_(X), np.unique(Y.indices)

    def _fit_powersets(
        self, X: Any, Y: sparse.csr_matrix, subsets: list[NDArray], groups: NDArray, progress: Progress
    ) -> None:
        """For each subset of the labels, learn which of its combinations a row has."""
        self.members_ = []
        by_label = Y.tocsc()
        for done, columns in enumerate(subsets):
            progress(done / len(subsets), f"Fitting model {done + 1:,} of {len(subsets):,}")
            found = distinct_labelsets(by_label[:, columns])
            targets = sparse.identity(len(found), dtype=bool, format="csr")[found.of_row]
            learner = Learner(self.estimator, X, targets, groups)
            self.members_.append((columns, found.sets.toarray(), learner))

    def _predict(self, X: Any) -> Any:
        return self._proba(X) > check_threshold(self.t)


class PT1Classifier(_Thresholded):
    """Binary relevance: one yes-or-no classifier per label.

    It predicts the labels whose confidence exceeds ``t``. ``estimator`` is as in ``PPTClassifier``.
    """

    def __init__(self, estimator: Any = None, t: float = 0.5, sparse_output: bool = False) -> None:
        self.estimator = estimator
        self.t = t
        self.sparse_output = sparse_output

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        X, occurring = self._begin(X, Y)
        self._fit_powersets(X, Y, list(occurring[:, None]), groups, progress)

    def _proba(self, X: Any) -> NDArray[np.float64]:
        X, proba = self.scaler_(X), np.zeros((X.shape[0], len(self.classes_)))
        for columns, sets, learner in self.members_:
            proba[:, columns] = learner.confidences(X) @ sets
        return proba


class PT2Classifier(_Thresholded):
    """One classifier with a class per label, each row counting as an example of every label that it has.

    It predicts the labels whose confidence exceeds ``t``. ``estimator`` is as in ``PPTClassifier``.
    """

    def __init__(self, estimator: Any = None, t: float = 0.1, sparse_output: bool = False) -> None:
        self.estimator = estimator
        self.t = t
        self.sparse_output = sparse_output

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        X, self.occurring_ = self._begin(X, Y)
        self.learner_ = Learner(self.estimator, X, label_matrix(Y[:, self.occurring_]), groups, progress)

    def _proba(self, X: Any) -> NDArray[np.float64]:
        proba = np.zeros((X.shape[0], len(self.classes_)))
        proba[:, self.occurring_] = self.learner_.confidences(self.scaler_(X))
        return proba


class PT3Classifier(PPTClassifier):
    """Label powerset: every combination of labels is a class. This is PPT with nothing pruned."""

    x = 0
    split = False
    t = None
    hierarchy = None

    def __init__(self, estimator: Any = None, sparse_output: bool = False) -> None:
        self.estimator = estimator
        self.sparse_output = sparse_output


class RAKELClassifier(_Thresholded):
    """Random k-labelsets (Tsoumakas and Vlahavas, 2007): ``n_models`` label powersets on k random labels each.

    A label's confidence is the share of the models that saw it which voted for it. By default k is half the labels
    that occur, and at least 3.
    """

    def __init__(
        self,
        estimator: Any = None,
        n_models: int = 20,
        k: int | None = None,
        t: float = 0.5,
        random_state: Any = 0,
        sparse_output: bool = False,
    ) -> None:
        self.estimator = estimator
        self.n_models = n_models
        self.k = k
        self.t = t
        self.random_state = random_state
        self.sparse_output = sparse_output

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        X, occurring = self._begin(X, Y)
        k = max(3, len(occurring) // 2) if self.k is None else check_count("k", self.k, 1)
        random = check_random_state(self.random_state)
        draws = range(check_count("n_models", self.n_models, 1))
        self._fit_powersets(X, Y, [np.sort(random.permutation(occurring)[:k]) for _ in draws], groups, progress)

    def _proba(self, X: Any) -> NDArray[np.float64]:
        X, votes, voters = self.scaler_(X), np.zeros((X.shape[0], len(self.classes_))), np.zeros(len(self.classes_))
        for columns, sets, learner in self.members_:
            votes[:, columns] += sets[learner.best(X)]
            voters[columns] += 1
        return votes / np.maximum(voters, 1)

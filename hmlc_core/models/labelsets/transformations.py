"""The problem transformations that Read (2008) measures PPT against. None of them knows about hierarchies.

Each takes any scikit-learn classifier as ``estimator``, and has the same default as ``PPTClassifier``. Their default
``t`` is the paper's. With None, they take the one at which the training rows get as many labels as they have.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_random_state

from hmlc_core.models.base import check_count, one_hot
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.models.labelsets.ppt import LabelsetClassifier, PPTClassifier
from hmlc_core.models.pruning import surviving_labels
from hmlc_core.progress import Progress, silent


class _Powersets(LabelsetClassifier):
    """Has a learner for each of several subsets of the labels, which learns what combination of them a row has."""

    def _subsets(self, occurring: NDArray) -> Any:
        return occurring[:, None]

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        subsets = self._subsets(np.flatnonzero(surviving_labels(Y)))
        scaled = self._fit_scaler(X, Y)
        by_label = Y.tocsc()
        self.learners_ = []
        labelsets = []
        for done, columns in enumerate(subsets):
            progress(done / len(subsets), f"Fitting model {done + 1:,} of {len(subsets):,}")
            found = distinct_labelsets(by_label[:, columns])
            self.learners_.append(self._learner(scaled, one_hot(found.of_row, len(found)), groups, silent))
            labelsets.append(found.sets @ one_hot(columns, Y.shape[1]))
        self.labelsets_ = sparse.vstack(labelsets)
        self.n_voters_ = np.bincount(np.ravel(subsets), minlength=Y.shape[1])
        self._learn_cut(X, Y)


@dataclass(eq=False, repr=False)
class PT1Classifier(_Powersets):
    """Binary relevance: one yes-or-no classifier per label.

    It predicts the labels whose confidence exceeds ``t``. ``estimator`` is as in ``PPTClassifier``.
    """

    estimator: Any = None
    t: float | None = 0.5
    sparse_output: bool = False


@dataclass(eq=False, repr=False)
class PT2Classifier(LabelsetClassifier):
    """One classifier with a class per label, each row counting as an example of every label that it has.

    It predicts the labels whose confidence exceeds ``t``. ``estimator`` is as in ``PPTClassifier``.
    """

    estimator: Any = None
    t: float | None = 0.1
    sparse_output: bool = False

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        occurring = np.flatnonzero(surviving_labels(Y))
        self.learners_ = [self._learner(self._fit_scaler(X, Y), Y[:, occurring], groups, progress)]
        self.labelsets_ = one_hot(occurring, Y.shape[1])
        self._learn_cut(X, Y)


class PT3Classifier(PPTClassifier):
    """Label powerset: every combination of labels is a class. This is PPT with nothing pruned."""

    x = 0
    split = False

    def __init__(self, estimator: Any = None, sparse_output: bool = False) -> None:
        self.estimator = estimator
        self.sparse_output = sparse_output


@dataclass(eq=False, repr=False)
class RAKELClassifier(_Powersets):
    """Random k-labelsets (Tsoumakas and Vlahavas, 2007): ``n_models`` label powersets on k random labels each.

    A label's confidence is the share of the models that saw it which voted for it. By default k is half the labels
    that occur, and at least 3.
    """

    estimator: Any = None
    n_models: int = 20
    k: int | None = None
    t: float | None = 0.5
    random_state: Any = 0
    sparse_output: bool = False

    def _subsets(self, occurring: NDArray) -> Any:
        k = max(3, len(occurring) // 2) if self.k is None else check_count("k", self.k, 1)
        random = check_random_state(self.random_state)
        return [np.sort(random.permutation(occurring)[:k]) for _ in range(check_count("n_models", self.n_models, 1))]

    def _proba(self, X: Any) -> NDArray[np.float64]:
        X = self.scaler_(X)
        chosen = sparse.hstack([one_hot(learner.predict(X), learner.n_classes) for learner in self.learners_])
        votes = chosen.astype(float) @ self.labelsets_
        return votes.toarray() / np.maximum(self.n_voters_, 1)

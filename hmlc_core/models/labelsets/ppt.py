"""Read's Pruned Problem Transformation, flat or on a hierarchy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.base import check_count
from hmlc_core.models.labelsets.classes import ppt_pruning
from hmlc_core.models.labelsets.learner import LabelsetClassifier
from hmlc_core.progress import Progress
from hmlc_core.wording import counted

__all__ = ["PPTClassifier"]


class PPTClassifier(LabelsetClassifier):
    """Treat each frequent labelset as one class (Read, 2008).

    Parameters
    ----------
    estimator : any scikit-learn classifier, which gets imputed features scaled to 0–1. The default is multinomial
        logistic regression, its penalty chosen on held-out training rows
    x : a labelset seen x times or fewer is not a class. With x = 0 this is PT3, the label powerset
    split : cut each rare labelset into frequent ones (PPT-n) instead of dropping its rows
    t : predict the labels whose classes' confidences sum to more than t (PPT-c), instead of the best class.
        It is read when predicting, so a new t needs no refit
    hierarchy : with one, labels are pruned at x too, a row's labelset is its most specific labels, a label that
        ``split`` leaves over is a class of its own, and classes hold their ancestors. No output breaks the hierarchy
    sparse_output : whether ``predict`` returns a CSR matrix

    Attributes
    ----------
    labelsets_ : boolean CSR of shape (n_classes, n_labels), the labels of each class
    pruning_ : the ``Pruning`` of the training rows' labelsets

    Examples
    --------
    >>> X, Y = [[0], [1], [8], [9], [5]], [[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]]
    >>> PPTClassifier(t=0.21).fit(X, Y).predict([[0], [4.5], [9]]).tolist()
    [[1, 0], [1, 1], [0, 1]]
    """

    def __init__(
        self,
        estimator: Any = None,
        x: int = 1,
        split: bool = True,
        t: float | None = None,
        hierarchy: Hierarchy | None = None,
        sparse_output: bool = False,
    ) -> None:
        self.estimator = estimator
        self.x = x
        self.split = split
        self.t = t
        self.hierarchy = hierarchy
        self.sparse_output = sparse_output

    def class_confidences(self, X: Any) -> NDArray[np.float64]:
        """The confidence in each row of ``labelsets_``, of shape (n_rows, n_classes)."""
        return self._in_chunks(self._confidences, X, self.labelsets_.shape[0])

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        self.pruning_ = ppt_pruning(
            self._closed(Y), check_count("x", self.x, 0), split=self.split, hierarchy=self.hierarchy
        )
        if not self.pruning_.classes.shape[0]:
            raise InputError(
                f"x = {self.x} prunes every labelset of the {counted(Y.shape[0], 'sample')} to learn "
                f"from. The largest x that works is {self.pruning_.labelsets.counts[0] - 1}."
            )
        self.labelsets_ = self._closed(self.pruning_.classes)
        X = self._fit_scaler(X, Y)
        self.learners_ = [self._learner(X, self.pruning_.targets(), groups, progress, self.pruning_.classes)]

    def _predict(self, X: Any) -> Any:
        if self.t is None:
            return self.labelsets_[self.learners_[0].predict(self.scaler_(X))]
        return super()._predict(X)

"""The floor for every comparison: a model that ignores the features."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import Tags

from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.selecting import SelectingClassifier
from hmlc_core.progress import Progress


@dataclass(eq=False, repr=False)
class FrequencyClassifier(SelectingClassifier):
    """Score each label by its share of the training rows. L, t and rule are as in ``HierarchicalClassifier``.

    With neither L nor t, L is the mean label count: all rows have the same scores, so a t would only be another L.

    Examples
    --------
    >>> FrequencyClassifier().fit([[0], [1]], [[1, 0], [1, 1]]).predict_proba([[7]]).tolist()
    [[1.0, 0.5]]
    """

    hierarchy: Hierarchy | None = None
    L: int | None = None
    t: float | None = None
    rule: str = "and"
    sparse_output: bool = False

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        self.frequencies_ = self._prune(Y).getnnz(axis=0) / Y.shape[0]

    def _kept_scores(self, X: Any) -> NDArray[np.float64]:
        return np.tile(self.frequencies_, (X.shape[0], 1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

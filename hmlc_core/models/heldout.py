"""For any row of a data set, a model that did not train on it."""

from __future__ import annotations

import threading
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.models.base import MultiLabelClassifier
from hmlc_core.models.hierarchical.classifier import HierarchicalClassifier
from hmlc_core.progress import Progress, silent

__all__ = ["HeldOut", "fit_on_rows", "rows_to_learn_from"]

FOLDS = 5
TEST = FOLDS


def fit_on_rows(model: MultiLabelClassifier, data: Dataset, rows: NDArray, progress: Progress = silent) -> Any:
    """Fit one of our estimators on some rows of a data set, and tell it their groups."""
    groups = None if data.groups is None else data.groups[rows]
    model.fit(data.X[rows], data.Y[rows], groups=groups, progress=progress)
    model.label_names_ = data.labels
    return model


def rows_to_learn_from(data: Dataset) -> NDArray[np.intp]:
    """The rows for a model that is to be used: all but those that came marked as test rows."""
    has_own_test_rows = data.split is not None and np.array_equal(data.split, data.parts)
    return data.train_rows if has_own_test_rows else np.arange(len(data))


class HeldOut:
    """For any row of a data set, a model that did not train on it, so that its prediction for that row is honest.

    A test row gets the model of all training rows, and a training row one of five that each left a fifth out. Each
    model is fitted once, on first need, and may be shared between threads.

    Parameters
    ----------
    data : a data set with features and labels
    x, projection, regressor, rule, keep_rows : as in ``HierarchicalClassifier``. The rule is the data set's by default
    max_m : how many components the models hold; their ``kept_scores(X, m)`` serves every m up to that
    estimator : an unfitted estimator of hmlc's, to use in place of those settings

    Examples
    --------
    >>> X = np.arange(30.0)[:, None]
    >>> data = Dataset(X=X, Y=np.hstack([X < 15, X >= 15]), labels=["small", "large"])
    >>> HeldOut(data).model_for(0).predict(X[:1]).tolist()
    [[True, False]]
    """

    def __init__(
        self,
        data: Dataset,
        *,
        x: int = 0,
        projection: str = "closed",
        regressor: Any = "ridge",
        rule: str | None = None,
        max_m: int = 200,
        keep_rows: bool = True,
        estimator: MultiLabelClassifier | None = None,
    ) -> None:
        if data.X is None or not data.has_truth:
            raise InputError("A model needs features and true labels, and this data lacks one of them.")
        self.data = data
        self.estimator = estimator or HierarchicalClassifier(
            data.hierarchy,
            m=max_m,
            x=x,
            rule=rule or data.rule,
            projection=projection,
            regressor=regressor,
            keep_rows=keep_rows,
        )
        self._models: dict[int, MultiLabelClassifier] = {}
        self._locks = [threading.Lock() for _ in range(FOLDS + 1)]

    @cached_property
    def folds(self) -> NDArray[np.int64]:
        """Each row's fold. The test rows share the last number."""
        folds = np.full(len(self.data), TEST)
        folds[self.data.train_rows] = self.data.folds(FOLDS, self.data.train_rows)
        return folds

    def model(self, progress: Progress = silent) -> Any:
        """The classifier fitted on all training rows."""
        return self._without(TEST, progress)

    def model_for(self, row: int, progress: Progress = silent) -> Any:
        """A classifier that did not train on the row at this position."""
        return self._without(TEST if self.data.parts[row] == "test" else int(self.folds[row]), progress)

    def _without(self, fold: int, progress: Progress) -> Any:
        with self._locks[fold]:
            if fold not in self._models:
                rows = self.data.train_rows
                if fold != TEST:
                    rows = rows[self.folds[rows] != fold]
                if not len(rows):
                    raise InputError("There are too few rows to hold one out and still train a model.")
                self._models[fold] = fit_on_rows(clone(self.estimator), self.data, rows, progress)
            return self._models[fold]

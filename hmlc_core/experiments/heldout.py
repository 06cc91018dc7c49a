"""For any row of a data set, a model that did not train on it."""

import threading
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.fitting import check_learnable, fit
from hmlc_core.experiments.methods import METHODS, Settings, as_method
from hmlc_core.progress import Progress, silent

FOLDS = 5


class HeldOut:
    """For any row of a data set, a model that did not train on it, so that its prediction for that row is honest.

    A test row gets the model of all training rows, and a training row one of five that each left a fifth out. Each
    model is fitted once, on first need, and may be shared between threads. All of them take rows of ``data.X``, so
    they share its words and categories.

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
        keep_rows: bool = False,
        estimator: Any = None,
    ) -> None:
        check_learnable(data)
        self.data = data
        self._settings = Settings(m=max_m, x=x)
        self._method = METHODS["cssag"].with_arguments(
            projection=projection, regressor=regressor, rule=rule or data.rule, keep_rows=keep_rows
        )
        if estimator is not None:
            self._method = as_method(estimator)
        self._models: dict[bytes, Any] = {}
        self._lock = threading.Lock()

    @cached_property
    def folds(self) -> NDArray:
        """Each row's fold. The test rows share the last number."""
        folds = np.full(len(self.data), FOLDS)
        folds[self.data.train_rows] = self.data.folds(FOLDS, self.data.train_rows)
        return folds

    def rows_for(self, row: int | None) -> NDArray:
        """The rows that the model for a row learns from. For a test row, or None, those are all training rows."""
        rows = self.data.train_rows
        if row is None or self.data.parts[row] == "test":
            return rows
        return rows[self.folds[rows] != self.folds[row]]

    def model(self, progress: Progress = silent) -> Any:
        """The classifier fitted on all training rows."""
        return self.model_for(None, progress)

    def model_for(self, row: int | None, progress: Progress = silent) -> Any:
        """A classifier that did not train on the row at this position."""
        data = self.data
        rows = self.rows_for(row)
        key = rows.tobytes()
        with self._lock:
            if key not in self._models:
                # The caller passes rows of data.X, so that matrix is given as ready-made features.
                ready_made = Dataset(
                    X=data.X, Y=data.Y, labels=data.labels, hierarchy=data.hierarchy, rule=data.rule, groups=data.groups
                )
                self._models[key] = fit(ready_made, rows, self._method, self._settings, progress).estimator
            return self._models[key]

"""The rows that a method learns from, and the rows that judge it."""

from __future__ import annotations

import time
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import threadpool_limits

from hmlc_core.condense.selection import default_L
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.methods import Settings, method_named
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.progress import Progress, silent
from hmlc_core.stratify import stratified_split

if TYPE_CHECKING:
    from hmlc_core.models.base import MultiLabelClassifier

__all__ = ["Experiment"]

# Pooled measures rank all scores at once. Beyond this many, a seeded sample of the rows is scored.
MOST_SCORES = 16_000_000


@dataclass(frozen=True, eq=False)
class Experiment:
    """All that a worker needs of a data set. ``rows`` numbers the scored rows as the data set does."""

    X_train: Any
    Y_train: sparse.csr_matrix
    X: Any
    Y: sparse.csr_matrix
    rows: NDArray[np.intp]
    labels: list[str]
    hierarchy: Hierarchy | None
    rule: str

    @classmethod
    def on_test_rows(cls, data: Dataset) -> Experiment:
        """Learn from the train and valid parts, and score the test part."""
        _check(data)
        return cls.between(data, data.train_rows, data.test_rows)

    @classmethod
    def on_validation_rows(cls, data: Dataset) -> Experiment:
        """Leave the test rows out altogether. Without a valid part, a stratified third of the training rows is one."""
        _check(data)
        rows = data.train_rows
        valid = data.parts[rows] == "valid"
        if not 0 < valid.sum() < len(rows):
            valid = stratified_split(data.Y[rows]) == "test"
        return cls.between(data, rows[~valid], rows[valid])

    @classmethod
    def between(cls, data: Dataset, train: NDArray[np.intp], scored: NDArray[np.intp]) -> Experiment:
        """Learn from some rows and score others."""
        if not len(train) or not len(scored):
            raise InputError("There are too few rows to learn from some and score on others.")
        scored = np.sort(np.random.default_rng(0).permutation(scored)[: MOST_SCORES // len(data.labels)])
        parts = data.X[train], data.Y[train], data.X[scored], data.Y[scored]
        return cls(*parts, scored, data.labels, data.hierarchy, data.rule)

    @property
    def mean_labels(self) -> int:
        """The training rows' mean label count, rounded: the default L."""
        return default_L(self.Y_train)

    def fit(self, method: str, settings: Settings, progress: Progress = silent) -> tuple[MultiLabelClassifier, float]:
        """The fitted estimator, and the CPU seconds that it took on one thread."""
        model = method_named(method).build(settings, self.hierarchy, self.rule)
        with threadpool_limits(1):
            _warm_up(method)
            start = time.thread_time()
            model.fit(self.X_train, self.Y_train, progress=progress)
            return model, time.thread_time() - start


@cache
def _warm_up(method: str) -> None:
    """Fit a toy problem, so that imports and compiled code are not charged to a method's first real fit."""
    X = np.random.default_rng(0).normal(size=(30, 3))
    method_named(method).build(Settings(x=1), Hierarchy("abc", [(0, 1)])).fit(X, X > 0)


def _check(data: Dataset) -> None:
    if data.X is None:
        raise InputError("Methods learn from features, and this data set has none.")
    if not data.has_truth or not data.Y.nnz:
        raise InputError("Methods learn from true labels, and this data set has none.")

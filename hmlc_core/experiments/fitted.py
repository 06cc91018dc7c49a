"""A method fitted on each fold of an experiment, and what it says of the scored rows."""

from __future__ import annotations

import copy
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from threadpoolctl import ThreadpoolController

from hmlc_core.condense.selection import consistent_scores, entry_budgets
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import METHODS, Method, Settings
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.progress import Progress, silent, within

__all__ = ["FittedMethod", "fit_method"]

# Two threads that import scikit-learn at once, as a Dask worker's do, can each get a half-made module.
_IMPORTING = threading.Lock()


@dataclass(frozen=True, eq=False)
class FittedMethod:
    """A model for each fold, and the mean CPU seconds that one took to fit on one thread."""

    experiment: Experiment
    models: list[Any]
    seconds: float

    def at_m(self, m: int) -> FittedMethod:
        """The same models with only their first m components, which needs no new fit."""
        return replace(self, models=[copy.copy(model).set_params(m=m) for model in self.models])

    def scores_and_budgets(self) -> tuple[NDArray, NDArray | None]:
        """For the scored rows: every label's score and, if the method has an L, the smallest L that selects it."""
        parts = [_scores_and_budgets(model, X) for model, X in self._with_features()]
        if len(parts) == 1:
            return parts[0]
        scores, budgets = zip(*parts, strict=True)
        return np.vstack(scores), None if budgets[0] is None else np.vstack(budgets)

    def predicted(self) -> sparse.csr_matrix:
        """The labels that the models give those rows."""
        return sparse.vstack([model.predict_sparse(X) for model, X in self._with_features()], format="csr")

    def own_stop(self) -> dict[str, float]:
        """The L or t at which a model of CSSAG stops by itself. With several folds there is no one value."""
        if len(self.models) > 1 or not hasattr(self.models[0], "stopping"):
            return {}
        return {name: value for name, value in zip("Lt", self.models[0].stopping(), strict=True) if value is not None}

    def _with_features(self) -> Iterator[tuple[Any, Any]]:
        for model, fold in zip(self.models, self.experiment.folds, strict=True):
            yield model, self.experiment.all_X[fold.scored]


def fit_method(experiment: Experiment, method: Method, settings: Settings, progress: Progress = silent) -> FittedMethod:
    """Fit a method on the training rows of each fold. L and t are left to the model: they need no fit."""
    seconds = 0.0
    n_folds = len(experiment.folds)
    settings = replace(settings, L=None, t=None)
    with _IMPORTING:
        models = [method.build(settings, experiment.hierarchy, experiment.rule) for _ in range(n_folds)]
        if isinstance(method.estimator, str) and method.name in METHODS:
            _warm_up(method.name)
        thread_pools = ThreadpoolController()
    with thread_pools.limit(limits=1):
        for done, (model, (rows, _)) in enumerate(zip(models, experiment.folds, strict=True)):
            X = experiment.all_X[rows]
            Y = experiment.all_Y[rows]
            groups = experiment.groups[rows]
            start = time.thread_time()
            model.fit(X, Y, groups=groups, progress=within(progress, done / n_folds, (done + 1) / n_folds))
            seconds += time.thread_time() - start
    return FittedMethod(experiment, models, seconds / n_folds)


def _scores_and_budgets(model: Any, X: Any) -> tuple[NDArray, NDArray | None]:
    """A pruned label ranks last, and its budget is one more than there are labels."""
    if not hasattr(model, "kept_"):
        return model.ranking(X), None
    from hmlc_core.models.hierarchical.classifier import TopLClassifier

    raw = model.decision_function(X)[:, model.kept_]
    hierarchy = Hierarchy(model.hierarchy_.labels) if isinstance(model, TopLClassifier) else model.hierarchy_
    scores = consistent_scores(raw, hierarchy, model.rule, threads=1)
    budgets = entry_budgets(raw, hierarchy, model.rule, threads=1).astype(np.int32)
    return model.widen(scores), model.widen(budgets, len(model.kept_) + 1)


@cache
def _warm_up(name: str) -> None:
    """Fit a toy problem, so that imports and compiled code are not charged to a method's first real fit."""
    X = np.random.default_rng(0).normal(size=(30, 3))
    METHODS[name].build(Settings(x=1), Hierarchy("abc", [(0, 1)])).fit(X, X > 0)

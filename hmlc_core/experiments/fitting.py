"""The one way to fit a method on some rows of a data set, and to score other rows with it."""

from __future__ import annotations

import copy
import threading
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.condense.selection import consistent_scores, entry_budgets
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.methods import Method, Settings
from hmlc_core.progress import Progress, silent

if TYPE_CHECKING:
    from hmlc_core.predictions.trained_model import TrainedModel


# Two threads that import scikit-learn at once, as a Dask worker's do, can each get a half-made module.
IMPORTING = threading.RLock()


def check_learnable(data: object) -> None:
    """Refuse anything but a data set with features and true labels."""
    if not isinstance(data, Dataset):
        raise InputError(f"A model learns from a data set, not a {type(data).__name__}. Open it with hc.load first.")
    if data.features is None or not data.has_truth:
        lacking = "features" if data.features is None else "true labels"
        raise InputError(f"A model learns from features and true labels, and {data.name} has no {lacking}.")


def fit(
    data: Dataset,
    rows: NDArray,
    method: Method,
    settings: Settings,
    progress: Progress = silent,
    like: TrainedModel | None = None,
    *,
    only_seen_labels: bool = False,
) -> TrainedModel:
    """Fit the features and then the estimator, both on exactly these rows or, with none, on the labels' names.

    With ``like``, a model of the same method, a linear model repeats that one's penalty, calibration and threshold.
    With ``only_seen_labels``, a label that none of the rows has is not learnt from its name either.
    """
    if not len(rows) and not data.label_texts:
        raise InputError("There are too few rows to hold one out and still train a model.")
    with IMPORTING:
        from hmlc_core.predictions.trained_model import TrainedModel

        estimator = method.build(settings, data.hierarchy, data.rule)
    estimator.like = like and like.estimator
    encoder = data.fit_features(rows)
    groups = None if data.groups is None else data.groups[rows]
    examples = data.label_examples(encoder)
    if examples and only_seen_labels:
        is_seen = np.isin(examples[1].indices, data.Y[rows].indices)
        examples = (examples[0][is_seen], examples[1][is_seen]) if is_seen.any() else None
    X, Y = data.encode(encoder, rows), data.Y[rows]
    if examples and not len(rows):
        X, Y = examples
        groups = np.zeros(Y.shape[0])  # As one group, none of them is held out.
    estimator.fit(X, Y, groups=groups, examples=examples, progress=progress)
    del estimator.like
    estimator.label_names_ = data.labels
    return TrainedModel(estimator, encoder, data.labels, data.names, data.hierarchy, method.name, len(rows))


def adjusted(model: TrainedModel, **arguments: Any) -> TrainedModel:
    """A copy of a model with arguments that need no new fit: L, t, the rule, or a smaller m where L or t is set."""
    return replace(model, estimator=copy.copy(model.estimator).set_params(**arguments))


def score(model: TrainedModel, data: Dataset, rows: NDArray | None = None) -> Scored:
    """Apply a model to some rows of a data set, or to all, through the model's own features."""
    return Scored([(model, data.encode(model.encoder, rows))])


@dataclass
class Scored:
    """What models say of some rows. ``parts`` has each model with its rows' features: one for each fold."""

    parts: list[tuple[TrainedModel, Any]]

    def adjusted(self, **arguments: Any) -> Scored:
        """The same rows, under models that are ``adjusted``."""
        return Scored([(adjusted(model, **arguments), X) for model, X in self.parts])

    def labels(self) -> sparse.csr_matrix:
        """The labels that the models select."""
        return sparse.vstack([model.estimator.predict_sparse(X) for model, X in self.parts], format="csr")

    def scores(self) -> NDArray:
        """Every label's score. A pruned label ranks last."""
        return np.vstack([model.estimator.ranking(X) for model, X in self.parts])

    def scores_and_budgets(self) -> tuple[NDArray, NDArray | None]:
        """The scores and, if the method has an L, each label's budget: the smallest L that selects it.

        A pruned label's budget is one more than there are labels.
        """
        all_scores = []
        all_budgets = []
        for model, X in self.parts:
            estimator: Any = model.estimator
            if not hasattr(estimator, "kept_"):
                return self.scores(), None
            raw = estimator.decision_function(X)[:, estimator.kept_]
            hierarchy = estimator.selection_hierarchy()
            scores = consistent_scores(raw, hierarchy, estimator.rule, threads=1)
            budgets = entry_budgets(raw, hierarchy, estimator.rule, threads=1).astype(np.int32)
            all_scores.append(estimator.widen(scores))
            all_budgets.append(estimator.widen(budgets, len(model.labels) + 1))
        return np.vstack(all_scores), np.vstack(all_budgets)

"""Matching a model's labels to those of a data set by name."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.cells import quoted
from hmlc_core.predictions.new_rows import encoder_of

__all__ = ["in_order_of"]


def in_order_of(model: Any, data: Dataset) -> Any:
    """One of our fitted estimators, or a ``TrainedModel``, with its columns in the order of ``data.labels``.

    Raises ``InputError`` if the two have different labels. An estimator knows its labels' names from its hierarchy, or
    from a DataFrame as y. Fitted on a bare matrix of flat labels it has none, and only their number can be checked.
    """
    labels = getattr(model, "label_names_", None)
    if hasattr(model, "encoder"):
        encoder = encoder_of(data)
        # The same words can have other weights, if they were counted in other rows.
        if model.encoder.feature_names != encoder.feature_names or model.encoder.vocabularies != encoder.vocabularies:
            raise InputError(
                f"The model's features are not those of {data.name}. Give its predict method the file or table itself."
            )
        labels = model.labels
        model = model.estimator
    if not hasattr(model, "predict_sparse") or not hasattr(model, "classes_"):
        raise InputError(f"The model must be one of hmlc's estimators, and fitted; this {type(model).__name__} is not.")
    if labels is None:
        if len(model.classes_) != len(data.labels):
            raise InputError(f"The model has {len(model.classes_):,} labels, and {data.name} has {len(data.labels):,}.")
        return model
    if labels == data.labels:
        return model
    if unmatched := sorted(set(labels) ^ set(data.labels)):
        raise InputError(
            f"The model and {data.name} have different labels: only one of them has "
            f"{', '.join(map(quoted, unmatched[:3]))}. Train the model again on this data."
        )
    column_of = {label: column for column, label in enumerate(labels)}
    return _Reordered(model, np.array([column_of[label] for label in data.labels]))


@dataclass(frozen=True)
class _Reordered:
    model: Any
    columns: NDArray[np.intp]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        return self.model.predict_proba(X)[:, self.columns]

    def predict_sparse(self, X: Any) -> sparse.csr_matrix:
        return self.model.predict_sparse(X)[:, self.columns].sorted_indices()

    def selected_scores(self, X: Any) -> NDArray[np.float64]:
        return self.model.selected_scores(X)[:, self.columns]

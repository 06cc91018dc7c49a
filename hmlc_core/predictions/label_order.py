"""Matching a model's labels to those of a data set by name."""

from typing import Any

from hmlc_core.predictions.predictions import label_columns


def in_order_of(model: Any, data: Any) -> Any:
    """The model, if it has the data set's labels in their order."""
    return model if isinstance(label_columns(model, data), slice) else None

"""Fitted estimators as plain values and arrays, and back. Only the classes listed here can be made from a file.

The names in ``CLASSES`` and the attributes of those classes are part of the file format. The tests open files of
version 1, and so fail if a change forgets them.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.baselines.clus import ClusHMC, ClusHMCForest
from hmlc_core.models.baselines.frequency import FrequencyClassifier
from hmlc_core.models.baselines.hsvm import HierarchicalSVM
from hmlc_core.models.baselines.tree import Splits
from hmlc_core.models.calibration import Calibration
from hmlc_core.models.hierarchical.classifier import HierarchicalClassifier, TopLClassifier
from hmlc_core.models.hierarchical.components import RidgeComponents
from hmlc_core.models.hierarchical.strong.features import LearnedFeatures
from hmlc_core.models.hierarchical.strong.measurements import StrongOnMeasurements
from hmlc_core.models.hierarchical.strong.network import Network
from hmlc_core.models.hierarchical.strong.word_network import WordNetwork
from hmlc_core.models.hierarchical.strong.words import StrongOnWords
from hmlc_core.models.labelsets.learner import Learner
from hmlc_core.models.labelsets.ppt import PPTClassifier
from hmlc_core.models.labelsets.softmax import SoftmaxRegression
from hmlc_core.models.labelsets.transformations import PT1Classifier, PT2Classifier, PT3Classifier, RAKELClassifier
from hmlc_core.models.linear import LinearClassifiers
from hmlc_core.models.projection import LabelProjection
from hmlc_core.models.scaling import FeatureScaler

__all__ = ["from_plain", "to_plain"]

CLASSES: dict[str, type] = {
    "calibration": Calibration,
    "clus": ClusHMC,
    "clus forest": ClusHMCForest,
    "frequencies": FrequencyClassifier,
    "h-svm": HierarchicalSVM,
    "hierarchical": HierarchicalClassifier,
    "learned features": LearnedFeatures,
    "learner": Learner,
    "linear": LinearClassifiers,
    "network": Network,
    "ppt": PPTClassifier,
    "projection": LabelProjection,
    "pt1": PT1Classifier,
    "pt2": PT2Classifier,
    "pt3": PT3Classifier,
    "rakel": RAKELClassifier,
    "ridge": RidgeComponents,
    "scaler": FeatureScaler,
    "softmax": SoftmaxRegression,
    "splits": Splits,
    "strong on measurements": StrongOnMeasurements,
    "strong on words": StrongOnWords,
    "top l": TopLClassifier,
    "word network": WordNetwork,
}
NAMES = {made: name for name, made in CLASSES.items()}
LEFT_OUT = ("pruning_",)  # it holds each training row's labelset, and predicting does not need it


def to_plain(value: Any) -> Any:
    """What ``write_stored`` can write. Raises ``InputError`` for anything that holds training rows or foreign code."""
    if isinstance(value, StrongOnMeasurements) and value.keep_rows:
        raise InputError(
            "This strong model holds training rows, which a saved model must not. Fit it with keep_rows=False, as "
            "hc.train does."
        )
    if type(value) in NAMES:
        attributes = {name: each for name, each in vars(value).items() if name not in LEFT_OUT}
        return {"class": NAMES[type(value)], "attributes": to_plain(attributes)}
    if isinstance(value, dict):
        return {name: to_plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(each) for each in value]
    if isinstance(value, np.dtype):
        return value.str
    if (
        value is None
        or isinstance(value, str | int | float | np.generic | np.ndarray | Hierarchy)
        or sparse.issparse(value)
    ):
        return value
    raise InputError(f"A model that holds a {type(value).__name__} cannot be saved: opening it would have to run code.")


def from_plain(value: Any) -> Any:
    """The estimator that ``to_plain`` described."""
    if isinstance(value, dict) and "class" in value:
        made: Any = object.__new__(CLASSES[value["class"]])
        vars(made).update(from_plain(value["attributes"]))
        return made
    if isinstance(value, dict):
        return {name: from_plain(each) for name, each in value.items()}
    if isinstance(value, list):
        return [from_plain(each) for each in value]
    return value

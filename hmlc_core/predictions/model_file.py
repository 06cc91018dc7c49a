"""Version 2 of the model file: pieces that hold named arrays and values. docs/reference/model-file.md describes it.

Each piece below lists its entries as (name in the file, attribute in the code, what it must be). Only the first and the
last are the format, so an attribute can be renamed freely. What an entry must be is an ``Array``, a type, a set of the
pieces that may stand there, or a list that holds what each item must be.
"""

from collections import namedtuple
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

import hmlc_core as hc
from hmlc_core.features.encoder import Encoder
from hmlc_core.models.baselines.clus import Splits
from hmlc_core.models.hierarchical.calibrated import CalibratedMargins
from hmlc_core.models.hierarchical.strong import features, measurements, network
from hmlc_core.models.labelsets.softmax import SoftmaxRegression
from hmlc_core.models.ridge import RidgeComponents
from hmlc_core.models.scaling import FeatureScaler

__all__ = ["checked_model", "written"]

# Axes of one name have one length, and an axis without a name has any. Indices point into an axis.
Array = namedtuple("Array", ["dtypes", "axes", "points_into", "container"], defaults=[None, np.ndarray])
FLOATS = (np.float32, np.float64)
INTEGERS = (np.int32, np.int64)
FLAGS = (bool,)
PARAMETER = str | Real | np.generic | hc.Hierarchy | None

FOR_FEATURES = Array(FLOATS, ["features"])
FOR_COLUMNS = Array(FLOATS, ["columns"])
FOR_KEPT = Array(FLOATS, ["kept"])
CHILDREN = Array(INTEGERS, ["nodes"], "nodes")
LINEAR_MAP = Array(FLOATS, [None, None])

SCALER = ("scaler", "scaler_", {"scaler"})
SELECTION = [
    ("counts", "counts_", Array(INTEGERS, ["labels"])),
    ("kept", "kept_", Array(FLAGS, ["labels"])),
    ("kept_hierarchy", "hierarchy_", hc.Hierarchy),
    ("learnt_L", "L_", int),
    ("learnt_t", "t_", Real | None),
]
SCORES_AND_SELECTION = [*SELECTION, SCALER, ("scorer", "scorer_", {"ridge", "margins", "blend"})]
RIDGE = [("projection", "projection", {"projection"}), ("weights", "fitted", Array(FLOATS, [None, "components"]))]
TREES = [
    SCALER,
    ("trees", "trees_", [{"splits"}]),
    ("shares", "shares_", Array(FLOATS, [None, "labels"], None, sparse.csr_matrix)),
]
LABELSETS = Array(FLAGS, [None, "labels"], None, sparse.csr_matrix)
CLASSES = [SCALER, ("learners", "learners_", [{"softmax"}]), ("labelsets", "labelsets_", LABELSETS)]

DESCRIPTION = {"names": [str], "hierarchy": hc.Hierarchy | None, "method": str, "n_rows": int}
ESTIMATORS: dict[str, Any] = {
    "hierarchical": (hc.HierarchicalClassifier, SCORES_AND_SELECTION),
    "top l": (hc.TopLClassifier, SCORES_AND_SELECTION),
    "frequencies": (hc.FrequencyClassifier, [*SELECTION, ("frequencies", "frequencies_", FOR_KEPT)]),
    "h-svm": (hc.HierarchicalSVM, [SCALER, ("weights", "weights_", Array(FLOATS, [None, "labels"]))]),
    "clus": (hc.ClusHMC, TREES),
    "clus forest": (hc.ClusHMCForest, TREES),
    "ppt": (hc.PPTClassifier, CLASSES),
    "pt1": (hc.PT1Classifier, CLASSES),
    "pt2": (hc.PT2Classifier, CLASSES),
    "pt3": (hc.PT3Classifier, CLASSES),
    "rakel": (hc.RAKELClassifier, [*CLASSES, ("voters", "n_voters_", Array(INTEGERS, ["labels"]))]),
}
PIECES = ESTIMATORS | {
    "scaler": (FeatureScaler, [
        ("shift", "shift", FOR_FEATURES),
        ("factor", "factor", FOR_FEATURES),
        ("fill", "fill", FOR_FEATURES),
        ("is_measurement", "is_measurement", Array(FLAGS, ["features"])),
        ("is_word", "is_word", Array(FLAGS, ["features"])),
        ("word_length", "word_length", Real),
        ("sparse", "sparse", bool),
    ]),
    "projection": (hc.LabelProjection, [
        ("mean", "mean_", FOR_KEPT),
        ("encoder", "encoder_", Array(FLOATS, ["kept", "components"])),
        ("components", "components_", Array(FLOATS, ["components", "kept"])),
        ("explained_variance_ratio", "explained_variance_ratio_", Array(FLOATS, ["components"])),
    ]),
    "ridge": (RidgeComponents, RIDGE),
    "margins": (CalibratedMargins, [
        ("members", "members", [[LINEAR_MAP]]),
        ("calibration", "coefficients", Array(FLOATS, [None])),
    ]),
    "blend": (measurements.StrongOnMeasurements, [
        *RIDGE,
        ("features", "features", {"learned features"}),
        ("networks", "networks", [{"network"}]),
        ("network_labels", "network_labels", Array(INTEGERS, ["network labels"], "kept")),
        ("neighbours", "neighbours", {"neighbours", None}),
        ("shares", "shares", Array(FLOATS, [None])),
    ]),
    "learned features": (features.LearnedFeatures, [
        ("columns", "columns", Array(INTEGERS, ["columns"], "features")),
        ("centre", "centre", FOR_COLUMNS),
        ("quantiles", "quantiles", Array(FLOATS, ["columns", None])),
        ("normal_centre", "normal_centre", FOR_COLUMNS),
        ("spread", "spread", FOR_COLUMNS),
        ("weight", "weight", FOR_COLUMNS),
        ("rotation", "rotation", Array(FLOATS, ["columns", None])),
        ("graded", "graded", Array(INTEGERS, [None], "columns")),
    ]),
    "network": (network.Network, [
        ("layers", "layers", [LINEAR_MAP]),
        ("outputs", "outputs", Array(INTEGERS, ["network labels"], "kept")),
    ]),
    "neighbours": (measurements.NearNeighbours, [
        ("rows", "directions", Array(FLOATS, ["rows", "columns"])),
        ("labels", "Y", Array(FLAGS, ["rows", "kept"], None, sparse.csr_matrix)),
    ]),
    "splits": (Splits, [
        ("feature", "feature", Array(INTEGERS, ["nodes"], "features")),
        ("threshold", "threshold", Array(FLOATS, ["nodes"])),
        ("left", "left", CHILDREN),
        ("right", "right", CHILDREN),
    ]),
    "softmax": (SoftmaxRegression, [("weights", "weights", LINEAR_MAP)]),
}  # fmt: skip


def written(value: Any) -> Any:
    """A fitted estimator, or a part of one, as ``write_stored`` takes it. Raises ``InputError`` for foreign code."""
    if isinstance(value, list):
        return [written(item) for item in value]
    if isinstance(value, PARAMETER | np.ndarray | sparse.csr_matrix):
        return value
    for piece, (made, entries) in PIECES.items():
        if type(value) is made:
            parameters = value.get_params(deep=False) if isinstance(value, BaseEstimator) else {}
            return {
                "piece": piece,
                "parameters": {name: written(each) for name, each in parameters.items()},
                **{name: written(getattr(value, attribute)) for name, attribute, _ in entries},
            }
    raise hc.InputError(
        f"A model that holds a {type(value).__name__} cannot be saved: opening it would have to run code."
    )


def checked_model(content: dict[str, Any]) -> hc.TrainedModel:
    """The model in a file. Anything wrong raises an error that ``read_stored`` reports as damage."""
    labels = _read(content["labels"], [str], {})
    encoder = Encoder.from_stored(content["encoder"])
    n_features = len(encoder.feature_names)
    estimator = _read(content["estimator"], set(ESTIMATORS), {"labels": len(labels), "features": n_features})
    estimator.n_features_in_ = n_features
    estimator.multilabel_ = True
    estimator.classes_ = np.tile([0, 1], (len(labels), 1))
    estimator.label_dtype_ = bool
    estimator.label_names_ = labels
    others = {name: _read(content[name], kind, {}) for name, kind in DESCRIPTION.items()}
    model = hc.TrainedModel(estimator, encoder, labels, validation=pd.DataFrame(content["validation"]), **others)
    _require(len(model.names) == len(labels) and model.holds_rows == content["holds_rows"])
    _require(all(each is None or each.labels == labels for each in (model.hierarchy, estimator.hierarchy)))
    # One row and the description meet every linear map and parameter, so those that do not fit fail here.
    row = np.zeros((1, n_features))
    try:
        estimator.predict_sparse(row)
        _require(np.isfinite(estimator.ranking(row)).all() and model.description)
    except hc.InputError as error:
        raise ValueError from error
    return model


def _require(condition: Any) -> None:
    if not condition:
        raise ValueError("The file does not follow the format.")


def _read(value: Any, kind: Any, lengths: dict[str, int]) -> Any:
    """Check a value, and build the pieces in it. ``lengths`` gathers those of the named axes."""
    if isinstance(kind, Array):
        _require(isinstance(value, kind.container) and value.dtype in kind.dtypes)
        for axis, length in zip(kind.axes, value.shape, strict=True):
            _require(not axis or lengths.setdefault(axis, length) == length)
        _require(np.isfinite(value.data if sparse.issparse(value) else value).all())
        if kind.points_into:
            _require(np.isin(value, np.arange(lengths[kind.points_into])).all())
    elif isinstance(kind, list):
        _require(isinstance(value, list) and value)
        # Each item has axes of its own, as each tree has its nodes.
        return [_read(item, kind[0], lengths.copy()) for item in value]
    elif not isinstance(kind, set):
        _require(isinstance(value, kind) and (not isinstance(value, float) or np.isfinite(value)))
    elif value is not None or None not in kind:
        _require(value["piece"] in kind)
        made, entries = PIECES[value["piece"]]
        piece = made.__new__(made)
        if isinstance(piece, BaseEstimator):
            piece = made(**{name: _read(each, PARAMETER, lengths) for name, each in value["parameters"].items()})
        for name, attribute, entry_kind in entries:
            setattr(piece, attribute, _read(value[name], entry_kind, lengths))
        return piece
    return value

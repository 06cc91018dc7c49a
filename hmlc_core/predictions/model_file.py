"""Version 2 of the model file: pieces that hold named arrays and values. docs/reference/model-file.md describes it.

Each piece below lists its entries as (name in the file, attribute in the code, what it must be). Only the first and the
last are the format, so an attribute can be renamed freely. What an entry must be is an array of ``Numbers``, a type, a
set of the pieces that may stand there, or a list that holds what each item must be.
"""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator

import hmlc_core as hc
from hmlc_core.features.encoder import Encoder
from hmlc_core.formats.stored import read_stored
from hmlc_core.models.baselines.clus import Splits
from hmlc_core.models.hierarchical.calibrated import CalibratedMargins
from hmlc_core.models.hierarchical.strong import features, measurements, network
from hmlc_core.models.labelsets.softmax import SoftmaxRegression
from hmlc_core.models.ridge import RidgeComponents
from hmlc_core.models.scaling import FeatureScaler
from hmlc_core.predictions.model_file_version_1 import migrate
from hmlc_core.storage.container import write_stored
from hmlc_core.storage.tables import table_content, table_from_content


class Numbers:
    """An array of finite numbers with these axes. Axes of one name have one length, and one without a name has any.

    With ``into``, the entries are positions along the axis of that name.
    """

    dtypes: tuple = (np.float32, np.float64)

    def __init__(self, *axes: str | None, into: str = "", is_sparse: bool = False) -> None:
        self.axes = axes
        self.into = into
        self.is_sparse = is_sparse

    def check(self, array: Any, lengths: dict[str, int]) -> None:
        """``lengths`` has those of the axes that were met so far, and gains the others."""
        _require(array.dtype in self.dtypes and sparse.issparse(array) == self.is_sparse)
        for axis, length in zip(self.axes, array.shape, strict=True):
            _require(not axis or lengths.setdefault(axis, length) == length)
        _require(np.isfinite(array.data if self.is_sparse else array).all())
        if self.into:
            _require(np.all((array >= 0) & (array < lengths[self.into])))


class Integers(Numbers):
    """Counts or positions."""

    dtypes = (np.int32, np.int64)


class Flags(Numbers):
    """True or false."""

    dtypes = (bool,)


PARAMETER = str | Real | np.generic | hc.Hierarchy | None

FOR_FEATURES = Numbers("features")
FOR_COLUMNS = Numbers("columns")
FOR_KEPT = Numbers("kept")
CHILDREN = Integers("nodes", into="nodes")
LINEAR_MAP = Numbers(None, None)

SCALER = ("scaler", "scaler_", {"scaler"})
SELECTION = [
    ("counts", "counts_", Integers("labels")),
    ("kept", "kept_", Flags("labels")),
    ("kept_hierarchy", "hierarchy_", hc.Hierarchy),
    ("learnt_L", "L_", int),
]
SCORES_AND_SELECTION = [*SELECTION, SCALER, ("scorer", "scorer_", {"ridge", "margins", "blend"})]
RIDGE = [("projection", "projection", {"projection"}), ("weights", "fitted", Numbers(None, "components"))]
TREES = [
    SCALER,
    ("trees", "trees_", [{"splits"}]),
    ("shares", "shares_", Numbers(None, "labels", is_sparse=True)),
]
LABELSETS = Flags(None, "labels", is_sparse=True)
CLASSES = [SCALER, ("learners", "learners_", [{"softmax"}]), ("labelsets", "labelsets_", LABELSETS)]

DESCRIPTION = {"labels": [str], "names": [str], "hierarchy": hc.Hierarchy | None, "method": str, "n_rows": int}
ESTIMATORS: dict[str, Any] = {
    "hierarchical": (hc.HierarchicalClassifier, SCORES_AND_SELECTION),
    "top l": (hc.TopLClassifier, SCORES_AND_SELECTION),
    "frequencies": (hc.FrequencyClassifier, [*SELECTION, ("frequencies", "frequencies_", FOR_KEPT)]),
    "h-svm": (hc.HierarchicalSVM, [SCALER, ("weights", "weights_", Numbers(None, "labels"))]),
    "clus": (hc.ClusHMC, TREES),
    "clus forest": (hc.ClusHMCForest, TREES),
    "ppt": (hc.PPTClassifier, CLASSES),
    "pt1": (hc.PT1Classifier, CLASSES),
    "pt2": (hc.PT2Classifier, CLASSES),
    "pt3": (hc.PT3Classifier, CLASSES),
    "rakel": (hc.RAKELClassifier, [*CLASSES, ("voters", "n_voters_", Integers("labels"))]),
}
OF_EVERY_ESTIMATOR = [
    ("learnt_t", "t_", Real | None),
    ("always_answers", "always_answers_", bool),
    ("path_ends", "path_ends_", Integers(None, into="labels")),
]
PIECES: dict[str, Any] = {name: (made, entries + OF_EVERY_ESTIMATOR) for name, (made, entries) in ESTIMATORS.items()}
PIECES |= {
    "scaler": (FeatureScaler, [
        ("shift", "shift", FOR_FEATURES),
        ("factor", "factor", FOR_FEATURES),
        ("fill", "fill", FOR_FEATURES),
        ("is_measurement", "is_measurement", Flags("features")),
        ("is_word", "is_word", Flags("features")),
        ("word_length", "word_length", Real),
        ("sparse", "sparse", bool),
    ]),
    "projection": (hc.LabelProjection, [
        ("mean", "mean_", FOR_KEPT),
        ("encoder", "encoder_", Numbers("kept", "components")),
        ("components", "components_", Numbers("components", "kept")),
        ("explained_variance_ratio", "explained_variance_ratio_", Numbers("components")),
    ]),
    "ridge": (RidgeComponents, RIDGE),
    "margins": (CalibratedMargins, [
        ("members", "members", [[LINEAR_MAP]]),
        ("calibration", "coefficients", Numbers(None)),
    ]),
    "blend": (measurements.StrongOnMeasurements, [
        *RIDGE,
        ("features", "features", {"learned features"}),
        ("networks", "networks", [{"network"}]),
        ("network_labels", "network_labels", Integers("network labels", into="kept")),
        ("neighbours", "neighbours", {"neighbours", None}),
        ("shares", "shares", Numbers(None)),
    ]),
    "learned features": (features.LearnedFeatures, [
        ("columns", "columns", Integers("columns", into="features")),
        ("centre", "centre", FOR_COLUMNS),
        ("quantiles", "quantiles", Numbers("columns", None)),
        ("normal_centre", "normal_centre", FOR_COLUMNS),
        ("spread", "spread", FOR_COLUMNS),
        ("weight", "weight", FOR_COLUMNS),
        ("rotation", "rotation", Numbers("columns", None)),
        ("graded", "graded", Integers(None, into="columns")),
    ]),
    "network": (network.Network, [
        ("layers", "layers", [LINEAR_MAP]),
        ("outputs", "outputs", Integers("network labels", into="kept")),
    ]),
    "neighbours": (measurements.NearNeighbours, [
        ("rows", "directions", Numbers("rows", "columns")),
        ("labels", "Y", Flags("rows", "kept", is_sparse=True)),
    ]),
    "splits": (Splits, [
        ("feature", "feature", Integers("nodes", into="features")),
        ("threshold", "threshold", Numbers("nodes")),
        ("left", "left", CHILDREN),
        ("right", "right", CHILDREN),
    ]),
    "softmax": (SoftmaxRegression, [("weights", "weights", LINEAR_MAP)]),
}  # fmt: skip


def write_model(model: hc.TrainedModel, target: Any, overwrite: bool = False) -> None:
    """Write to a path or an open file. Raises ``InputError`` if the model holds foreign code."""
    content = {name: getattr(model, name) for name in DESCRIPTION}
    content["holds_rows"] = model.holds_rows
    content["validation"] = model.validation.to_dict("list")
    if len(model.report):
        content["measured"] = {"report": table_content(model.report), "quality": table_content(model.quality)}
    content["encoder"] = model.encoder.to_stored()
    content["estimator"] = _written(model.estimator)
    write_stored(target, "model", content, overwrite)


def read_model(source: Any) -> hc.TrainedModel:
    """Open a file of either version. Raises ``InputError`` if anything in it is wrong."""
    return read_stored(source, "model", _checked_model, migrate)


def _written(value: Any) -> Any:
    """A fitted estimator, or a part of one, as ``write_stored`` takes it."""
    if isinstance(value, list):
        return [_written(item) for item in value]
    if isinstance(value, PARAMETER | np.ndarray | sparse.csr_matrix):
        return value
    for piece, (made, entries) in PIECES.items():
        if type(value) is made:
            parameters = value.get_params(deep=False) if isinstance(value, BaseEstimator) else {}
            return {
                "piece": piece,
                "parameters": {name: _written(each) for name, each in parameters.items()},
                **{name: _written(getattr(value, attribute)) for name, attribute, _ in entries},
            }
    raise hc.InputError(
        f"A model that holds a {type(value).__name__} cannot be saved: opening it would have to run code."
    )


def _checked_model(content: dict[str, Any]) -> hc.TrainedModel:
    """The model in a file. Anything wrong raises an error that ``read_stored`` reports as damage."""
    description = {name: _read(content[name], kind, {}) for name, kind in DESCRIPTION.items()}
    labels = description["labels"]
    encoder = Encoder.from_stored(content["encoder"])
    n_features = len(encoder.feature_names)
    estimator = _read(content["estimator"], set(ESTIMATORS), {"labels": len(labels), "features": n_features})
    estimator.n_features_in_ = n_features
    estimator.multilabel_ = True
    estimator.classes_ = np.tile([0, 1], (len(labels), 1))
    estimator.label_dtype_ = bool
    estimator.label_names_ = labels
    tables = {name: table_from_content(table) for name, table in content.get("measured", {}).items()}
    model = hc.TrainedModel(estimator, encoder, validation=pd.DataFrame(content["validation"]), **description, **tables)
    _require(model.verdict and set(model.report.index) <= set(labels))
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
    if isinstance(kind, Numbers):
        kind.check(value, lengths)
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

"""Apply a model of the open data set to uploaded rows, or to its test rows."""

import copy
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from dashboard import address, widgets
from dashboard.caching import shared
from dashboard.escaping import markdown_text
from dashboard.views.predictions import results
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.new_rows import NewRows, feature_columns, read_new_rows
from hmlc_core.formats.predictions import predict_rows
from hmlc_core.formats.sources import Upload
from hmlc_core.models.heldout import HeldOut
from hmlc_core.models.hierarchical import HierarchicalClassifier
from hmlc_core.models.ppt import PPTClassifier
from hmlc_core.wording import counted

__all__ = ["show"]

MODELS = {
    "ridge": "Ridge scores, then CSSAG (quick)",
    "strong": "Strong scores, then CSSAG (slower, better)",
    "ppt": "PPT: frequent labelsets as classes",
}


def show(data: Dataset) -> list[str]:
    """Draw the tab."""
    if data.X is None or not data.has_truth:
        lacking = "features" if data.X is None else "true labels"
        st.info(f"A model learns from features and true labels, and this data set has no {lacking}.")
        return []
    main, side = st.columns([3, 2], gap="large")
    with main:
        files, new = _upload(data)
    with side:
        kind, fitted, selecting = _settings(data)
    with widgets.progress_bar() as progress:
        model = copy.copy(_held_out(data, kind, **fitted).model(progress)).set_params(**selecting)
    if files and new is None:
        return []
    result = predict_rows(model, data, new)
    with side:
        identity = (data.fingerprint, kind, fitted, selecting, [file.file_id for file in files])
        results.downloads(result, files[0].name.partition(".")[0] if files else f"{data.name}-test", identity)
    with main:
        label = (
            "Row of your file" if files else "Until you drop a file, here are the test rows, which the model never saw"
        )
        row = results.choose_row(label, np.arange(len(result.row_names)), result.row_names)
        results.one_row(result, row, selecting["t"])
    arguments = ", ".join(f"{name}={value!r}" for name, value in (fitted | selecting).items())
    arguments += "" if kind == "ppt" else f", regressor={kind!r}"
    return [
        f"model = hc.{type(model).__name__}(hierarchy=data.hierarchy, {arguments})",
        "model.fit(data.X[data.train_rows], data.Y[data.train_rows])",
        *[f"rows = hc.read_new_rows(data, {', '.join(repr(file.name) for file in files)})"] * bool(files),
        f"predictions = hc.predict_rows(model, data{', rows' * bool(files)})",
        *results.SAVING,
    ]


def _upload(data: Dataset) -> tuple[list[Any], NewRows | None]:
    """The uploaded files, and their rows if they can be read. Only this visitor's session holds them."""
    columns = feature_columns(data)
    files = st.file_uploader(
        f"Drop new rows with the same {counted(len(columns), 'feature column')}, in any order",
        accept_multiple_files=True,
        key="upload-new-rows",
        help="A table, an ARFF file or a LIBSVM file. Label columns are not needed.",
        on_change=lambda: address.put(row=None),
    )
    if not files:
        st.session_state.pop("new rows", None)
        widgets.download_table(pd.DataFrame(columns=["id", *columns]), "new-rows", "An empty table with those columns")
        return [], None
    identity = (data.fingerprint, [file.file_id for file in files])
    if st.session_state.get("new rows", (None,))[0] != identity:
        try:
            with st.spinner("Reading the rows…"):
                new = read_new_rows(data, *(Upload(file.name, file.getvalue()) for file in files))
        except InputError as error:
            st.error(markdown_text(error))
            return files, None
        st.session_state["new rows"] = identity, new
    new = st.session_state["new rows"][1]
    if new.notes:
        st.caption("  \n".join(map(markdown_text, new.notes)))
    return files, new


def _settings(data: Dataset) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The kind of model, the settings that need a fit, and those that act only on selection.

    They start as the Hierarchy page has them.
    """
    kind = "ppt" if data.hierarchy is None else address.get("model", "ridge", among=MODELS, page="hierarchy")
    kind = address.get("model", kind, among=MODELS)
    label = f"Model, fitted on the {counted(len(data.train_rows), 'training row')}"
    st.selectbox(label, list(MODELS), format_func=MODELS.__getitem__, **address.bind("model", kind, resets=("x", "t")))
    x = int(len(data) >= 100) if kind == "ppt" else address.number("x", 0, 0, len(data), page="hierarchy")
    x = address.number("x", x, 0, len(data))
    pruned = "labelsets" if kind == "ppt" else "labels"
    st.slider(f"**x**: drop {pruned} seen this often or less", 0, max(15, x), **address.bind("x", x))
    if kind == "ppt":
        return kind, {"x": x}, {"t": results.threshold(None)}
    m = address.number("m", address.number("m", 50, 1, 200, page="hierarchy"), 1, 200)
    st.slider("**m**: dimensions that the labels are projected to", 1, 200, **address.bind("m", m))
    rule = results.rule(data)
    mean = max(1, int(data.Y[data.train_rows].nnz / len(data.train_rows) + 0.5))
    budget = address.number("L", mean, 1, len(data.labels), page="hierarchy")
    L, t = results.stop_at(data, budget, address.optional("t", page="hierarchy"))
    return kind, {"m": m, "x": x, "rule": rule}, {"L": L, "t": t}


@shared(8)
def _held_out(data: Dataset, kind: str, **settings: Any) -> HeldOut:
    if kind == "ppt":
        return HeldOut(data, estimator=PPTClassifier(hierarchy=data.hierarchy, **settings))
    return HeldOut(data, estimator=HierarchicalClassifier(data.hierarchy, regressor=kind, **settings))

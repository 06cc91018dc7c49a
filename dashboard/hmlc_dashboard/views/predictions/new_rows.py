"""Apply a model of the open data set to uploaded rows, or to its test rows."""

import copy
from typing import Any

import pandas as pd
import streamlit as st

from hmlc_core.condense.selection import default_L
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.predictions.new_rows import NewRows, feature_columns, read_new_rows
from hmlc_core.predictions.predictions import predict_rows
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.confidences import T_SLIDER
from hmlc_dashboard.cooccurrence.graph_scene import DEFAULT_X
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.predictions import results
from hmlc_dashboard.visitor import address, ppt_models, state
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.page import download_table, progress_bar

__all__ = ["show"]

MODELS = {"ridge": "CSSAG, ridge (quick)", "strong": "CSSAG, strong (slower, better)", "ppt": "PPT"}


def show(data: Dataset) -> list[str]:
    """Draw the tab."""
    if data.X is None or not data.has_truth:
        lacking = "features" if data.X is None else "true labels"
        st.info(f"A model learns from features and true labels, and this data set has no {lacking}.")
        return []
    main, side = st.columns([2, 1], gap="medium")
    with main:
        files, new = _upload(data)
    with side:
        kind, x, selecting = _settings(data)
    with main:
        if (files and new is None) or (kind == "ppt" and not ppt_models.may_fit(data, x, True)):
            return []
        if not files and not len(data.test_rows):
            raise InputError("There are too few rows to hold one out for testing. Drop a file of new rows.")
    projection = address.get("projection", "closed", among=("closed", "ancestor"), page="hierarchy")
    models = ppt_models.held_out(data, x, True) if kind == "ppt" else state.held_out(data, x, kind, projection)
    with progress_bar() as progress:
        fitted = models.model(progress)
    result = predict_rows(copy.copy(fitted).set_params(**selecting), data, new)
    with side:
        identity = (data.fingerprint, kind, x, projection, selecting, [file.file_id for file in files])
        results.downloads(result, files[0].name.partition(".")[0] if files else f"{data.name}-test", identity)
    with main:
        label = "**Row** of your file" if files else "**Row** among the test rows, until you drop a file"
        names = result.row_names if files else [data.row_titles[row] for row in data.test_rows]
        row = results.choose_row(label, names, range(len(names)))
        results.one_row(data, result, row, selecting["t"], None if files else data.Y[data.test_rows[row]])
    names = ["x"] if kind == "ppt" else ["m", "x", "rule", "projection", "regressor"]
    learning = _written({name: getattr(fitted, name) for name in names})
    return [
        f"model = hc.{type(fitted).__name__}(hierarchy=data.hierarchy, {learning})",
        "model.fit(data.X[data.train_rows], data.Y[data.train_rows])",
        f"model.set_params({_written(selecting)})  # needs no new fit",
        *[f"rows = hc.read_new_rows(data, {', '.join(repr(file.name) for file in files)})"] * bool(files),
        f"predictions = hc.predict_rows(model, data{', rows' * bool(files)})",
        *results.SAVING,
    ]


def _written(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


def _upload(data: Dataset) -> tuple[list[Any], NewRows | None]:
    """The uploaded files, and their rows if they can be read. Only this visitor's session holds them."""
    columns = feature_columns(data)
    line = st.container(horizontal=True, vertical_alignment="bottom")
    files = line.file_uploader(
        f"**New rows** with the same {counted(len(columns), 'feature column')}, in any order",
        accept_multiple_files=True,
        key="upload-new-rows",
        help="A table, an ARFF file or a LIBSVM file. Label columns are not needed.",
        on_change=lambda: address.put(row=None),
    )
    if not files:
        st.session_state.pop("new rows", None)
        with line:
            download_table(pd.DataFrame(columns=["id", *columns]), "new-rows", "Empty table")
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


def _settings(data: Dataset) -> tuple[str, int, dict[str, Any]]:
    """The kind of model, x, and the settings that need no new fit. They start as the model's own page has them."""
    kind = "ppt" if data.hierarchy is None else address.get("model", "ridge", among=MODELS, page="hierarchy")
    kind = address.get("model", kind, among=MODELS)
    label = f"**Model** fitted on {counted(len(data.train_rows), 'training row')}"
    st.selectbox(label, list(MODELS), format_func=MODELS.__getitem__, **address.bind("model", kind, resets=("x", "t")))
    page = "cooccurrence" if kind == "ppt" else "hierarchy"
    x = address.number("x", DEFAULT_X * (kind == "ppt" and len(data) >= 100), 0, len(data), page=page)
    x = parameters.slider("x", x, 0, max(15, x))
    if kind == "ppt":
        shown = address.get("t", str(T_SLIDER.default), among=T_SLIDER.labels, page=page)
        t = None if shown == "off" else float(shown)
        return kind, x, {"t": parameters.optional_slider("t", t, T_SLIDER.stops[1:])}
    m = parameters.slider("m", address.get("m", 50, page=page), 1, 200)
    mean = default_L(data.Y[data.train_rows])
    L, t = results.stop_at(
        data, address.number("L", mean, 1, len(data.labels), page=page), address.optional("t", page=page)
    )
    return kind, x, {"m": m, "L": L, "t": t, "rule": results.rule(data)}

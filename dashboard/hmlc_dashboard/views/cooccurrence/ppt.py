"""What PPT learns at x, and what it predicts for a row at t."""

from typing import Any

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.ppt_tables import accuracy_by_threshold
from hmlc_core.errors import InputError
from hmlc_core.evaluation.measures import row_accuracy
from hmlc_core.models.labelsets.classes import Pruning
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.confidences import T_SLIDER, Vote
from hmlc_dashboard.cooccurrence.labelset_lists import labelset_lists
from hmlc_dashboard.cooccurrence.prediction_scene import prediction_scene
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.player.component import play, position
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.visitor import address, ppt_models
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices, finder
from hmlc_dashboard.widgets.page import progress_bar

__all__ = ["show"]


def show(data: Dataset, x: int) -> tuple[Pruning | None, bool, list[str]]:
    """Return PPT's pruning, whether it splits, and the Python that fits and scores it."""
    header = st.container(horizontal=True, vertical_alignment="center")
    with header:
        _title(f"What PPT learns at x = {x}")
        split = st.toggle("Split pruned labelsets (PPT-n)", **address.bind("split", address.get("split", True)))
    pruning = None
    try:
        pruning = ppt_models.pruning(data, x, split)
        st.markdown(_summary(data, pruning))
        st.html(_lists(data, x, split))
        _title("What PPT predicts")
        if data.X is None:
            raise InputError("This data has no features, so there is nothing to predict from.")
        if not len(data.test_rows):
            raise InputError("There are too few rows to hold one out for testing.")
        return pruning, split, _prediction(data, x, split, header)
    except InputError as error:
        st.info(markdown_text(error))
        return pruning, split, []


def _title(text: str) -> None:
    st.html(f'<h2 style="margin:0;padding:0;font-size:1.15rem;font-weight:650">{text}</h2>', width="content")


def _summary(data: Dataset, pruning: Pruning) -> str:
    n_rows = len(pruning.labelsets.of_row)
    used = pruning.labelsets.counts[pruning.pieces.getnnz(axis=1) > 0].sum()
    added = pruning.classes.shape[0] - pruning.n_kept
    rows = counted(n_rows, "row" if data.X is None else "training row")
    return (
        "The pruned problem transformation (PPT) treats a row's whole set of labels, its *labelset*, as one class. "
        + "On a hierarchy that is the most specific of its labels that survive x. " * (data.hierarchy is not None)
        + f"Here it learns **{counted(pruning.classes.shape[0], 'class', 'classes')}** from "
        + f"**{used:,} of the {rows}**"
        + (f", counting {counted(added, 'single label')} that splitting left over." if added else ".")
    )


def _prediction(data: Dataset, x: int, split: bool, header: Any) -> list[str]:
    if not ppt_models.may_fit(data, x, split):
        return []
    models = ppt_models.held_out(data, x, split)
    with progress_bar() as progress:
        models.model(progress)
        row = address.get("row", -1, among=range(len(data)))
        if row < 0:
            address.put(row=(row := _telling_row(data, x, split)))
        models.model_for(row, progress)
    with st.container(horizontal=True, vertical_alignment="center"):
        finder("Row", "row", _rows(data), row, label_visibility="collapsed", width=420)
        st.caption(
            "A test row, which the model has not seen."
            if data.parts[row] == "test"
            else "A training row, so its confidences come from a model fitted without its fold."
        )
    scene = _scene(data, x, split, row)
    play(scene, "prediction")
    t = position(scene)["t"]
    accuracy = _accuracies(data, x, split)[[*map(T_SLIDER.label, range(len(T_SLIDER.stops)))].index(t)]
    header.markdown(
        f"Held-out accuracy {'with t off' if t == 'off' else f'at t = {t}'}: **{accuracy:.3f}**", width="content"
    )
    return [
        "",
        "train, test = data.train_rows, data.test_rows",
        f"model = hc.PPTClassifier(x={x}, t={t.replace('off', 'None')}, split={split}, hierarchy=data.hierarchy)",
        "model.fit(data.X[train], data.Y[train])",
        "accuracy = model.score(data.X[test], data.Y[test])",
        "sums = model.predict_proba(data.X[test])",
    ]


@shared(8)
def _rows(data: Dataset) -> Choices:
    return Choices(
        [shorten(name, 80) for name in data.row_titles], [*data.test_rows.tolist(), *data.train_rows.tolist()]
    )


@shared(32)
def _telling_row(data: Dataset, x: int, split: bool) -> int:
    """Among the first test rows, one that summing gets right and the best class does not."""
    model, rows = ppt_models.held_out(data, x, split).model(), data.test_rows[:300]
    X, Y = data.X[rows], data.Y[rows]
    summed = row_accuracy(Y, model.predict_proba(X) > T_SLIDER.default)
    return int(rows[np.argmax(1.2 * summed - row_accuracy(Y, model.predict(X)))])


@shared(32)
def _lists(data: Dataset, x: int, split: bool) -> str:
    return labelset_lists(ppt_models.pruning(data, x, split), data.names, split=split)


@shared(64, "Scoring the test rows…")
def _accuracies(data: Dataset, x: int, split: bool) -> list[float]:
    model, X, Y = ppt_models.held_out(data, x, split).model(), data.X[data.test_rows], data.Y[data.test_rows]
    return [model.score(X, Y), *accuracy_by_threshold(model, X, Y, T_SLIDER.stops[1:])]


@shared(32)
def _scene(data: Dataset, x: int, split: bool, row: int) -> Scene:
    model = ppt_models.held_out(data, x, split).model_for(row)
    vote = Vote(model.class_confidences(data.X[[row]])[0], model.labelsets_, data.Y[row].toarray()[0])
    return prediction_scene(data, vote, model.pruning_.classes, _accuracies(data, x, split))

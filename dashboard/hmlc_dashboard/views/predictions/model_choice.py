"""Choosing the model that labels new rows, and taking it home."""

import copy
import io
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.formats.writers.headings import file_stem
from hmlc_core.progress import Progress
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.graph_scene import DEFAULT_X
from hmlc_dashboard.views.predictions import results
from hmlc_dashboard.visitor import address, jobs, models
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.page import progress_bar
from hmlc_dashboard.widgets.slow_fit import may_fit
from hmlc_dashboard.widgets.stop_sliders import t_slider

__all__ = ["ChosenModel", "choose", "downloads"]

TITLES = {"ridge": "CSSAG, ridge", "linear": "CSSAG, linear", "strong": "CSSAG, strong (slower)", "ppt": "PPT"}
ADVICE = (
    "**Ridge** is the quickest. **Linear** suits text. **Strong** combines several models, and is mostly the best. "
    "**PPT** treats each combination of labels as a class. The Compare page scores them on your data."
)
PAPERS_T = 0.21
LARGEST_M = 200


@dataclass(frozen=True)
class ChosenModel:
    """A fitted estimator with the page's settings, its method's name, the t in force, and the Python that makes it."""

    estimator: Any
    method: str
    t: float | None
    python: list[str]


def choose(data: Dataset, waiting_place: Any) -> ChosenModel | None:
    """Draw the controls, and fit. None if a slow fit waits to be asked for, by a button in ``waiting_place``."""
    kind = "linear" if data.hierarchy is None else address.get("model", "ridge", among=TITLES, page="hierarchy")
    kind = address.get("model", kind, among=TITLES)
    label = f"**Model** fitted on {counted(len(data.train_rows), 'training row')}"
    st.selectbox(label, list(TITLES), format_func=TITLES.__getitem__, help=ADVICE, **address.bind("model", kind))
    x = address.number("x", DEFAULT_X if kind == "ppt" and len(data) >= 100 else 0, 0, len(data))
    x = parameters.slider("x", x, 0, max(15, x))
    return _ppt(data, x, waiting_place) if kind == "ppt" else _cssag(data, kind, x, waiting_place)


def downloads(data: Dataset, chosen: ChosenModel) -> None:
    """The model on screen, or the one that ``hc.train`` makes."""
    st.markdown("**Download a model**")
    stem = file_stem(data.name)
    with st.container(horizontal=True, gap="xsmall"):
        download_button("This model", partial(_this_model, data, chosen), f"{stem}-model.hmlc", key="download-model")
        download_button("Best model", partial(_best_model, data), f"{stem}-best-model.hmlc", key="download-best")
    st.caption(
        "**Best model** first tries several methods on validation rows, which takes a while. Neither file holds your "
        "rows, though it lists the words and categories in them. Open one with **hmlc predict** or **hc.load_model**."
    )


def _ppt(data: Dataset, x: int, waiting_place: Any) -> ChosenModel | None:
    t = t_slider(PAPERS_T, [step / 100 for step in range(1, 100)])
    with waiting_place:
        if not may_fit(data, x, True):
            return None
        with progress_bar() as progress:
            fitted = models.ppt(data, x, True).model(progress)
    flat = "ppt-n" if t is None else "ppt-n-c"
    estimator = copy.copy(fitted).set_params(t=t)
    python = _python(data, f"hc.PPTClassifier(hierarchy=data.hierarchy, x={x}, t={t})")
    return ChosenModel(estimator, flat if data.hierarchy is None else "hierarchical-ppt", t, python)


def _cssag(data: Dataset, kind: str, x: int, waiting_place: Any) -> ChosenModel:
    from hmlc_core.models.projection import default_m

    projection = address.get("projection", "closed", among=("closed", "ancestor"), page="hierarchy")
    # What is shown is what is downloaded, so strong goes without the members that hold training rows.
    options = {"keep_rows": False} if kind == "strong" else {}
    with waiting_place, progress_bar() as progress:
        fitted = models.hierarchical(data, x, kind, projection, **options).model(progress)
    settings: dict[str, Any] = {}
    if fitted.m_ is not None:
        settings["m"] = parameters.slider("m", default_m(data.X, len(data.labels)), 1, LARGEST_M)
    own_L, own_t = fitted.stopping()
    # An L that was set alone, here or on another page, is not cut short by the model's own t.
    L, t = results.stop_at(data, own_L, own_t if address.optional("L") is None else None)
    if own_t is not None:
        st.caption(f"With L off, t = {own_t:g} did best on training rows that were held out.")
        if (L, t) != (None, own_t):
            st.button("Use those", key="own-stop", on_click=address.put, kwargs={"L": None, "t": None})
    settings |= {"L": L, "t": t, "rule": results.rule(data)}
    estimator = copy.copy(fitted).set_params(**settings)
    learning = {"m": fitted.m, "x": x, "rule": fitted.rule, "projection": projection, "regressor": kind} | options
    python = _python(data, f"hc.HierarchicalClassifier(data.hierarchy, {_written(learning)})")
    python.append(f"model.set_params({_written(settings)})  # needs no new fit")
    return ChosenModel(estimator, "cssag" if kind == "ridge" else kind, t, python)


def _python(data: Dataset, estimator: str) -> list[str]:
    groups = "" if data.groups is None else ", groups=data.groups[data.train_rows]"
    return [f"model = {estimator}", f"model.fit(data.X[data.train_rows], data.Y[data.train_rows]{groups})"]


def _written(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


def _this_model(data: Dataset, chosen: ChosenModel) -> bytes:
    from hmlc_core.predictions.trained_model import TrainedModel

    return _file(TrainedModel.of(chosen.estimator, data, chosen.method, len(data.train_rows)))


def _best_model(data: Dataset) -> bytes:
    with progress_bar() as progress:
        return jobs.run(partial(_trained, data), progress, large=True)


def _trained(data: Dataset, progress: Progress) -> bytes:
    from hmlc_core.experiments.training import train

    return _file(train(data, progress=progress))


def _file(model: Any) -> bytes:
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()

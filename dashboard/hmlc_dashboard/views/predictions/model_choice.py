"""Choosing the model that labels new rows, and taking it home."""

import io
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import hmlc_core as hc
from hmlc_core.dataset import Dataset
from hmlc_core.experiments.fitting import adjusted
from hmlc_core.experiments.methods import METHODS, OLD_NAMES, Settings, usual_ppt
from hmlc_core.formats.writers.headings import file_stem
from hmlc_core.wording import counted
from hmlc_dashboard.views.predictions import results
from hmlc_dashboard.visitor import address, jobs, models
from hmlc_dashboard.widgets.choice import choice, toggle
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.model_settings import setting_slider
from hmlc_dashboard.widgets.page import line, progress_bar
from hmlc_dashboard.widgets.slow_fit import may_fit


def choose(data: Dataset, waiting_place: Any) -> tuple[Any, list[str]]:
    """Draw the controls, and return the ``TrainedModel`` and the Python that makes its estimator.

    The model is None while a slow fit waits to be asked for, by a button in ``waiting_place``.
    """
    ppt = usual_ppt(data.hierarchy).name
    offered = [METHODS[name] for name in ("cssag", "linear", "strong", "strong-neighbours", ppt)]
    old_names = OLD_NAMES | {"ppt": ppt}
    name = choice(
        f"**Model** fitted on {counted(len(data.train_rows), 'training row')}",
        "model",
        {method.name: method.title for method in offered},
        old_names.get(address.get("model", ""), "linear" if data.hierarchy is None else "cssag"),
        widget=st.selectbox,
        help="\n".join(f"- **{method.title}.** {method.summary}" for method in offered),
    )
    method = METHODS[name]
    about = "Give a row the labels of its likeliest class, in place of summing all classes' confidences up to t."
    if method.is_ppt and toggle("Best class only", "best", help=about):
        method = replace(method, name="ppt-n" if data.hierarchy is None else name, uses="x", fixed={"t": None})
    settings = Settings(**{setting: setting_slider(setting, data) for setting in method.uses})
    rule: dict[str, Any] = {} if method.is_ppt else {"rule": results.rule(data)}
    with waiting_place:
        if method.is_ppt and not may_fit(data, settings.x, True):
            return None, []
        with progress_bar() as progress:
            model = models.fitted(data, name, Settings(m=settings.m, x=settings.x), None, progress, **rule)
    arguments = method.arguments(settings) | rule
    model = replace(adjusted(model, **arguments), method=method.name)
    if "t" in method.uses and not settings.has_stop:
        stop = "t" if "t" in model.settings else "L"
        st.caption(f"With no L or t set, it stops by itself, at {stop} = {model.settings[stop]:g}.")
    written = "".join(f", {argument}={value!r}" for argument, value in arguments.items())
    groups = "" if data.groups is None else ", groups=data.groups[data.train_rows]"
    return model, [
        f"model = hc.{method.estimator}(hierarchy=data.hierarchy{written})",
        f"model.fit(data.X[data.train_rows], data.Y[data.train_rows]{groups})",
    ]


def downloads(data: Dataset, model: Any) -> None:
    """The model on screen, or the one that ``hc.train`` makes."""
    st.markdown("**Download a model**")
    stem = file_stem(data.name)
    with line(gap="xsmall"):
        download_button("This model", partial(_file, model), f"{stem}-model.hmlc", key="download-model")
        download_button("Best model", partial(_best_model, data), f"{stem}-best-model.hmlc", key="download-best")
    rows = "**This model** holds training rows" if model.holds_rows else "Neither file holds your rows"
    st.caption(
        f"**Best model** first tries several methods on validation rows, which takes a while. {rows}. Both list your "
        "words and categories. Open one with **hmlc predict** or **hc.load_model**."
    )


def _best_model(data: Dataset) -> bytes:
    with progress_bar() as progress:
        return _file(jobs.run(partial(hc.train, data), progress, large=True))


def _file(model: Any) -> bytes:
    file = io.BytesIO()
    model.save(file)
    return file.getvalue()

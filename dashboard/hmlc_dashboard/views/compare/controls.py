"""The Compare page's controls: the methods, the four sliders, the rows that judge, and the view."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import THRESHOLDS
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings, default_methods, suitable_methods
from hmlc_core.experiments.sweeps import DIMENSIONS
from hmlc_core.models.projection import default_m
from hmlc_dashboard.views.compare.runs import Plan, experiment_on, is_large
from hmlc_dashboard.visitor import address, models
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.stop_sliders import L_slider, t_slider

__all__ = ["folds_switch", "plan", "view_choice"]

LARGEST_X = 30
FOLDS = 5


def plan(data: Dataset) -> Plan:
    """Draw the methods and the sliders, and return what they ask for."""
    folds = min(FOLDS, len(data)) if address.get("cv", False) else None
    experiment = experiment_on(data, folds)
    return Plan(data, experiment, folds, [BASELINE, *_method_picker(data)], _sliders(data, experiment))


def folds_switch() -> None:
    """Cross-validation, or the test rows."""
    about = f"Score every row once, by a model of the other {FOLDS - 1} folds: surer on small data, and slower."
    st.toggle("Cross-validate", help=about, **address.bind("cv", address.get("cv", False), resets=("row",)))


def view_choice(views: dict[str, str]) -> str:
    """One of some views, by the name that the address has for it."""
    view = address.get("view", next(iter(views)), among=views)
    bound = address.bind("view", view)
    st.segmented_control(
        "View", list(views), format_func=views.__getitem__, required=True, label_visibility="collapsed", **bound
    )
    return view


def _method_picker(data: Dataset) -> list[str]:
    offered = [name for name in suitable_methods(data.hierarchy) if name != BASELINE]
    named = address.get("methods", "").split() or _quick_methods(data)
    picked = st.session_state["compare-methods"] = [name for name in offered if name in named]
    st.pills(
        "**Methods** to compare. The label frequencies alone are always there, as the baseline",
        offered,
        selection_mode="multi",
        format_func=lambda name: METHODS[name].title,
        help="\n".join(f"- **{METHODS[name].title}.** {METHODS[name].summary}" for name in offered),
        key="compare-methods",
        on_change=lambda: address.put(methods=" ".join(st.session_state["compare-methods"]) or "none"),
    )
    return picked


def _quick_methods(data: Dataset) -> list[str]:
    """The library's first comparison, or only the linear models where the others would take minutes."""
    try:
        slow = is_large(data) or models.is_slow(data, _opening_x(data), True)
    except InputError:
        slow = False
    return ["cssag", "linear"] if slow else default_methods(data.hierarchy)


def _opening_x(data: Dataset) -> int:
    return 2 if data.hierarchy is None else 0


def _sliders(data: Dataset, experiment: Experiment) -> Settings:
    """L and t change the results at once; m and x need a new fit."""
    own_stop = (
        "With L and t both off, each method stops where it would by itself: CSSAG at a t that it learnt from the "
        "training rows, PPT-c at 0.21 and CLUS-HMC at 0.5. The baseline, PT1, PT2 and RAKEL always do."
    )
    usual_m = min(default_m(data.X, len(data.labels)), len(data.labels))
    columns = st.columns(4, gap="medium", vertical_alignment="bottom")
    with columns[0]:
        L = L_slider(None, experiment.largest_L, help=own_stop)
    with columns[1]:
        m = parameters.slider("m", usual_m, 1, max(2, min(max(DIMENSIONS), len(data.labels))))
    with columns[2]:
        x = parameters.slider("x", _opening_x(data), 0, min(len(data), max(LARGEST_X, address.get("x", 0))))
    with columns[3]:
        t = t_slider(None, THRESHOLDS, help=own_stop)
    return Settings(L, m, x, t)

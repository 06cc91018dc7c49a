"""The Compare page's choice of methods, and its four sliders."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import THRESHOLDS, largest_budget
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings, default_methods, suitable_methods
from hmlc_core.experiments.sweeps import DIMENSIONS
from hmlc_core.hierarchy import Hierarchy
from hmlc_dashboard.visitor import address, ppt_models
from hmlc_dashboard.widgets import parameters

__all__ = ["method_picker", "sliders"]

LARGEST_X = 30


def method_picker(data: Dataset, *, large: bool) -> list[str]:
    """The methods picked, in the registry's order."""
    offered = [name for name in suitable_methods(data.hierarchy) if name != BASELINE]
    named = address.get("methods", "").split() or _quick_methods(data, large=large)
    picked = st.session_state["compare-methods"] = [name for name in offered if name in named]
    st.pills(
        "**Methods** to compare; the label frequencies alone are always there, as the floor",
        offered,
        selection_mode="multi",
        format_func=lambda name: METHODS[name].title,
        help="\n".join(f"- **{METHODS[name].title}.** {METHODS[name].summary}" for name in offered),
        key="compare-methods",
        on_change=lambda: address.put(methods=" ".join(st.session_state["compare-methods"]) or "none"),
    )
    return picked


def _quick_methods(data: Dataset, *, large: bool) -> list[str]:
    """The library's first comparison, or only ridge where the others would take minutes."""
    try:
        slow = large or ppt_models.is_slow(data, _opening_x(data.hierarchy), True)
    except InputError:
        slow = False
    return ["cssag"] if slow else default_methods(data.hierarchy)


def _opening_x(hierarchy: Hierarchy | None) -> int:
    return 2 if hierarchy is None else 0


def sliders(experiment: Experiment) -> Settings:
    """L and t change the results at once; m and x need a new fit."""
    columns = st.columns(4, gap="medium", vertical_alignment="bottom")
    with columns[0]:
        L = parameters.slider("L", experiment.mean_labels, 1, max(2, largest_budget(experiment)))
    with columns[1]:
        m = parameters.slider("m", 50, 1, max(2, min(max(DIMENSIONS), len(experiment.labels))))
    with columns[2]:
        x = parameters.slider("x", _opening_x(experiment.hierarchy), 0, LARGEST_X)
    with columns[3]:
        about = "Off, CSSAG stops at L alone, PPT-c uses 0.21 and CLUS-HMC 0.5. PT1, PT2 and RAKEL keep their own."
        t = parameters.optional_slider("t", None, THRESHOLDS, help=about)
    return Settings(L, m, x, t)

"""The Compare page's choice of methods, and its four sliders."""

import streamlit as st

from dashboard import address
from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.experiment import Experiment
from hmlc_core.evaluation.methods import FLOOR, METHODS, Settings, default_methods, suitable_methods
from hmlc_core.evaluation.sweeps import DIMENSIONS
from hmlc_core.evaluation.trial import THRESHOLDS, largest_budget

__all__ = ["method_picker", "sliders"]

LARGEST_X = 30


def method_picker(data: Dataset, *, large: bool) -> list[str]:
    """The methods picked, in the registry's order. On large data only ridge is quick enough to start with."""
    offered = [name for name in suitable_methods(data.hierarchy) if name != FLOOR]
    named = address.get("methods", "cssag" if large else " ".join(default_methods(data.hierarchy))).split()
    picked = st.session_state["compare-methods"] = [name for name in offered if name in named]
    st.pills(
        "Methods to set beside the label frequencies",
        offered,
        selection_mode="multi",
        format_func=lambda name: METHODS[name].title,
        help="\n".join(f"- **{METHODS[name].title}.** {METHODS[name].summary}" for name in offered),
        key="compare-methods",
        on_change=lambda: address.put(methods=" ".join(st.session_state["compare-methods"]) or "none"),
    )
    return picked


def sliders(experiment: Experiment) -> Settings:
    """L and t change the results at once; m and x need a new fit."""
    last_L, last_m = max(2, largest_budget(experiment)), max(2, min(max(DIMENSIONS), len(experiment.labels)))
    L = address.number("L", experiment.mean_labels, 1, last_L)
    m = address.number("m", 50, 1, last_m)
    x = address.number("x", 2 if experiment.hierarchy is None else 0, 0, LARGEST_X)
    t = round(address.number("t", 0.0, 0.0, max(THRESHOLDS)), 2) or None
    columns = st.columns(4, gap="medium", vertical_alignment="bottom")
    columns[0].slider("**L** · labels to pick per row", 1, last_L, **address.bind("L", L))
    columns[1].slider("**m** · label dimensions", 1, last_m, **address.bind("m", m))
    columns[2].slider("**x** · prune counts up to x", 0, LARGEST_X, **address.bind("x", x))
    columns[3].select_slider(
        "**t** · score to exceed",
        ["off", *reversed(THRESHOLDS)],
        help="Off, CSSAG stops at L alone, PPT-c uses .21 and CLUS-HMC .5. PT1, PT2 and RAKEL keep their own.",
        **address.bind("t", t or "off"),
    )
    return Settings(L, m, x, t)

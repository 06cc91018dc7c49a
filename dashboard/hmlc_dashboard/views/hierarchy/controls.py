"""The row of controls above the player."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.condensation.excerpt import MOST_DRAWN
from hmlc_dashboard.views.hierarchy.source import OWN, Source, opening_L, row_entries, sources
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.finder import finder
from hmlc_dashboard.widgets.run_widgets import rule_choice

__all__ = ["drawn_budget", "show"]

_MOST_COMPONENTS = 200
_RESTART = ("step", "focus")
_PROJECTIONS = {"closed": "PCA of the label vectors", "ancestor": "Kernel PCA, ancestor kernel"}


def drawn_budget(data: Dataset) -> int:
    """How many labels to draw, unless the run needs more."""
    return address.number("labels", max(12, min(2 * opening_L(data), 20)), 10, MOST_DRAWN)


def show(data: Dataset) -> Source:
    """Draw the controls, and return what they say."""
    assert data.hierarchy is not None
    (rows, opening), kinds = row_entries(data), sources(data)
    source = Source(
        row=address.get("row", opening, among=range(len(data))),
        model=address.get("model", next(iter(kinds)), among=kinds),
        m=address.number("m", 50, 1, _MOST_COMPONENTS),
        x=address.number("x", 0, 0, len(data)),
        projection=address.get("projection", "closed", among=_PROJECTIONS),
        rule=address.get("rule", data.rule, among=("and", "or")),
    )
    with st.container(horizontal=True, vertical_alignment="bottom", key="hierarchy-controls"):
        which = "rows" if data.scores is not None else "test rows"
        order = f"First the {which} with the most condensations at this page's opening settings. Type to find a row."
        finder("**Row** to predict", "row", rows, source.row, _RESTART, help=order)
        if source.model != OWN:
            parameters.slider("m", source.m, 1, _MOST_COMPONENTS, _RESTART)
            parameters.slider("x", source.x, 0, max(min(50, len(data) // 4), source.x, 1), _RESTART)
        if not data.hierarchy.is_tree:
            rule_choice(data.rule)
        with st.popover("More"):
            _more(data, source, kinds)
    return source


def _more(data: Dataset, source: Source, kinds: dict[str, str]) -> None:
    st.toggle("Compare with the true optimum", **address.bind("optimum", address.get("optimum", False)))
    st.slider("Labels to draw, unless the run needs more", 10, MOST_DRAWN, **address.bind("labels", drawn_budget(data)))
    st.radio(
        "Scores", list(kinds), format_func=kinds.__getitem__, **address.bind("model", source.model, resets=_RESTART)
    )
    if source.model != OWN:
        bound = address.bind("projection", source.projection, resets=_RESTART)
        st.radio("Projection to m components", list(_PROJECTIONS), format_func=_PROJECTIONS.__getitem__, **bound)

"""The controls above the player: which row, which scores and which rule."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.condensation.excerpt import MOST_DRAWN
from hmlc_dashboard.views.hierarchy.source import MOST_COMPONENTS, Source, opening_L, opening_m, row_choices, sources
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.finder import finder
from hmlc_dashboard.widgets.run_widgets import rule_choice

__all__ = ["drawn_budget", "show"]

_PROJECTIONS = {"closed": "PCA of the label vectors", "ancestor": "Kernel PCA, ancestor kernel"}


def drawn_budget(data: Dataset) -> int:
    """How many labels to draw, unless the run needs more."""
    return address.number("labels", max(12, min(2 * opening_L(data), 16)), 10, MOST_DRAWN)


def show(data: Dataset) -> Source:
    """Draw the controls in one line, and return what they and the player's m and x say."""
    assert data.hierarchy is not None
    rows = row_choices(data)
    kinds = sources(data)
    source = Source(
        row=address.get("row", rows.opening, among=range(len(data))),
        model=address.get("model", next(iter(kinds)), among=kinds),
        m=address.number("m", opening_m(data), 1, MOST_COMPONENTS),
        x=address.number("x", 0, 0, len(data)),
        projection=address.get("projection", "closed", among=_PROJECTIONS),
        rule=address.get("rule", data.rule, among=("and", "or")),
    )
    order = "Rows that condense most at the opening settings come first. Type to find a row."
    finder("**Row**", "row", rows.choices, source.row, ("step", "focus"), help=order)
    if not data.hierarchy.is_tree:
        rule_choice(data.rule, keep_place=True, label_visibility="collapsed")
    with st.popover("More"):
        _more(data, source, kinds)
    return source


def _more(data: Dataset, source: Source, kinds: dict[str, str]) -> None:
    st.toggle("Compare with the true optimum", **address.bind("optimum", address.get("optimum", False)))
    st.slider("Labels to draw, unless the run needs more", 10, MOST_DRAWN, **address.bind("labels", drawn_budget(data)))
    st.radio("Scores", list(kinds), format_func=kinds.__getitem__, **address.bind("model", source.model))
    if source.model in ("ridge", "strong"):
        bound = address.bind("projection", source.projection)
        st.radio("Projection to m components", list(_PROJECTIONS), format_func=_PROJECTIONS.__getitem__, **bound)

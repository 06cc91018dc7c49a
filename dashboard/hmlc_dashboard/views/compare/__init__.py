"""Compare: which method, settings or predictor is best here, is the lead real, and where does it go wrong?"""

import streamlit as st

from hmlc_dashboard.views.compare import methods, predictors
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.editing import NOT_SCORED
from hmlc_dashboard.widgets.page import heading, python_lines

__all__ = ["show"]

METHODS_TAB = "Fit methods"
PREDICTORS_TAB = "Your own predictors"
# Each draws its tab and returns the Python that gives its result.
TABS = {METHODS_TAB: methods.show, PREDICTORS_TAB: predictors.show}


def show() -> None:
    """Draw the page."""
    heading("Compare", "Which method or predictor is best here, is its lead real, and where does it go wrong?")
    data = state.current()
    names = list(TABS)
    if not data.has_truth or not data.Y.nnz:
        st.info("Predictions are judged against true labels, and this data set has none. Add them on the Data page.")
        return
    opens_on_scores = data.features is None or (data.scores is not None and not address.get("methods", ""))
    chosen = address.get("tab", PREDICTORS_TAB if opens_on_scores else METHODS_TAB, among=names)
    tabs = st.tabs(names, **address.bind("tab", chosen, resets=("view", "method", "row", "label", "pair")))
    with tabs[names.index(chosen)]:
        lines = TABS[chosen](data)
        if lines and any(edit.suggested for edit in data.edits):
            st.caption(NOT_SCORED)
        if lines:
            python_lines(data, *lines)

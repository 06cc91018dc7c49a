"""Compare: which method, settings or predictor is best here, is the lead real, and where does it go wrong?"""

import streamlit as st

from hmlc_dashboard.views.compare import methods, predictors
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.choice import tabs
from hmlc_dashboard.widgets.editing import NOT_SCORED
from hmlc_dashboard.widgets.page import heading, python_lines

METHODS_TAB = "Fit methods"
PREDICTORS_TAB = "Your own predictors"
# Each draws its tab and returns the Python that gives its result.
TABS = {METHODS_TAB: methods.show, PREDICTORS_TAB: predictors.show}


def show() -> None:
    """Draw the page."""
    heading("Compare", "Which method or predictor is best here, is its lead real, and where does it go wrong?")
    data = state.current()
    if not data.has_truth or not data.Y.nnz:
        st.info("Predictions are judged against true labels, and this data set has none. Add them on the Data page.")
        return
    opens_on_scores = data.features is None or (data.scores is not None and not address.get("methods", ""))
    default = PREDICTORS_TAB if opens_on_scores else METHODS_TAB
    title, tab = tabs(TABS, default, resets=("view", "method", "row", "label", "pair"))
    with tab:
        if lines := TABS[title](data):
            if any(edit.suggested for edit in data.edits):
                st.caption(NOT_SCORED)
            python_lines(data, *lines)

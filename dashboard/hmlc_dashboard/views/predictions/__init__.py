"""The Predictions page."""

import streamlit as st

from hmlc_dashboard.views.predictions import new_rows, own_scores
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.page import heading, python_lines

__all__ = ["show"]

# Each draws its tab and returns the Python that gives its result.
TABS = {"Apply a model": new_rows.show, "Repair your own scores": own_scores.show}


def show() -> None:
    """Draw the page."""
    heading("Predictions", "Which labels does each row get? Look at them, and download them all.")
    data = state.current()
    names = list(TABS)
    chosen = address.get("tab", names[data.scores is not None], among=names)
    with st.tabs(names, **address.bind("tab", chosen))[names.index(chosen)]:
        if lines := TABS[chosen](data):
            python_lines(data, *lines)

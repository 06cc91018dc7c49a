"""The Diagnostics page. Only the open tab is computed."""

from pathlib import Path

import streamlit as st

from hmlc_dashboard.views.diagnostics import combinations, downloads, findings, numbers, spread
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.page import heading, python_lines

__all__ = ["show"]

# Each draws its tab and returns the Python that gives its numbers.
TABS = {
    "Findings": findings.show,
    "Statistics": numbers.statistics,
    "Labels": spread.labels,
    "Labelsets": combinations.labelsets,
    "Pairs": combinations.pairs,
    "Levels": spread.hierarchy,
    "Spectrum": spread.spectrum,
    "Side by side": numbers.side_by_side,
    "Downloads": downloads.show,
}


def show() -> None:
    """Draw the page."""
    heading("Diagnostics", "What is in this data set, and what will hurt a model?")
    st.html(Path(__file__).with_name("page.css"))
    data = state.current()
    names = [name for name in TABS if name != "Levels" or data.hierarchy is not None]
    if not data.Y.nnz:
        st.info(
            "No row has a true label, so only the features and the hierarchy are checked. Add labels on the Data page."
        )
        names = ["Findings"]
    chosen = address.get("tab", names[0], among=names)
    with st.tabs(names, **address.bind("tab", chosen))[names.index(chosen)]:
        python_lines(data, *TABS[chosen](data))

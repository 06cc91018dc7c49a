"""The Diagnostics page. Only the open tab is computed."""

from pathlib import Path

import streamlit as st

from hmlc_dashboard.views.diagnostics import combinations, downloads, findings, numbers, spread
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.choice import tabs
from hmlc_dashboard.widgets.page import heading, python_lines

# Each view draws itself and returns the Python that gives its numbers. In an address, ``tab`` names a view or a tab.
TABS = {
    "Findings": {"Findings": findings.show},
    "Statistics": {"Statistics": numbers.statistics, "Side by side": numbers.side_by_side},
    "Labels": {"Labels": spread.labels, "Levels": spread.hierarchy, "Spectrum": spread.spectrum},
    "Combinations": {"Labelsets": combinations.labelsets, "Pairs": combinations.pairs},
    "Downloads": {"Downloads": downloads.show},
}
TITLES = {"Statistics": "This data set", "Side by side": "Beside another", "Labels": "Frequencies"}


def show() -> None:
    """Draw the page."""
    heading("Diagnostics", "What is in this data set, and what will hurt a model?")
    st.html(Path(__file__).with_name("page.css"))
    whole = state.current()
    data = whole.labelled
    names = list(TABS)
    if data is not whole:
        st.caption(f"Everything here counts only the rows that a person has labelled: {len(data):,} of {len(whole):,}.")
    if not data.Y.nnz:
        st.info("No row has a true label, so only the features and the hierarchy are checked.")
        names = ["Findings"]
    wanted = address.get("tab", "")
    tab, container = tabs(names, default=next((name for name in names if wanted in TABS[name]), ""))
    views = [name for name in TABS[tab] if name != "Levels" or data.hierarchy]
    view = wanted if wanted in views else views[0]
    with container:
        if len(views) > 1:
            key = f"view-of-{views[0]}"
            st.session_state[key] = view
            st.segmented_control(
                "View",
                views,
                format_func=lambda name: TITLES.get(name, name),
                required=True,
                label_visibility="collapsed",
                key=key,
                on_change=lambda: address.put(tab=st.session_state[key]),
            )
        python_lines(data, *TABS[tab][view](data))

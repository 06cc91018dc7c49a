"""The sidebar: which data set is open, and what it holds."""

import streamlit as st

from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import pages, state
from hmlc_dashboard.widgets.data_facts import facts

__all__ = ["show"]


def show() -> None:
    """Draw the sidebar."""
    data, titles = state.current(), state.choices()
    st.session_state["data-choice"] = st.session_state["data name"]
    with st.sidebar:
        st.selectbox("Data set", list(titles), format_func=titles.__getitem__, key="data-choice", on_change=_choose)
        st.markdown("  \n".join(facts(data)))
        if data.notes:
            with st.expander(f"Notes from loading ({len(data.notes)})"):
                for note in data.notes:
                    st.caption(markdown_text(note))
        st.page_link(pages.page("data"), label="Open other data", icon=":material/folder_open:")
        if data.credit:
            st.caption(markdown_text(data.credit))


def _choose() -> None:
    state.open_named(st.session_state["data-choice"])
    st.session_state["data just opened"] = True

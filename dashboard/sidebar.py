"""The sidebar: which data set is open, and what it holds."""

import streamlit as st

from dashboard import pages, state
from dashboard.escaping import markdown_text
from hmlc_core.dataset import Dataset
from hmlc_core.wording import counted

__all__ = ["facts", "show"]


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


def facts(data: Dataset) -> list[str]:
    """A data set's sizes, as lines of Markdown."""
    shape = "flat" if data.hierarchy is None else "in a tree" if data.hierarchy.is_tree else "in a DAG"
    sizes = [
        _bold(counted(len(data), "row")),
        _bold(counted(len(data.feature_names), "feature")) if data.X is not None else "no features",
        f"{_bold(counted(len(data.labels), 'label'))}, {shape}",
        f"**{data.Y.nnz / max(1, len(data)):.1f}** labels per row" if data.has_truth else "no true labels",
    ]
    return sizes + ["scores from your own model"] * (data.scores is not None)


def _bold(phrase: str) -> str:
    return "**" + phrase.replace(" ", "** ", 1)

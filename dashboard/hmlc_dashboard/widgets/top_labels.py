"""A first look at a data set's labels."""

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import html_text, shorten

__all__ = ["show_top_labels"]

TOPS = 6
CHILDREN = 4
FLAT_LABELS = 15
BRANCH = "margin:0 0 .3em .4em;padding-left:.7em;border-left:2px solid #8886"


def show_top_labels(data: Dataset) -> None:
    """The commonest labels: those at the top of the hierarchy with their children, or flat ones."""
    hierarchy = data.hierarchy
    if hierarchy is None:
        st.html(_label_list(data, np.arange(len(data.labels)), FLAT_LABELS))
        st.caption("The commonest labels, with their numbers of rows. They have no hierarchy.")
        return
    tops = np.flatnonzero(np.diff(hierarchy.parent_start) == 0)
    lines = [
        f"<div><b>{_label(data, top)}</b><div style='{BRANCH}'>"
        f"{_label_list(data, hierarchy.children(top), CHILDREN)}</div></div>"
        for top in _commonest(data, tops)[:TOPS]
    ]
    st.html(f"<div class='hmlc-top-labels' style='font-size:.92em;overflow-wrap:anywhere'>{''.join(lines)}</div>")
    some = f"{TOPS} of the {len(tops):,} top labels" if len(tops) > TOPS else "The top labels"
    counts = ", with their numbers of rows" if data.has_truth else ""
    st.caption(f"{some} and their children{counts}. The hierarchy has {counted(int(hierarchy.depth.max()), 'level')}.")


def _commonest(data: Dataset, columns: np.ndarray) -> list[int]:
    return columns[np.argsort(-data.counts[columns], kind="stable")].tolist()


def _label(data: Dataset, column: int) -> str:
    count = (
        f"&nbsp;<span style='opacity:.75;font-weight:400'>({data.counts[column]:,})</span>" if data.has_truth else ""
    )
    return html_text(shorten(data.names[column], 40)) + count


def _label_list(data: Dataset, columns: np.ndarray, most: int) -> str:
    shown = [_label(data, column) for column in _commonest(data, columns)[:most]]
    return " · ".join([*shown, f"and {len(columns) - most:,} more"] if len(columns) > most else shown)

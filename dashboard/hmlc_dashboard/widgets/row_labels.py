"""The labels that one row gets, as a sentence and an outline."""

import numpy as np
import streamlit as st

from hmlc_core.wording import counted
from hmlc_dashboard.drawing.outcomes import outcome_counts
from hmlc_dashboard.drawing.outline import Row, row_outline
from hmlc_dashboard.widgets.page import chart


def show_labels(row: Row, t: float | None) -> None:
    """Draw the row's best labels beside their scores, with a line at t."""
    st.markdown(_sentence(row))
    chart(row_outline(row, t), "row-scores", config={"displayModeBar": False})
    sentences = ["A bar is a label's score, blue if the label is selected."]
    if row.data.hierarchy is not None:
        sentences.append("Each label hangs from its nearest ancestor here.")
    wanted, kinds = (row.selected, "selected") if row.truth is None else (row.selected | row.truth, "selected or true")
    if hidden := np.count_nonzero(np.delete(wanted, row.shown)):
        sentences.append(f"Not drawn: {hidden:,} more that are {kinds}.")
    st.caption(" ".join(sentences))


def _sentence(row: Row) -> str:
    count = int(row.selected.sum())
    sentence = f"This row gets **{counted(count, 'label')}**"
    if row.truth is not None:
        hits = int((row.selected & row.truth).sum())
        sentence += f": {outcome_counts(hits, count - hits, int(row.truth.sum()) - hits)}"
    if len(row.changed):
        sentence += f". The repair changed {len(row.changed):,} of its scores"
    return f"{sentence}."

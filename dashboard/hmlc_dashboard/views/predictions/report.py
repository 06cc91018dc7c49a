"""How good the model is: in all, and for each label."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.views.predictions.model_choice import Choice
from hmlc_dashboard.widgets.editing import NOT_SCORED
from hmlc_dashboard.widgets.label_report import label_report_table
from hmlc_dashboard.widgets.rows_link import open_rows
from hmlc_dashboard.widgets.similar_rows import label_names


def show(data: Dataset, chosen: Choice, *, expanded: bool) -> None:
    """The verdict, over a table whose lines lead to their rows."""
    model = chosen.model
    st.markdown(f"**How good is the model?** {model.verdict}")
    if model.report.empty:
        return
    if any(edit.suggested for edit in data.edits):
        st.caption(NOT_SCORED)
    names = dict(zip(data.labels, label_names(data), strict=True))
    with st.expander("Each label, the worst first. Click a line to see its rows.", expanded):
        label = label_report_table(model.report, names, "label-report")
    if label is not None:
        column = data.labels.index(label)
        wrong = chosen.trial.mistakes(data).worst_rows([column]).row
        title = f"Held-out rows in which the model misses or wrongly gives {names[label]}"
        if len(wrong):
            open_rows(rows=wrong, title=title)
        open_rows(labels=[column])

"""Editing whole labels."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.phrases import listed
from hmlc_core.edits.edit import Edit
from hmlc_core.edits.sentences import label_titles
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.editing import try_edits, undo_bar
from hmlc_dashboard.widgets.finder import finder
from hmlc_dashboard.widgets.label_choices import label_box, label_choices
from hmlc_dashboard.widgets.label_editor import label_editor
from hmlc_dashboard.widgets.rows_link import rows_button

__all__ = ["show"]


def show(data: Dataset) -> list[str]:
    """One label with what can be done to it, beside the form for a new one."""
    choices = label_choices(data)
    column = address.get("edit", choices.order[0], among=range(len(data.labels)))
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(border=True):
        finder("Label to edit", "edit", choices, column)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(markdown_text(_place(data, column)), width="stretch")
            rows_button(f"Show its {counted(int(data.counts[column]), 'row')}", key="label-rows", labels=[column])
        label_editor(data, column)
    with right, st.form("new-label", clear_on_submit=True):
        name = st.text_input("New label").strip()
        parent = label_box(data, "Under", placeholder="No parent")
        if st.form_submit_button("Create", icon=":material/add:") and name:
            try_edits(data, [Edit("new label", label=name, to="" if parent is None else data.labels[parent])])
            st.rerun()
    undo_bar()
    return [f'data = hc.apply_edits(data, [hc.Edit("rename label", label={data.labels[column]!r}, to="a new name")])']


def _place(data: Dataset, column: int) -> str:
    if data.hierarchy is None:
        return "The labels have no hierarchy. Putting one under another starts it."
    titles = label_titles(data)
    parents = [titles[parent] for parent in data.hierarchy.parents(column)]
    children = [titles[child] for child in data.hierarchy.children(column)]
    above = f"It lies under {listed(parents)}." if parents else "It is at the top."
    return f"{above} Below it: {listed(children) if children else 'nothing'}."

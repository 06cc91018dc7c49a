"""Renaming, merging, moving or removing one label."""

from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edits.edit import Edit
from hmlc_core.wording import counted
from hmlc_dashboard.widgets.editing import try_edits
from hmlc_dashboard.widgets.label_choices import label_box

__all__ = ["label_editor"]


def label_editor(data: Dataset, column: int) -> None:
    """A line for each thing that can be done to a label."""
    label = data.labels[column]
    name = data.names[column]
    parents = [] if data.hierarchy is None else data.hierarchy.parents(column).tolist()
    key = f"{len(data.edits)}-{column}"  # the boxes are empty again after each edit

    def button(text: str, edit: Edit | None, **options: Any) -> None:
        st.button(text, on_click=try_edits, args=[data, [edit]], disabled=edit is None, key=f"{text}-{key}", **options)

    def rename() -> None:
        if (typed := st.session_state[f"name-{key}"].strip()) not in ("", name):
            try_edits(data, [Edit("rename label", label=label, to=typed)])

    with st.form(f"rename-{key}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Name", name, key=f"name-{key}")
        st.form_submit_button("Rename", on_click=rename, width=120)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        into = label_box(data, "Merge it into", key=f"into-{key}", placeholder="A label that means the same")
        button("Merge", None if into is None else Edit("merge labels", label=label, to=data.labels[into]), width=120)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        under = label_box(data, "Put it under", key=f"under-{key}", placeholder="A broader label")
        to = "" if under is None else data.labels[under]
        button("Move", Edit("move label", label=label, to=to) if to else None, width=120)
    with st.container(horizontal=True, gap="xsmall"):
        if parents and to:
            button("Add as a further parent", Edit("add edge", label=label, to=to))
        if parents:
            button("Move to the top", Edit("move label", label=label), icon=":material/vertical_align_top:")
        rows = counted(int(data.counts[column]), "row")
        removal = f"It leaves its {rows}, and any children move up."
        button("Remove the label", Edit("remove label", label=label), icon=":material/delete:", help=removal)

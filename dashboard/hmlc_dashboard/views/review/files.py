"""The corrected data as files, and a list of edits from a file."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edits.corrected_file import corrected_file, corrected_name
from hmlc_core.edits.corrected_table import corrected_taxonomy, has_labelled_table
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import Edit, edits_csv, read_edits
from hmlc_core.edits.row_index import row_index
from hmlc_core.errors import InputError
from hmlc_core.formats.writers.safe_csv import table_csv
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import state
from hmlc_dashboard.widgets import uploader
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.downloads import data_set
from hmlc_dashboard.widgets.editing import make_edits

__all__ = ["downloads", "other_list"]


def downloads(data: Dataset) -> None:
    """The table, the taxonomy and the list."""
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Download**")
        if has_labelled_table(data):
            download_button(
                "Corrected table", lambda: corrected_file(data).content, corrected_name(data), type="primary"
            )
            st.caption("Your own columns and format. Only what you edited differs.")
        else:
            with st.container(horizontal=True, gap="xsmall"):
                data_set(data, "Corrected data")
        with st.container(horizontal=True, gap="xsmall"):
            if data.hierarchy is not None or data.names != data.labels:
                download_button("Corrected taxonomy", lambda: table_csv(corrected_taxonomy(data)), "taxonomy.csv")
            download_button("List of edits", lambda: edits_csv(state.edits()), "edits.csv", disabled=not state.edits())


def other_list(data: Dataset) -> None:
    """Take a list that was made on another copy of the data, and say how much of it fits before applying it."""
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Apply a list of edits**")
        for file in uploader.uploader("An edits.csv that was made on an earlier copy of this data", "edit-lists"):
            try:
                _offer(data, read_edits(file.upload().content), file.fingerprint)
            except InputError as error:
                st.error(markdown_text(error))


def _offer(data: Dataset, edits: list[Edit], key: str) -> None:
    original = state.original()
    made = state.edits()
    known = {_essence(edit) for edit in made}
    new = [edit for edit in edits if _essence(edit) not in known]
    skipped = {
        place - len(made): why for place, why in Draft(original, [*made, *new]).skipped.items() if place >= len(made)
    }
    fitting = [edit for place, edit in enumerate(new) if place not in skipped]
    st.markdown(
        f"Of {counted(len(edits), 'edit')}: {len(fitting):,} to apply, {len(edits) - len(new):,} already made, "
        f"{len(skipped):,} not fitting."
    )
    for why in list(dict.fromkeys(skipped.values()))[:5]:
        st.caption(markdown_text(why))
    by_position = original.row_names[0] == "row 1" and not row_index(original).has_checksums
    sure = True
    if by_position and any(edit.row for edit in fitting):
        sure = st.checkbox("These rows have no identifiers. They are in the same order as then.", key=f"order-{key}")
    if st.button(f"Apply {counted(len(fitting), 'edit')}", key=f"apply-{key}", disabled=not (fitting and sure)):
        make_edits(fitting)
        uploader.clear("edit-lists")
        st.rerun()


def _essence(edit: Edit) -> tuple[str, ...]:
    return edit.action, edit.row, edit.label, edit.replaces, edit.to, edit.column

"""The list of edits, with undo, beside the downloads and the way to apply another list."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edit import Edit
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import read_edits
from hmlc_core.edits.row_index import row_index
from hmlc_core.edits.sentences import edit_sentences
from hmlc_core.errors import InputError
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.review import files
from hmlc_dashboard.views.review.rows import one_page
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets import uploader
from hmlc_dashboard.widgets.actions import action_button, show_refusals
from hmlc_dashboard.widgets.editing import make_edits, undo_button
from hmlc_dashboard.widgets.page import line

PAGE = 15


def show(data: Dataset) -> list[str]:
    """The edits, the newest first."""
    show_refusals()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _edits()
    with right.container(border=True, gap="xsmall"):
        files.downloads(data)
    with right.container(border=True, gap="xsmall"):
        st.markdown("**Apply a list of edits**")
        for file in uploader.uploader("An edits.csv that was made on an earlier copy of this data", "edit-lists"):
            try:
                _offer(data, read_edits(file.upload().content), file.fingerprint)
            except InputError as error:
                st.error(markdown_text(error))
    return ["hc.corrected_table(data), hc.corrected_taxonomy(data), hc.edits_csv(data.edits)"]


def _edits() -> None:
    edits = state.edits()
    if not edits:
        st.info("No edits yet. Accept a suggestion in the Queue, or change a row or a label. Each can be undone here.")
        return
    rejected = sum(edit.action == "reject" for edit in edits)
    with line():
        counts = f"**{counted(len(edits) - rejected, 'edit')}**"
        if rejected:
            counts += f" and {counted(rejected, 'rejected suggestion')}"
        st.markdown(f"{counts}. The original is unchanged.", width="stretch")
        search = address.bind("find", address.get("find", ""), resets=("first",))
        wanted = st.text_input(
            "Find an edit", placeholder="Find an edit", label_visibility="collapsed", width=190, **search
        )
    sentences = edit_sentences(state.original(), edits)
    skipped = Draft(state.original(), edits).skipped
    found = [place for place, sentence in enumerate(sentences) if wanted.casefold() in sentence.casefold()]
    batches = defaultdict(list)
    for place, edit in enumerate(edits):
        batches[edit.batch].append(place)
    page = one_page("Entries", found[::-1], PAGE, "first")
    with st.container(gap=None, key="edit-list"):
        for place in page:
            edit = edits[place]
            with line(gap="small"):
                badge = " :gray-badge[suggested]" if edit.suggested and edit.action != "reject" else ""
                problem = f" :orange-badge[skipped] {markdown_text(skipped[place])}" if place in skipped else ""
                st.markdown(markdown_text(sentences[place]) + badge + problem, width="stretch")
                # Only the first line of a batch gets the button for all of it.
                together = batches.pop(edit.batch, [])
                if edit.batch and len(together) > 1:
                    undo_button(f"Undo all {len(together):,}", edits, together, type="tertiary")
                undo_button("Undo", edits, [place], type="tertiary")


def _offer(data: Dataset, edits: list[Edit], key: str) -> None:
    """Say how much of a list from another copy of the data fits this one, before applying it."""
    original = state.original()
    n_made = _already_made(data.edits, edits)
    draft = Draft(original, data.edits)
    fitting = []
    problems = {}
    for number, edit in enumerate(edits[n_made:], n_made + 1):
        if problem := draft.take(edit):
            problems[number] = problem
        else:
            fitting.append(edit)
    st.markdown(
        f"Of {counted(len(edits), 'edit')}: {len(fitting):,} to apply in order, {n_made:,} already made, "
        f"{len(problems):,} not fitting."
    )
    if problems:
        st.dataframe({"edit": list(problems), "why it does not fit": list(problems.values())}, hide_index=True)
    by_position = original.row_names[0] == "row 1" and not row_index(original).has_checksums
    sure = True
    if by_position and any(edit.row for edit in fitting):
        sure = st.checkbox("These rows have no identifiers. They are in the same order as then.", key=f"order-{key}")

    def apply() -> None:
        make_edits(data, fitting)
        uploader.clear("edit-lists")

    action_button(f"Apply {counted(len(fitting), 'edit')}", key, apply, disabled=not (fitting and sure))


def _already_made(made: Sequence[Edit], listed: list[Edit]) -> int:
    """How many of a list's first edits are the last that were made. Leaving out any other could change the result."""
    made, listed = ([replace(edit, batch=0, suggested=False) for edit in edits] for edits in (made, listed))
    for start, edit in enumerate(made):
        if [edit] == listed[:1] and made[start:] == listed[: len(made) - start]:
            return len(made) - start
    return 0

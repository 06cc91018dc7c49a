"""The list of edits, with undo, beside the downloads and the way to apply another list."""

from collections import Counter

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.sentences import edit_sentences
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.review import files
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.editing import undo_edits

__all__ = ["show"]

PAGE = 15


def show(data: Dataset) -> list[str]:
    """The edits, the newest first."""
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _edits()
    with right:
        files.downloads(data)
        files.other_list(data)
    return ["hc.corrected_table(data), hc.corrected_taxonomy(data), hc.edits_csv(data.edits)"]


def _edits() -> None:
    edits = state.edits()
    original = state.original()
    if not edits:
        st.info("No edits yet. Accept a suggestion in the Queue, or change a row or a label. Each can be undone here.")
        return
    rejected = sum(edit.action == "reject" for edit in edits)
    with st.container(horizontal=True, vertical_alignment="center"):
        counts = f"**{counted(len(edits) - rejected, 'edit')}**"
        if rejected:
            counts += f" and {counted(rejected, 'rejected suggestion')}"
        st.markdown(f"{counts}. The original is unchanged.", width="stretch")
        search = address.bind("find", address.get("find", ""), resets=("first",))
        wanted = st.text_input(
            "Find an edit", placeholder="Find an edit", label_visibility="collapsed", width=190, **search
        )
    sentences = edit_sentences(original, edits)
    skipped = Draft(original, edits).skipped
    found = [place for place in reversed(range(len(edits))) if wanted.casefold() in sentences[place].casefold()]
    first = address.number("first", 0, 0, max(len(found) - 1, 0)) // PAGE * PAGE
    batch_sizes = Counter(edit.batch for edit in edits if edit.batch)
    last_batch = None
    with st.container(gap=None, key="edit-list"):
        for place in found[first : first + PAGE]:
            batch = edits[place].batch
            with st.container(horizontal=True, vertical_alignment="center", gap="small"):
                badge = " :gray-badge[suggested]" if edits[place].suggested and edits[place].action != "reject" else ""
                problem = f" :orange-badge[skipped] {markdown_text(skipped[place])}" if place in skipped else ""
                st.markdown(f"{markdown_text(sentences[place])}{badge}{problem}", width="stretch")
                if batch != last_batch and batch_sizes[batch] > 1:
                    together = [other for other, edit in enumerate(edits) if edit.batch == batch]
                    _undo_button(f"Undo all {len(together):,}", f"undo-step-{place}", together)
                _undo_button("Undo", f"undo-{place}", [place])
            last_batch = batch
    if len(found) > PAGE:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.caption(f"{first + 1:,} to {min(first + PAGE, len(found)):,} of {len(found):,}", width="stretch")
            for text, to in (("Newer", first - PAGE), ("Older", first + PAGE)):
                st.button(text, on_click=address.put, kwargs={"first": to}, disabled=not 0 <= to < len(found))


def _undo_button(text: str, key: str, positions: list[int]) -> None:
    arguments = [positions, len(state.edits())]
    st.button(text, key=key, type="tertiary", icon=":material/undo:", on_click=undo_edits, args=arguments)

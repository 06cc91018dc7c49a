"""Making and undoing edits, for the pages that have buttons for it."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edit import Edit
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import undo
from hmlc_core.edits.sentences import edit_sentences
from hmlc_core.errors import InputError
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets.page import line

NOT_SCORED = "Suggestions that you accepted on Review count for learning, but not in the rows that are scored."


def make_edits(edits: Iterable[Edit]) -> None:
    """Add edits to the visitor's list, as one step."""
    earlier = state.edits()
    batch = earlier[-1].batch + 1 if earlier else 1
    new = [replace(edit, batch=batch) for edit in edits]
    state.set_edits([*earlier, *new])
    _forget_columns(new)


def try_edits(data: Dataset, edits: list[Edit]) -> None:
    """Make those of some edits that fit the data set, and say why the first of the others does not."""
    skipped = Draft(data, edits).skipped
    try:
        make_edits(edit for position, edit in enumerate(edits) if position not in skipped)
    except InputError as error:
        skipped = {0: str(error)}
    if skipped:
        st.session_state["edit problem"] = next(iter(skipped.values()))


def undo_edits(positions: Collection[int], expected: int) -> None:
    """Take edits off the list, unless it no longer has the length that the button was drawn for."""
    if len(state.edits()) == expected:
        _forget_columns(state.edits()[position] for position in positions)
        state.set_edits(undo(state.original(), state.edits(), positions))


def _forget_columns(edits: Iterable[Edit]) -> None:
    """When a label goes or comes back, the columns in the Review page's address stand for other labels."""
    if any(edit.action in ("merge labels", "remove label") for edit in edits):
        address.preset("review", label=None, labels=None, edit=None, group=None)


def last_step() -> range:
    """The positions of the edits that were made last, together."""
    edits = state.edits()
    first = max(len(edits) - 1, 0)
    while first and edits[first].batch and edits[first - 1].batch == edits[first].batch:
        first -= 1
    return range(first, len(edits))


def last_step_sentence() -> str:
    """What was done last, as plain text; empty if nothing was."""
    step = state.edits()[last_step().start :]
    if not step:
        return ""
    (sentence,) = edit_sentences(state.original(), step[:1])
    if len(step) == 1:
        return f"{sentence}."
    if all(edit.action == "drop row" for edit in step):
        return f"Dropped {counted(len(step), 'row')}."
    return f"{sentence}, and made {counted(len(step) - 1, 'more edit')} with it."


def undo_button(text: str, positions: Collection[int], **options: Any) -> None:
    """A button that takes some edits off the list."""
    st.button(text, icon=":material/undo:", on_click=undo_edits, args=[positions, len(state.edits())], **options)


def undo_bar() -> None:
    """The last step with a button that undoes it, after the reason why an edit was refused, if one was."""
    if problem := st.session_state.pop("edit problem", None):
        st.toast(markdown_text(problem), icon=":material/error:", duration="long")
    with line(gap="xsmall", key="undo-bar"):
        if step := last_step():
            undo_button("Undo", step, key="undo")
            st.caption(markdown_text(last_step_sentence()))

"""The suggestions for the open data set, and which of them are still open.

A search is of the data as it was then. Decisions since only strike entries off, so that the next one is there at once.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.wrong_labels.ranking import label_issues
from hmlc_core.edits.applying import apply_edits
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import ROW_ACTIONS, Edit
from hmlc_core.edits.row_index import row_index
from hmlc_core.edits.sentences import label_titles
from hmlc_dashboard.drawing.names import distinct_names
from hmlc_dashboard.views.review.computing import computed
from hmlc_dashboard.views.review.row_table import show_rows
from hmlc_dashboard.visitor import state
from hmlc_dashboard.visitor.caching import shared

__all__ = ["Suggestions", "current_suggestions", "search_again", "searched_edits"]


@dataclass(eq=False)
class Suggestions:
    """``issues`` are those of ``data``, which is the original with the first ``n_edits`` edits."""

    data: Dataset
    issues: pd.DataFrame
    n_edits: int

    def __post_init__(self) -> None:
        # A key press then costs one edit's work, however many came before.
        self._last_open: tuple[tuple[Edit, ...], NDArray[np.bool_]] = (), np.ones(0, dtype=bool)

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each label's column."""
        return {label: column for column, label in enumerate(self.data.labels)}

    @cached_property
    def names(self) -> list[str]:
        """What to call each label."""
        return distinct_names(label_titles(self.data), self.data.labels, 90)

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """A number for each entry, shared by those that suggest the same thing."""
        return self.issues.groupby(["action", "label", "replaces"], sort=False).ngroup().to_numpy()

    @cached_property
    def _entries(self) -> dict[tuple[str, str], int]:
        """Each entry's position, by the identifiers of its row and label."""
        identifiers = row_index(self.data).identifiers
        keys = zip(self.issues["row"].tolist(), self.issues["label"].tolist(), strict=True)
        return {(identifiers[row], label): entry for entry, (row, label) in enumerate(keys)}

    def entry_of(self, edit: Edit) -> int | None:
        """The entry that an edit decides, if any."""
        return self._entries.get((edit.row, edit.label))

    def draft(self, rows: Collection[int]) -> Draft:
        """The data with the edits of some rows since the search."""
        identifiers = {row_index(self.data).identifiers[row] for row in rows}
        return Draft(self.data, [edit for edit in state.edits()[self.n_edits :] if edit.row in identifiers])

    def open_entries(self) -> NDArray[np.bool_]:
        """Mark the entries that are neither decided nor overtaken by another edit of their row."""
        edits = state.edits()
        (seen, is_open) = self._last_open
        if not seen or edits[: len(seen)] != seen:
            seen = ()
            is_open = np.ones(len(self.issues), dtype=bool)
        is_open = is_open.copy()
        is_open[[entry for entry in map(self.entry_of, edits[len(seen) :]) if entry is not None]] = False
        recent = edits[max(len(seen), self.n_edits) :]
        edited = [row_index(self.data).find(edit.row) for edit in recent if edit.action != "reject"]
        doubtful = self.issues[is_open & self.issues["row"].isin(edited).to_numpy()]
        draft = self.draft(doubtful["row"].tolist())
        for issue in doubtful.itertuples():
            held = draft.row_labels(issue.row)
            lost = issue.label if issue.action == "remove" else issue.replaces
            can_lose = not lost or self.columns[lost] in draft.specific_labels(issue.row)
            is_open[issue.Index] = can_lose and (bool(lost) or self.columns[issue.label] not in held)
        self._last_open = edits, is_open
        return is_open

    def decisions(self, entries: Iterable[int], *, accept: bool) -> list[Edit]:
        """The edits that accept or reject some entries."""
        identifiers = row_index(self.data).identifiers
        return [
            Edit(
                issue.action if accept else "reject",
                identifiers[issue.row],
                issue.label,
                issue.replaces,
                suggested=True,
            )
            for issue in self.issues.iloc[list(entries)].itertuples()
        ]

    def title(self, action: str, label: str, replaces: str) -> str:
        """A suggestion in a few words, as plain text."""
        name = self.names[self.columns[label]]
        if action == "move":
            return f"Move from “{self.names[self.columns[replaces]]}” to “{name}”"
        return f"{action.capitalize()} “{name}”"


def searched_edits() -> tuple[Edit, ...]:
    """The edits that a search sees: up to the last that changed more than a row's labels, or the last when asked."""
    edits = state.edits()
    count, last = state.recall("searched edits", [0, ""])
    if not 0 < count <= len(edits) or repr(edits[count - 1]) != last:
        count = 0
    wider = (
        position + 1 for position in reversed(range(count, len(edits))) if edits[position].action not in ROW_ACTIONS
    )
    return edits[: next(wider, count)]


def search_again() -> None:
    """Let the next search see all edits so far."""
    if edits := state.edits():
        state.remember("searched edits", [len(edits), repr(edits[-1])])


def current_suggestions() -> Suggestions:
    """Search, or take the result of the same search from the cache."""
    edits = searched_edits()
    data = _edited(state.original(), edits)
    return Suggestions(data, computed(label_issues, data, partial(_show_first_rows, data)), len(edits))


def _show_first_rows(data: Dataset) -> None:
    st.caption(
        f"Models are looking through all {len(data):,} rows for labels that seem missing or wrong. "
        "Until their suggestions come, here are the first rows."
    )
    show_rows(data, list(range(min(len(data), 100))))


_edited = shared("Applying your edits…")(apply_edits)

"""Browsing and searching all rows, and editing one."""

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.findings import finding_rows
from hmlc_core.diagnostics.row_search import rows_with_labels, rows_with_words
from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import Edit
from hmlc_core.edits.row_index import row_index
from hmlc_core.edits.sentences import label_titles
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.drawing.names import distinct_names
from hmlc_dashboard.views.review import cards
from hmlc_dashboard.views.review.row_editor import relabelling
from hmlc_dashboard.views.review.row_table import show_rows
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.editing import try_edits, undo_bar
from hmlc_dashboard.widgets.findings import findings_of
from hmlc_dashboard.widgets.label_choices import labels_box, labels_in

__all__ = ["show"]

PAGE = 100
_OUTDATED = ("row", "start")
_with_words = shared("Searching…")(rows_with_words)


def show(data: Dataset) -> list[str]:
    """The filters, then a page of rows beside the chosen one."""
    rows = _filtered(data)
    start = address.number("start", 0, 0, max(len(rows) - 1, 0)) // PAGE * PAGE
    page = rows[start : start + PAGE].tolist()
    # A row that an edit has just taken out of the filter stays open.
    row = address.get("row", page[0] if page else -1, among=range(len(data)))
    left, right = st.columns([11, 9], gap="medium")
    with left:
        _pager(start, len(page), len(rows))
        if page:
            _table(data, page, row)
    with right:
        if row >= 0:
            _row(data, row)
        else:
            undo_bar()
    return [
        "data.table, data.row_names, data.Y",
        'hc.apply_edits(data, [hc.Edit("add", data.row_names[0], data.labels[0])])',
    ]


def _filtered(data: Dataset) -> NDArray[np.intp]:
    written = address.get("labels", "").split("-")
    columns = list(dict.fromkeys(int(text) for text in written if text.isdecimal() and int(text) < len(data.labels)))
    query = address.get("search", "")
    exact = address.get("exact", False)
    rows, title = _linked_rows(data)

    def choose_labels() -> None:
        address.replace(_OUTDATED, labels="-".join(map(str, labels_in(data, "row-filter"))) or None)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        search = address.bind("search", query, resets=_OUTDATED)
        st.text_input(
            "Search", placeholder="Words in a row's name, cells or labels", icon=":material/search:", **search
        )
        labels_box(data, "With all of these labels", columns, "row-filter", on_change=choose_labels, placeholder="Any")
        st.toggle("And no other", **address.bind("exact", exact, resets=_OUTDATED))
    if title:
        clear = {"finding": None, "listed": None, **dict.fromkeys(_OUTDATED)}
        text = f"Only: {markdown_text(title)}"
        st.button(text, icon=":material/close:", help="Show all rows", on_click=address.put, kwargs=clear)
    return rows[(rows_with_labels(data, columns, exact=exact) & _with_words(data, query))[rows]]


def _linked_rows(data: Dataset) -> tuple[NDArray[np.intp], str]:
    """The rows that a link from another page asks for, and what they are; or all rows."""
    if kind := address.get("finding", ""):
        for finding in findings_of(data):
            if finding.kind == kind:
                return finding_rows(data, finding), finding.title
        return np.arange(0), "the rows of a finding that is now gone"
    if address.get("listed", False) and (listed := state.recall("listed rows")):
        kept = pd.Index(np.arange(len(data)) if data.original is None else data.original_rows)
        rows = kept.get_indexer(listed["rows"])
        return rows[rows >= 0], listed["title"] or "the rows that you chose"
    return np.arange(len(data)), ""


def _pager(start: int, shown: int, total: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="rows-pager"):
        count = (
            f"Rows {start + 1:,} to {start + shown:,} of **{total:,}**"
            if total > PAGE
            else f"**{counted(total, 'row')}**"
        )
        st.markdown(count if total else "No row matches.", width="stretch")
        if total > PAGE:
            for text, to in (("Previous", start - PAGE), ("Next", start + PAGE)):
                st.button(text, on_click=address.put, kwargs={"start": to, "row": None}, disabled=not 0 <= to < total)


def _table(data: Dataset, page: list[int], chosen: int) -> None:
    key = f"rows-{hash((chosen, *page))}" if chosen not in page else f"rows-{hash(tuple(page))}"

    def choose() -> None:
        for line, _ in st.session_state[key].selection.cells:
            address.put(row=page[line])

    show_rows(data, page, chosen, key=key, on_select=choose, selection_mode="single-cell")
    st.caption("Click a row to see and edit it.")


def _row(data: Dataset, row: int) -> None:
    draft = Draft(data)
    names = distinct_names(label_titles(data), data.labels, 90)
    held = draft.row_labels(row)

    def relabel() -> None:
        try_edits(data, relabelling(draft, row, labels_in(data, "row-labels")))
        address.put(row=row)

    def drop() -> None:
        try_edits(data, [Edit("drop row", row_index(data).identifiers[row])])
        address.put(row=None)

    with st.container(border=True, gap="xsmall"):
        st.html(cards.row_card(data, row) + cards.labels_html(draft, held, held))
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            specific = sorted(draft.specific_labels(row))
            labels_box(
                data, "Add or remove labels", specific, "row-labels", on_change=relabel, placeholder="None", wrap=True
            )
            st.button("Drop row", icon=":material/delete:", on_click=drop)
    undo_bar()
    st.html(cards.similar_html(draft, names, cards.neighbours(data, row)))

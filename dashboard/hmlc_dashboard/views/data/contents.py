"""What a data set holds: its sizes and its first rows."""

import numpy as np
import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.formats.writers.text_blocks import dense
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.widgets.data_facts import facts

__all__ = ["first_rows", "summary"]

ROWS, FEATURES, LABELS = 8, 12, 6
_GUESS = "0/1 columns read as labels"  # the start of the one note that asks to be checked


def summary(data: Dataset) -> None:
    """The sizes, and whatever loading dropped or repaired."""
    st.markdown(" · ".join(facts(data)))
    notes = [note for note in data.notes if not note.startswith(_GUESS)]
    for guess in (note for note in data.notes if note not in notes):
        st.warning(markdown_text(guess))
    if data.split is not None:
        sizes = {part: np.count_nonzero(data.split == part) for part in ("train", "valid", "test")}
        notes.insert(0, f"Parts: {', '.join(f'{size:,} {part}' for part, size in sizes.items() if size)}.")
    if closed := np.count_nonzero(data.Y.getnnz(axis=1) > data.given.getnnz(axis=1)):
        notes.append(f"Rows that were given the ancestors of their labels: {closed:,}.")
    if notes:
        st.caption("  \n".join(map(markdown_text, notes)))


def first_rows(data: Dataset) -> None:
    """The first rows as they were understood."""
    rows = range(min(len(data), ROWS))
    table = {"row": data.row_titles[:ROWS]}
    if data.has_truth:
        Y = data.Y[:ROWS] if data.hierarchy is None else data.hierarchy.most_specific(data.Y[:ROWS])
        heading = "labels" if data.hierarchy is None else "most specific labels"
        table[heading] = [_listed([data.names[column] for column in Y[row].indices]) for row in rows]
    if data.scores is not None:
        scores = dense(data.scores[:ROWS])
        best = np.argsort(-scores, axis=1, kind="stable")[:, :3]
        table["highest scores"] = [
            _listed([f"{data.names[column]} {scores[row, column]:.3g}" for column in best[row]]) for row in rows
        ]
    frame = pd.DataFrame(table)
    X = np.zeros((len(rows), 0)) if data.X is None else dense(data.X[:ROWS])
    # In sparse data the first features would show nothing but zeros.
    for column in np.sort(np.argsort(~X.any(axis=0), kind="stable")[:FEATURES]):
        heading = data.feature_names[column]
        while heading in frame:
            heading += " "
        frame[heading] = X[:, column]
    st.dataframe(frame, hide_index=True, placeholder="missing")
    st.caption(f"The first {len(rows)} rows" + (f", and {FEATURES} of the features." if X.shape[1] > FEATURES else "."))


def _listed(names: list[str]) -> str:
    more = f"; and {len(names) - LABELS} more" if len(names) > LABELS else ""
    return "; ".join(shorten(name, 60) for name in names[:LABELS]) + more

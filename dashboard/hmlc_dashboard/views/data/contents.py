"""What a data set holds: its sizes, its notes and its first rows."""

import numpy as np
import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.formats.row_text import cell_text
from hmlc_core.formats.writers.text_blocks import dense
from hmlc_core.wording import counted, shorten
from hmlc_dashboard.drawing.escaping import markdown_text

ROWS = 6
COLUMNS = 12
LABELS = 12


def notes(data: Dataset) -> None:
    """The notes of loading, after the sizes of the parts."""
    lines = list(data.notes)
    if data.split is not None:
        sizes = {part: np.count_nonzero(data.split == part) for part in ("train", "valid", "test")}
        lines.insert(0, f"Parts: {', '.join(f'{size:,} {part}' for part, size in sizes.items() if size)}.")
    if closed := np.count_nonzero(data.Y.getnnz(axis=1) > data.given.getnnz(axis=1)):
        lines.append(f"A label brings the broader labels above it. These were added to {counted(int(closed), 'row')}.")
    if lines:
        st.info("\n".join(f"- {markdown_text(line)}" for line in lines))


def first_rows(data: Dataset) -> None:
    """The first rows as they were given, each after the labels that were read from it."""
    noun = "row" if data.labelled is data else "labelled row"
    data = data.labelled
    rows = range(min(len(data), ROWS))
    read: dict[str, list] = {"row": data.row_titles[:ROWS]}
    if data.has_truth:
        names = data.labels if data.schema.path_separator else data.names
        read["labels as read"] = [[shorten(names[c], 60) for c in data.given[row].indices[:LABELS]] for row in rows]
    if data.scores is not None:
        scores = dense(data.scores[:ROWS])
        best = np.argsort(-scores, axis=1, kind="stable")[:, :3]
        read["highest scores"] = [[f"{data.names[c]} {scores[row, c]:.3g}" for c in best[row]] for row in rows]
    given, n_columns = _given_cells(data) if data.table is not None else _features(data)
    for heading, cells in given.items():
        while heading in read:
            heading += " "
        read[heading] = cells
    wide = [heading for heading, cells in given.items() if max(len(str(cell)) for cell in cells) > 40]
    widths = dict.fromkeys(wide, st.column_config.Column(width=260))
    st.dataframe(pd.DataFrame(read), hide_index=True, placeholder="missing", column_config=widths)
    some = f", and {COLUMNS} of their {n_columns:,} columns" if n_columns > COLUMNS else ""
    st.caption(f"The first {counted(len(rows), noun)}{some}.")


def _given_cells(data: Dataset) -> tuple[dict[str, list], int]:
    """Some columns of the user's table, and how many it has. The identifiers are shown already."""
    roles = data.schema.roles
    places = [place for place, name in enumerate(data.table.columns) if roles.get(str(name)) != "id"]
    shown = places if len(places) <= COLUMNS else places[: COLUMNS - 3] + places[-3:]
    top = data.table.iloc[:ROWS, shown]
    return {str(name): [shorten(cell_text(cell), 200) for cell in cells] for name, cells in top.items()}, len(places)


def _features(data: Dataset) -> tuple[dict[str, list], int]:
    """Some features, and how many there are. In sparse data the first would show nothing but zeros."""
    if data.X is None:
        return {}, 0
    X = dense(data.X[:ROWS])
    columns = np.sort(np.argsort(~X.any(axis=0), kind="stable")[:COLUMNS])
    return {data.feature_names[column]: X[:, column].tolist() for column in columns}, X.shape[1]

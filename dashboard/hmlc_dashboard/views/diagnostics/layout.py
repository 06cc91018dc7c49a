"""How the Diagnostics page lays out a panel or a table."""

from typing import Any

import pandas as pd
import streamlit as st

from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.drawing.panel import Panel
from hmlc_dashboard.widgets.page import chart, download_table, line

MOST_LINES = 2000
_SPELLINGS = {"irlbl": "IRLbl", "scumble": "SCUMBLE", "f1": "F1"}


def show_heading(title: str, name: str, table: pd.DataFrame | None) -> None:
    """A title, with the download of its table beside it."""
    with line(horizontal_alignment="distribute", height=40, border=False):
        st.markdown(f"**{markdown_text(title)}**")
        if table is not None:
            download_table(table, name)


def show_panel(panel: Panel, *, sentence_below: bool = False, **options: Any) -> None:
    """A title, the sentence and the figure. Figures in narrow columns stay level if their sentences go below."""
    with st.container(gap="xxsmall", key=f"panel-{panel.name}"):
        show_heading(panel.title, panel.name, panel.table)
        sentence = markdown_text(panel.sentence)
        if not sentence_below:
            st.caption(sentence)
        chart(panel.figure, panel.name, width=panel.figure.layout.width or "stretch", **options)
        if sentence_below:
            st.caption(sentence)


def show_table(table: pd.DataFrame, key: str | None = None) -> int | None:
    """The top of a table whose whole is in its download. With a key, the index of a line that is clicked comes back."""
    shown = table.head(MOST_LINES)
    names = [column for column in shown if column.endswith("name")]
    shown = shown.drop(columns=[name for name in names if shown[name].equals(shown.get(name.replace("name", "label")))])
    config = {column: _column(column, values) for column, values in shown.items()}
    options: dict[str, Any] = {"key": key, "on_select": "rerun", "selection_mode": "single-cell"} if key else {}
    height: Any = 320 if len(shown) > 8 else "content"
    event = st.dataframe(shown, hide_index=True, column_config=config, height=height, placeholder="–", **options)
    if len(table) > MOST_LINES:
        st.caption(f"The first {len(shown):,} of {len(table):,} lines; the download has them all.")
    return next((int(shown.index[place]) for place, _ in event.selection.cells), None) if key else None


def _column(name: str, values: pd.Series) -> Any:
    title = _SPELLINGS.get(name, name.replace("_", " "))
    if name.endswith(("share", "covered", "missing")):
        return st.column_config.NumberColumn(title, format="percent")
    if values.dtype.kind == "f":
        return st.column_config.NumberColumn(title, format="%.1f" if values.max() > 10 else "%.3f")
    return title

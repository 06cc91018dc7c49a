"""Rows as a table: their names, what they hold, and their labels."""

from typing import Any

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import labelset_names
from hmlc_core.formats.row_text import row_text
from hmlc_dashboard.drawing.escaping import shorten

__all__ = ["show_rows"]


def show_rows(data: Dataset, rows: list[int], shaded: int = -1, **options: Any) -> None:
    """Draw the table. ``options`` go to ``st.dataframe``."""
    table = pd.DataFrame(
        {
            "row": [data.row_titles[row] for row in rows],
            "what it holds": [row_text(data, row, 300) for row in rows],
            "labels": [shorten(text, 300) for text in labelset_names(data, data.Y[rows])],
        }
    )
    shading = ["background-color: #2b7bd033" if row == shaded else "" for row in rows]
    has_content = data.X is not None or data.table is not None
    st.dataframe(
        table.style.apply(lambda _: shading),
        hide_index=True,
        height=min(465, 36 + 33 * len(rows)),
        row_height=33,
        column_config={
            "row": st.column_config.Column(width=150),
            "what it holds": st.column_config.Column(width=270) if has_content else None,
        },
        **options,
    )

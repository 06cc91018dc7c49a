"""What the Diagnostics page's tabs share: cached results, and how a panel or a table is laid out."""

import pandas as pd
import streamlit as st

from dashboard import widgets
from dashboard.caching import shared
from dashboard.escaping import markdown_text
from dashboard.figures.diagnostics.panel import Panel
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics import findings, statistics, suggestions

__all__ = ["describe", "diagnose", "label_spectrum", "show_panel", "show_table", "suggest"]

MOST_LINES = 5000

describe = shared(8)(statistics.describe)
diagnose = shared(8, "Checking the data…")(findings.diagnose)
label_spectrum = shared(8, "Finding the labels' principal components…")(suggestions.label_spectrum)


@shared(8, "Choosing x, m and L…")
def suggest(data: Dataset) -> pd.DataFrame:
    """The suggestions, from the spectrum that its own tab shows."""
    return suggestions.suggest(data, spectrum=label_spectrum(data))


def show_panel(panel: Panel) -> None:
    """A title with the table's download beside it, the sentence, and the figure."""
    with st.container(gap="xsmall", key=f"panel-{panel.name}"):
        with st.container(
            horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", height=40, border=False
        ):
            st.markdown(f"**{markdown_text(panel.title)}**")
            if panel.table is not None:
                widgets.download_table(panel.table, panel.name)
        st.caption(markdown_text(panel.sentence))
        widgets.chart(panel.figure, panel.name)


def show_table(table: pd.DataFrame, total: int | None = None) -> None:
    """The top of a table whose whole, of ``total`` lines, is in its download."""
    shown, total = table.head(MOST_LINES), total or len(table)
    repeated = [
        column for column in shown if column.endswith("name") and shown[column].equals(shown.get(column[:-4] + "label"))
    ]
    shown = shown.drop(columns=repeated).rename(columns=lambda column: column.replace("_", " "))
    digits = {column: st.column_config.NumberColumn(format="%.4g") for column in shown.select_dtypes("float")}
    st.dataframe(
        shown, hide_index=True, column_config=digits, height="content" if len(shown) < 9 else 320, placeholder="–"
    )
    if total > len(shown):
        st.caption(f"The first {len(shown):,} of {total:,} lines; the download has them all.")

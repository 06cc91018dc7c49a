"""A table of measures, with the best value of each marked."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from hmlc_core.evaluation.measure_names import MEASURES, measure_named
from hmlc_dashboard.drawing import theme

__all__ = ["measure_table"]


def measure_table(
    table: pd.DataFrame,
    heading: str,
    *,
    key: str,
    headers: Mapping[str, Any] | None = None,
    competing: Sequence[str] | None = None,
) -> None:
    """Draw a line for each entry of the index, which ``heading`` names.

    ``headers`` configures columns in other than the usual way. The best is sought among the ``competing`` lines.
    """
    measures = {column: measure_named(column) for column in table if column.partition("/")[0] in MEASURES}
    formats = {column: f"{{:{measure.digits}}}" for column, measure in measures.items()}
    # As a column the names get the text's own colour, where an index is drawn faint.
    named = table.assign(name=table.index)[["name", *table.columns]]
    styled = named.style.format(formats, precision=3)
    lines = table.index if competing is None else competing
    for column, measure in measures.items():
        # Values that read alike are marked alike.
        shown = table.loc[lines, column].dropna().map(formats[column].format)
        if shown.nunique() > 1:
            values = table.loc[shown.index, column]
            best = shown[values.idxmin() if measure.lower_is_better else values.idxmax()]
            styled.set_properties(
                (shown.index[shown == best], column), **{"background-color": theme.tint(theme.GREEN, 0.2)}
            )
    usual = {
        column: st.column_config.Column(measure.title, help=measure.meaning) for column, measure in measures.items()
    }
    columns = {"name": st.column_config.Column(heading), **usual, **(headers or {})}
    st.dataframe(styled, column_config=columns, hide_index=True, height="content", placeholder="", key=key)

"""One row's text and values, as the user wrote them."""

from collections.abc import Collection, Mapping

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.drawing.row_html import row_html, values_html


def show_row(data: Dataset, row: int) -> None:
    """Draw a row of a data set, without its labels. A row without values draws nothing."""
    if markup := row_html(data, row):
        st.html(markup)


def show_values(values: Mapping[str, str], texts: Collection[str] = ()) -> None:
    """Draw any row from its values by column, such as a new one. The columns in ``texts`` get a paragraph each."""
    if markup := values_html(values, texts):
        st.html(markup)

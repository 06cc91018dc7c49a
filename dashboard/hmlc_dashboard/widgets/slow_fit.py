"""A fit that would take minutes starts only when it is asked for."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.visitor import models, state
from hmlc_dashboard.widgets.page import line


def may_fit(data: Dataset, x: int, split: bool) -> bool:
    """Whether fitting PPT is quick or was asked for. If neither, draw the button that asks for it."""
    fit = [data.fingerprint, x, split]
    if not models.is_slow(data, x, split) or state.recall("slow fit") == fit:
        return True
    with line():
        st.button("Fit PPT", type="primary", on_click=state.remember, args=("slow fit", fit))
        st.caption("With this many rows and classes a fit can take minutes. A larger x makes it quicker.")
    return False

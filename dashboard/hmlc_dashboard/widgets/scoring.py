"""The data set that a page scores models on, and the caption that says how it differs from the open one."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_dashboard.visitor.caching import shared

__all__ = ["scoring_caption", "scoring_data"]

_for_scoring = shared()(for_scoring)


def scoring_data(data: Dataset) -> Dataset:
    """The data set without the suggested edits that would flatter a model."""
    return _for_scoring(data) if data.edits else data


def scoring_caption(data: Dataset) -> None:
    """Say so if ``scoring_data`` leaves an edit out."""
    if scoring_data(data).fingerprint != data.fingerprint:
        st.caption("Rows are scored without the edits that a model suggested.")

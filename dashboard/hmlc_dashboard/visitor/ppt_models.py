"""PPT on a data set, fitted once for every page and visitor, and not unasked where that would take long."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.models.labelsets.classes import Pruning, ppt_pruning
from hmlc_dashboard.visitor.caching import shared

if TYPE_CHECKING:
    from hmlc_core.models.heldout import HeldOut

__all__ = ["held_out", "is_slow", "may_fit", "pruning"]

_QUICK_CELLS = 30_000_000


@shared(16, "Counting labelsets…")
def pruning(data: Dataset, x: int, split: bool) -> Pruning:
    """The classes that PPT would learn: from the training rows, or from all if there are no features."""
    Y = data.Y if data.X is None else data.Y[data.train_rows]
    Y = Y if data.hierarchy is None else data.hierarchy.close(Y)  # PPT closes under AND, whatever the data's rule
    return ppt_pruning(Y, x, split=split, hierarchy=data.hierarchy)


def is_slow(data: Dataset, x: int, split: bool) -> bool:
    """Whether the fit would take more than some seconds, and much memory."""
    return (len(data.train_rows) + 10 * data.X.shape[1]) * pruning(data, x, split).classes.shape[0] > _QUICK_CELLS


def may_fit(data: Dataset, x: int, split: bool) -> bool:
    """Whether the fit is quick or was asked for. If neither, draw the button that asks for it."""
    fit = (data.fingerprint, x, split)
    if not is_slow(data, x, split) or st.session_state.get("slow PPT") == fit:
        return True
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Fit PPT", type="primary", on_click=st.session_state.update, args=({"slow PPT": fit},))
        st.caption("With this many rows and classes a fit can take minutes. A larger x makes it quicker.")
    return False


def held_out(data: Dataset, x: int, split: bool) -> HeldOut:
    """The models for these settings. Only the latest large one is kept."""
    return (_large if is_slow(data, x, split) else _small)(data, x, split)


@shared(8)
def _small(data: Dataset, x: int, split: bool) -> HeldOut:
    return _unfitted(data, x, split)


@shared(1)
def _large(data: Dataset, x: int, split: bool) -> HeldOut:
    return _unfitted(data, x, split)


def _unfitted(data: Dataset, x: int, split: bool) -> HeldOut:
    from hmlc_core.models.heldout import HeldOut
    from hmlc_core.models.labelsets.ppt import PPTClassifier

    return HeldOut(data, estimator=PPTClassifier(x=x, split=split, hierarchy=data.hierarchy))

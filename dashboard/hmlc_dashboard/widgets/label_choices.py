"""Boxes for choosing labels, however many there are."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.drawing.panel import full_names
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices


@shared()
def label_choices(data: Dataset) -> Choices:
    """Every label by name and code, the commonest first."""
    return Choices(full_names(data), np.argsort(-data.counts, kind="stable").tolist())


def label_box(data: Dataset, title: str, **options: Any) -> int | None:
    """Choose one label, and get its column."""
    choices = label_choices(data)
    typing = not choices.all_sent
    text = st.selectbox(title, choices.listed, index=None, accept_new_options=typing, filter_mode="contains", **options)
    return None if text is None else choices.find(text)


def labels_box(data: Dataset, title: str, columns: Sequence[int], key: str, **options: Any) -> None:
    """Show some labels as chosen. ``on_change`` reads the new choice with ``labels_in``."""
    choices = label_choices(data)
    st.session_state[key] = chosen = [choices.texts[column] for column in columns]
    offered = dict.fromkeys([*choices.listed, *chosen])
    options |= {"accept_new_options": not choices.all_sent, "filter_mode": "contains", "select_all": False}
    st.multiselect(title, offered, key=key, **options)


def labels_in(data: Dataset, key: str) -> list[int]:
    """The columns that a ``labels_box`` holds."""
    return [column for column in map(label_choices(data).find, st.session_state[key]) if column is not None]

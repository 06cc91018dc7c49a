"""The one download button."""

from collections.abc import Callable
from typing import Any

import streamlit as st

__all__ = ["download_button"]


def download_button(label: str, content: Callable[[], bytes | str], file_name: str, **options: Any) -> None:
    """A button whose file is made when it is asked for. ``options`` go to Streamlit's button."""
    st.download_button(label, content, file_name, on_click="ignore", icon=":material/download:", **options)

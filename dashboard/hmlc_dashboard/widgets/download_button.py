"""The one download button.

Streamlit's own sends the file of the run that drew it, which misses a value typed just before the click. This one
reruns the page first, makes the file then, and has a hidden frame fetch it.
"""

import re
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import outbox


def download_button(label: str, content: Callable[[], bytes | str | Upload], file_name: str, **options: Any) -> None:
    """A button whose file is made when it is asked for. An ``Upload`` has its own name. ``options`` go to Streamlit."""
    # Without its numbers, the key stays the same while a value changes, and so a click is not lost.
    key = options.pop("key", None) or re.sub(r"[\d.,]+", "", f"download-{label}-{file_name}")
    options.setdefault("icon", ":material/download:")
    st.button(label, key=key, on_click=st.session_state.update, args=[{"download asked": key}], **options)
    if st.session_state.get("download asked") != key:
        return
    if get_script_run_ctx().fragment_ids_this_run:  # type: ignore[union-attr]
        st.rerun()  # The frame lies outside the fragment.
    try:
        with st.spinner("Making the file…", show_time=True):
            file = content()
            named = (file.name, file.content) if isinstance(file, Upload) else (file_name, file)
            st.session_state["download address"] = outbox.offer(*named)
        _fetch()
    except InputError as error:
        st.toast(markdown_text(error), icon=":material/error:", duration="long")
    del st.session_state["download asked"]


def download_frame() -> None:
    """Draw the frame. The app does this once, out of sight, before the page."""
    st.session_state["download frame"] = st.empty()
    _fetch()


def _fetch() -> None:
    frame = st.session_state.get("download frame")
    address = st.session_state.get("download address")
    if frame and address:
        # Only the browser knows the base path, if a proxy takes it off.
        base = urlsplit(st.context.url or "").path.rstrip("/").removesuffix(f"/{st.session_state['page']}")
        frame.iframe(f"{base}/{address}", height=1)

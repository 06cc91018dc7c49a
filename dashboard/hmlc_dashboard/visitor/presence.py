"""Which tabs are open, whose they are, and on which data set."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from streamlit.runtime.scriptrunner import get_script_run_ctx

from hmlc_dashboard.visitor import identity, state, storage

__all__ = ["Owner", "note_tab", "open_tabs", "owner", "remove_closed"]


@dataclass(frozen=True)
class Owner:
    """A browser at work on a data set."""

    visitor: str
    data_name: str


@dataclass
class _Tab:
    owner: Owner
    last_connected: float


_TABS: dict[str, _Tab] = {}  # by Streamlit's session


def owner() -> Owner:
    """This visitor, and the data set that they have open."""
    return Owner(identity.visitor(), state.name())


def note_tab() -> None:
    """Note that this tab is open. The app does so on each run."""
    storage.note_visit()
    if context := get_script_run_ctx():
        _TABS[context.session_id] = _Tab(owner(), time.monotonic())


def open_tabs(is_connected: Callable[[str], bool]) -> set[Owner]:
    """Who has a tab open now."""
    tabs = [tab for session, tab in list(_TABS.items()) if is_connected(session)]
    for tab in tabs:
        tab.last_connected = time.monotonic()
    return {tab.owner for tab in tabs}


def remove_closed(seconds: float) -> list[str]:
    """Forget the tabs that ``open_tabs`` has not found for so long, and return their sessions."""
    closed = [session for session, tab in list(_TABS.items()) if time.monotonic() - tab.last_connected > seconds]
    for session in closed:
        del _TABS[session]
    return closed

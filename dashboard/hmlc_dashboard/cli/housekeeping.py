"""What the server does between requests: it ends jobs that nobody awaits, and frees memory and disk."""

import logging
import threading
import time
from asyncio import AbstractEventLoop

from streamlit import runtime

from hmlc_dashboard.visitor import jobs, outbox, presence, storage
from hmlc_dashboard.visitor.caching import CACHE
from hmlc_dashboard.visitor.memory import release_free_memory

__all__ = ["keep_house"]

_CLOSED_SECONDS = 20
_EMPTY_SECONDS = 30
_BYTES_WHEN_EMPTY = 60_000_000  # enough for the samples and their first models
_EXPIRY_SECONDS = 60


def keep_house(stopping: threading.Event, loop: AbstractEventLoop) -> None:
    """Tidy up every second, until the server stops. Then end the workers."""
    server = runtime.get_instance()
    last_visit = time.monotonic()
    is_emptied = True
    next_expiry = 0.0
    while not stopping.wait(1):
        try:
            now = time.monotonic()
            present = presence.open_tabs(server.is_active_session)
            jobs.withdraw_unattended(present)
            outbox.remove_unfetched()
            # Streamlit would keep these, and the data that their callbacks hold, until the next visitor comes.
            for session in presence.remove_closed(_CLOSED_SECONDS):
                loop.call_soon_threadsafe(_close_unless_back, session)
            if present:
                last_visit = now
                is_emptied = False
            elif not is_emptied and now - last_visit > _EMPTY_SECONDS:
                is_emptied = True
                jobs.forget_unattended()
                CACHE.trim(_BYTES_WHEN_EMPTY)
                release_free_memory()
            if now > next_expiry:
                next_expiry = now + _EXPIRY_SECONDS
                storage.remove_expired()
                CACHE.trim()
                release_free_memory()
        except Exception:
            logging.getLogger("hmlc").exception("Tidying up failed")
    jobs.QUEUE.close()


def _close_unless_back(session: str) -> None:
    if not runtime.get_instance().is_active_session(session):
        runtime.get_instance().close_session(session)

"""What the server does between requests: it ends jobs that nobody awaits, and frees memory and disk."""

import logging
import threading
import time

from streamlit import runtime

from hmlc_dashboard.visitor import jobs, outbox, storage
from hmlc_dashboard.visitor.caching import CACHE
from hmlc_dashboard.visitor.memory import release_free_memory

__all__ = ["keep_house"]

_EMPTY_SECONDS = 30
_BYTES_WHEN_EMPTY = 60_000_000  # enough for the samples and their first models


def keep_house(stopping: threading.Event) -> None:
    """Tidy up every second, until the server stops. Then end the workers."""
    is_connected = runtime.get_instance().is_active_session
    last_visit, emptied, next_expiry = time.monotonic(), True, 0.0
    while not stopping.wait(1):
        try:
            now = time.monotonic()
            if jobs.withdraw_unattended(is_connected):
                last_visit, emptied = now, False
            jobs.QUEUE.tidy()
            outbox.remove_unfetched()
            if not emptied and now - last_visit > _EMPTY_SECONDS:
                emptied = True
                jobs.forget_requests()
                CACHE.trim(_BYTES_WHEN_EMPTY)
                release_free_memory()
            if now > next_expiry:
                next_expiry = now + 300
                storage.remove_expired()
                if CACHE.trim():
                    release_free_memory()
        except Exception:
            logging.getLogger("hmlc").exception("Tidying up failed")
    jobs.QUEUE.close()

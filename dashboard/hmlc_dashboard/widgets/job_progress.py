"""The progress of a visitor's background jobs."""

import time
from collections.abc import Callable, Iterator
from itertools import count

import streamlit as st

from hmlc_core.progress import with_time
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import jobs

__all__ = ["job_progress", "job_progress_unless_shown"]


def job_progress() -> bool:
    """While there are jobs, show a bar, and rerun the page as each ends. Returns whether there are.

    Call it before reading any result, so that a job which ends in between still brings another run.
    """
    st.session_state["jobs shown on"] = st.session_state["page"]
    return _watch(lambda: len(jobs.pending()))


def job_progress_unless_shown() -> None:
    """On a page that does not show the jobs itself: the bar and Stop, and a rerun when a request has ended."""
    # A run that was cut short by a click in the menu leaves the name of the page before.
    is_shown = st.session_state.pop("jobs shown on", None) == st.session_state["page"]
    if not is_shown and _watch(_count_requests):
        st.button("Stop", key="stop-jobs", icon=":material/stop:", on_click=jobs.stop)


def _count_requests() -> int:
    return sum(1 for request in jobs.requests() if request.pending)


def _watch(remaining: Callable[[], int]) -> bool:
    at_first = remaining()
    if _is_follow_up_due() or at_first:
        st.fragment(_bar, run_every=0.5)(remaining, at_first, count())
    return at_first > 0


def _is_follow_up_due() -> bool:
    return any(map(jobs.is_due, jobs.requests()))


def _bar(remaining: Callable[[], int], at_first: int, calls: Iterator[int]) -> None:
    # The first call is part of drawing the page, which must not be cut short.
    if next(calls) and (remaining() != at_first or _is_follow_up_due()):
        st.rerun()
    requests = [request for request in jobs.requests() if request.pending]
    batch = [job for request in requests for job in request.jobs]
    text = "Waiting for a turn"
    for request in reversed(requests):
        for job in reversed(request.pending):
            if job.state is jobs.State.RUNNING:
                text = f"{request.title}: {job.message[:1].lower()}{job.message[1:]}" if request.title else job.message
    if len(batch) > 1:
        text = f"{len(jobs.pending())} of {counted(len(batch), 'fit')} to go. {text}"
    text = with_time(text, time.monotonic() - min(request.started for request in requests)) if batch else "Done"
    share = sum(job.share for job in batch) / len(batch) if batch else 1.0
    st.progress(min(max(share, 0.0), 1.0), markdown_text(text))

"""Long work, for any page: ``run`` waits for a task, and ``start`` leaves tasks to the background.

What was started belongs to the browser and the open data set, so it outlives a change of page and a reload.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress, silent
from hmlc_dashboard.visitor import identity, presence
from hmlc_dashboard.visitor.caching import CACHE, cache_key, shared
from hmlc_dashboard.visitor.job_queue import MOST_SECONDS, Claim, Job, JobQueue, State
from hmlc_dashboard.visitor.presence import Owner
from hmlc_dashboard.visitor.workers import Task

__all__ = [
    "QUEUE",
    "Job",
    "Request",
    "State",
    "Task",
    "follow_up",
    "forget_unattended",
    "is_due",
    "known",
    "last_finished",
    "latest",
    "pending",
    "requests",
    "run",
    "run_here",
    "start",
    "stop",
    "withdraw_unattended",
]

QUEUE = JobQueue(min(max(3, (os.cpu_count() or 1) - 1), 6), CACHE)

_REJOIN_SECONDS = 10  # time for a reload
_FORGET_SECONDS = 600


@dataclass(eq=False)
class Request:
    """Tasks that were asked for together, with their jobs. ``followed`` says that some tab has had its ``then``."""

    jobs: list[Job]
    title: str = ""
    then: Callable[[Request], None] | None = None
    stopped: bool = False
    followed: bool = False
    claim: Claim = field(default_factory=lambda: Claim(""))
    started: float = field(default_factory=time.monotonic)

    @property
    def tasks(self) -> list[Any]:
        """What was asked for."""
        return [job.task for job in self.jobs]

    @property
    def finished(self) -> bool:
        """Whether every job has a result, or a reason why not."""
        return not self.stopped and not self.pending

    @property
    def pending(self) -> list[Job]:
        """The jobs that are still awaited."""
        return [] if self.stopped else [job for job in self.jobs if not job.ended.is_set()]

    def is_for(self, tasks: Sequence[Task]) -> bool:
        """Whether these are the same tasks."""
        return [job.key for job in self.jobs] == [cache_key(task) for task in tasks]

    def stop(self) -> None:
        """Give up what is not finished."""
        for job in self.pending:
            self.stopped = True
            QUEUE.withdraw(self.claim, job)


@dataclass
class _Requests:
    """One browser's requests on one data set, by name."""

    latest: dict[str, Request] = field(default_factory=dict)
    earlier: dict[str, Request] = field(default_factory=dict)
    last_attended: float = field(default_factory=time.monotonic)


_REQUESTS: dict[Owner, _Requests] = {}
_LOCK = threading.Lock()


def run(task: Task, progress: Progress = silent, seconds: float = MOST_SECONDS, *, large: bool = False) -> Any:
    """Compute ``task(progress=…)`` in another process, once for all visitors, and wait for it.

    It raises what the task raises, or ``InputError`` after ``seconds``.
    Few ``large`` tasks run at once, to bound memory.
    """
    in_page = get_script_run_ctx(suppress_warning=True) is not None
    claim = Claim(identity.visitor() if in_page else "", object())
    job = QUEUE.submit(claim, task, large=large, seconds=seconds)
    try:
        while not job.ended.wait(0.2):
            progress(job.share, job.message)
            if in_page:
                st.session_state.get("page")  # Streamlit can end a run only when the run calls it
    finally:
        QUEUE.withdraw(claim, job, after=_REJOIN_SECONDS)
    if job.crash:
        raise job.crash
    if job.state is not State.DONE:
        raise InputError(job.error or "It was stopped.")
    return job.result


@shared()
def run_here(task: Task, _progress: Progress = silent) -> Any:
    """Like ``run``, but in this process: for a task that is too quick to be worth sending to another."""
    return task(progress=_progress)


def start(
    name: str,
    tasks: Sequence[Task],
    *,
    title: str = "",
    large: bool = False,
    then: Callable[[Request], None] | None = None,
) -> Request:
    """Start tasks in the background, and stop the earlier request of that name.

    ``then`` is called when all have ended, once in each tab, before whichever page is open is drawn.
    """
    own = _own()
    claim = Claim(identity.visitor(), object())
    request = Request([QUEUE.submit(claim, task, large=large) for task in tasks], title, then, claim=claim)
    if before := own.latest.get(name):
        if before.finished:
            own.earlier[name] = before
        before.stop()
    own.latest[name] = request
    return request


def latest(name: str) -> Request | None:
    """The last request of that name, however it went."""
    return _own().latest.get(name)


def last_finished(name: str) -> Request | None:
    """The last request of that name that came to its end."""
    request = latest(name)
    return request if request is not None and request.finished else _own().earlier.get(name)


def known(tasks: Sequence[Task]) -> Request | None:
    """A finished request for these tasks, if anybody has had them all done."""
    found = [job for task in tasks if (job := QUEUE.known(task))]
    return Request(found) if len(found) == len(tasks) else None


def requests() -> list[Request]:
    """The last request of each name."""
    return list(_own().latest.values())


def pending() -> list[Job]:
    """The jobs that this visitor awaits."""
    return [job for request in requests() for job in request.pending]


def stop(name: str | None = None) -> None:
    """Give up one request, or all. What had finished is kept."""
    for held, request in list(_own().latest.items()):
        if name in (None, held):
            request.stop()


def follow_up() -> None:
    """Call ``then`` of the requests that have finished."""
    for request in requests():
        if request.then is not None and is_due(request):
            try:
                request.then(request)
            except Exception:
                request.then = None  # or it would fail on every page, again and again
                raise
            request.followed = True
            _awaited().discard(request.claim)


def is_due(request: Request) -> bool:
    """Whether this tab has yet to call a request's ``then``. Each tab that saw it under way does, or else the first."""
    if request.then is None:
        return False
    if request.pending:
        _awaited().add(request.claim)
    return request.finished and (request.claim in _awaited() or not request.followed)


def withdraw_unattended(present: Container[Owner]) -> None:
    """Stop the work that no open tab has awaited for some seconds, and later forget it. Call it about every second."""
    with _LOCK:
        for owner, own in _REQUESTS.items():
            if owner in present:
                own.last_attended = time.monotonic()
            elif time.monotonic() - own.last_attended > _REJOIN_SECONDS:
                for request in list(own.latest.values()):
                    request.stop()
    forget_unattended(_FORGET_SECONDS)
    QUEUE.tidy()


def forget_unattended(seconds: float = 0) -> None:
    """Let go of the requests of visitors who have left, and so of their data."""
    with _LOCK:
        for owner, own in list(_REQUESTS.items()):
            awaited = any(request.pending for request in list(own.latest.values()))
            if not awaited and time.monotonic() - own.last_attended > seconds:
                del _REQUESTS[owner]


def _awaited() -> set[Claim]:
    return st.session_state.setdefault("awaited requests", set())


def _own() -> _Requests:
    owner = presence.owner()
    with _LOCK:
        own = _REQUESTS.setdefault(owner, _Requests())
        own.last_attended = time.monotonic()
        return own

"""Long work for all visitors: each task is done once, in turn, and only while somebody awaits it."""

from __future__ import annotations

import logging
import math
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from hmlc_core.errors import InputError
from hmlc_dashboard.visitor.caching import Cache, cache_key
from hmlc_dashboard.visitor.workers import Task, Worker

__all__ = ["MOST_SECONDS", "Claim", "Job", "JobQueue", "State"]

MOST_SECONDS = 2 * 3600  # how long a job may run, unless it is given a limit of its own
_SHORT_SECONDS = 3  # a job that has run for longer no longer holds up the start of others
_IDLE_SECONDS = 60


class State(Enum):
    """A job goes from waiting and running to one of the other three."""

    WAITING = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    STOPPED = auto()


@dataclass(frozen=True)
class Claim:
    """Who awaits a job, and what for."""

    visitor: str
    purpose: Hashable = None


@dataclass(eq=False)
class Job:
    """A task with its progress, then its ``result`` or ``error``. Each claim on it lasts until the time beside it."""

    task: Task
    key: Hashable
    large: bool = False
    seconds: float = MOST_SECONDS
    state: State = State.WAITING
    share: float = 0.0
    message: str = "Waiting for a turn"
    result: Any = None
    error: str = ""
    crash: Exception | None = None
    claims: dict[Claim, float] = field(default_factory=dict)
    ended: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class _Turn:
    visitor: str
    started: float


class JobQueue:
    """At most ``processes`` jobs start together. Once they prove long, as many again may pass them.

    A visitor runs three jobs at most, and one large one. Results go to ``cache``.
    """

    def __init__(self, processes: int, cache: Cache) -> None:
        self.processes = processes
        self._cache = cache
        self._open: dict[Hashable, Job] = {}
        self._running: dict[Job, _Turn] = {}
        self._idle: list[Worker] = []
        self._lock = threading.Lock()

    def known(self, task: Task) -> Job | None:
        """A finished job of that task, if its result is still at hand."""
        key = cache_key(task)
        try:
            job = Job(task, key, state=State.DONE, share=1.0, result=self._cache["job", key])
        except KeyError:
            return None
        job.ended.set()
        return job

    def submit(self, claim: Claim, task: Task, *, large: bool = False, seconds: float = MOST_SECONDS) -> Job:
        """Ask for a task, or join the job that is doing it. A failure is tried anew."""
        with self._lock:
            if job := self.known(task):
                return job
            key = cache_key(task)
            job = self._open.setdefault(key, Job(task, key, large, seconds))
            job.claims[claim] = math.inf
            # A visitor who asks for something else has not merely reloaded, and must not wait behind what they left.
            for other in self._open.values():
                other.claims = {
                    held: until
                    for held, until in other.claims.items()
                    if until == math.inf or held.visitor != claim.visitor
                }
            self._stop_unclaimed()
            self._start_more()
            return job

    def withdraw(self, claim: Claim, job: Job, after: float = 0) -> None:
        """Give up a claim, now or after some seconds. A job with no claim left is stopped."""
        with self._lock:
            if claim in job.claims:
                job.claims[claim] = time.monotonic() + after
            self._stop_unclaimed()

    def tidy(self) -> None:
        """Stop what nobody awaits, start what may now pass, and end idle processes. Call it about every second."""
        with self._lock:
            self._stop_unclaimed()
            self._start_more()
            stale = [worker for worker in self._idle if time.monotonic() - worker.idle_since > _IDLE_SECONDS]
            self._idle = [worker for worker in self._idle if worker not in stale]
        for worker in stale:
            worker.close()

    def close(self) -> None:
        """Stop every job, and wait for the processes to end."""
        with self._lock:
            for job in list(self._open.values()):
                self._end(job, State.STOPPED)
        while self._running:
            time.sleep(0.02)
        while self._idle:
            self._idle.pop().close()

    def _stop_unclaimed(self) -> None:
        now = time.monotonic()
        for job in list(self._open.values()):
            job.claims = {claim: until for claim, until in job.claims.items() if until > now}
            if not job.claims:
                self._end(job, State.STOPPED)

    def _end(self, job: Job, state: State) -> None:
        job.state = state
        del self._open[job.key]
        job.ended.set()

    def _start_more(self) -> None:
        while turns := [
            (job, claim.visitor)
            for job in self._open.values()
            if job.state is State.WAITING
            for claim in job.claims
            if self._may_start(job, claim)
        ]:
            job, visitor = min(turns, key=lambda turn: len(self._jobs_of(turn[1])))
            job.state = State.RUNNING
            job.message = "Starting"
            self._running[job] = _Turn(visitor, time.monotonic())
            worker = self._idle.pop() if self._idle else Worker()
            threading.Thread(target=self._see_through, args=[worker, job], daemon=True).start()

    def _jobs_of(self, visitor: str) -> list[Job]:
        return [job for job, turn in self._running.items() if turn.visitor == visitor]

    def _may_start(self, job: Job, claim: Claim) -> bool:
        young = {other for other, turn in self._running.items() if time.monotonic() - turn.started < _SHORT_SECONDS}
        own = self._jobs_of(claim.visitor)
        # The last processes are left for visitors who have none.
        most = 2 * self.processes if not own else self.processes + 1
        if len(young) >= self.processes or len(self._running) >= most:
            return False
        if job.large and (any(other.large for other in own) or sum(other.large for other in self._running) >= 2):
            return False
        # Two jobs of one request at most, so that the visitor's next request need not wait for a long batch.
        return len(own) < 3 and sum(claim in other.claims for other in own) < 2

    def _see_through(self, worker: Worker, job: Job) -> None:
        def report(share: float, message: str) -> None:
            job.share = share
            job.message = message

        try:
            job.result = worker.run(job.task, report, lambda: job.state is State.RUNNING, job.seconds)
        except InputError as error:
            job.error = str(error)
        except Exception as error:
            # The message of an unforeseen error may hold a path of the server, so only the log gets it.
            logging.getLogger("hmlc").exception("A job failed")
            job.crash = error
            job.error = f"It failed with {type(error).__name__}. The server's log has the details."
        if job.state is State.RUNNING and not job.error:
            self._cache["job", job.key] = job.result
        with self._lock:
            # A process that did large work would go on holding its memory.
            reusable = job.state is State.RUNNING and not job.error and not job.large
            if job.state is State.RUNNING:
                job.share = 1.0
                self._end(job, State.FAILED if job.error else State.DONE)
        if not reusable:
            worker.close()
        with self._lock:
            if reusable:
                self._idle.append(worker)
            del self._running[job]
            self._start_more()

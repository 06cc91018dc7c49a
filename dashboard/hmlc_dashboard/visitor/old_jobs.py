"""Long work for all visitors, done once each in a few low-priority processes that can be killed."""

from __future__ import annotations

import os
import pickle
import sys
import threading
import time
from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from joblib.externals.loky.backend import get_context

from hmlc_core.experiments.parallel import attempt

__all__ = ["Job", "JobQueue"]

_IDLE_SECONDS = 120
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


@dataclass(eq=False)
class Job:
    """``state`` goes from "waiting" and "running" to "done" or "stopped". A failure's ``result`` is its reason."""

    key: Hashable
    task: tuple
    large: bool = False
    visitors: set[Hashable] = field(default_factory=set)
    state: str = "waiting"
    share: float = 0.0
    message: str = "Starting"
    result: Any = None
    size: int = 0


class JobQueue:
    """Jobs by key. A visitor never gets every process, so one long comparison holds nobody else up."""

    def __init__(self, processes: int = 3, kept_bytes: int = 200_000_000) -> None:
        self.processes, self.kept_bytes = processes, kept_bytes
        self._jobs: dict[Hashable, Job] = {}
        self._running: dict[Job, Hashable] = {}
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def result(self, key: Hashable) -> Job | None:
        """The job of that key, if it has succeeded."""
        job = self._jobs.get(key)
        return job if job is not None and job.state == "done" and not isinstance(job.result, str) else None

    def submit(self, visitor: Hashable, key: Hashable, task: tuple, *, large: bool = False) -> Job:
        """Ask for ``function(*arguments, progress)``, unless that key is done or under way. A failure is tried anew.

        Large jobs run one at a time, to bound the memory in use.
        """
        with self._lock:
            job = self._jobs.get(key)
            if job is None or isinstance(job.result, str):
                job = self._jobs[key] = Job(key, task, large)
            job.visitors.add(visitor)
            self._start_more()
            return job

    def withdraw(self, visitor: Hashable, jobs: list[Job]) -> None:
        """Stop those of the jobs that nobody else waits for."""
        with self._lock:
            for job in jobs:
                job.visitors.discard(visitor)
                if not job.visitors and job.state in ("waiting", "running"):
                    job.state, job.task = "stopped", ()
                    del self._jobs[job.key]

    def _start_more(self) -> None:
        while len(self._running) < self.processes:
            load = Counter(self._running.values())
            full = any(job.large for job in self._running)
            ready = (job for job in self._jobs.values() if job.state == "waiting" and not (full and job.large))
            turns = [(job, visitor) for job in ready for visitor in job.visitors]
            if not turns:
                return
            job, visitor = min(turns, key=lambda turn: load[turn[1]])
            if load[visitor] >= max(1, self.processes - 1):
                return
            self._idle = [worker for worker in self._idle if worker.is_fresh()]
            worker = self._idle.pop() if self._idle else _Worker()
            job.state, self._running[job] = "running", visitor
            threading.Thread(target=self._see_through, args=[worker, job, job.task], daemon=True).start()

    def _see_through(self, worker: _Worker, job: Job, task: tuple) -> None:
        result = worker.run(job, task)
        with self._lock:
            del self._running[job]
            self._idle.append(worker)
            if job.state == "running":
                job.result, job.state, job.task, job.share = result, "done", (), 1.0
                done = [other for other in self._jobs.values() if other.state == "done"]
                excess = sum(other.size for other in done) - self.kept_bytes
                while excess > 0:
                    excess -= self._jobs.pop(done.pop(0).key).size
            self._start_more()


class _Worker:
    def __init__(self) -> None:
        # Unlike multiprocessing's own, this context does not run the page's script again in the child.
        context = get_context("loky")
        self.connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=[far_end], daemon=True, env=_ONE_THREAD)
        self.process.start()
        far_end.close()
        self.idle_since = time.monotonic()

    def is_fresh(self) -> bool:
        return self.process.is_alive() and time.monotonic() - self.idle_since < _IDLE_SECONDS - 10

    def run(self, job: Job, task: tuple) -> Any:
        with suppress(EOFError, OSError):
            self.connection.send(task)
            while job.state == "running":
                if self.connection.poll(0.05):
                    kind, content = self.connection.recv()
                    if kind == "result":
                        job.size, self.idle_since = len(content), time.monotonic()
                        return pickle.loads(content)
                    job.share, job.message = content
        self.process.terminate()
        self.process.join()
        return "Its process ended before it finished, perhaps for lack of memory."


def _serve(connection: Any) -> None:
    """The worker's life. It ends when left idle, which frees its memory, or when the server is gone."""
    if sys.platform != "win32":
        os.nice(5)
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while connection.poll(_IDLE_SECONDS):
            task = connection.recv()
            result = attempt(*task, lambda share, message: connection.send(("progress", (share, message))))
            connection.send(("result", pickle.dumps(result)))

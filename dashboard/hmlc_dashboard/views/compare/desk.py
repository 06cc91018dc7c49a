"""One visitor's jobs on the Compare page. They outlive a change of page."""

from __future__ import annotations

import os
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_dashboard.visitor.jobs import Job, JobQueue

__all__ = ["Desk", "Request", "desk_for"]

LARGE_CELLS = 20_000_000
# Two processes for each visitor, and one to spare for the next, even on two cores.
_QUEUE = JobQueue(processes=min(max(3, (os.cpu_count() or 1) - 1), 6))


@dataclass(frozen=True, eq=False)
class Request:
    """Tasks asked for together, each (function, experiment, method, …), with their jobs."""

    tasks: Sequence[tuple]
    jobs: list[Job]

    @property
    def finished(self) -> bool:
        """Whether every job has a result, or a reason why not."""
        return all(job.state == "done" for job in self.jobs)

    def is_for(self, tasks: Sequence[tuple]) -> bool:
        """Whether these are the same tasks, on whichever copy of the experiment."""
        return [task[2:] for task in tasks] == [task[2:] for task in self.tasks]


@dataclass(eq=False)
class Desk:
    """The latest request under each name: a method, a swept parameter, or "tune".

    ``batch`` counts the jobs since the desk was last idle, and ``note`` says how that work ended, if not as usual.
    ``n_drawn`` is how many jobs were pending when the page was last drawn.
    """

    fingerprint: str
    large: bool
    requests: dict[str, Request] = field(default_factory=dict)
    batch: int = 0
    note: str = ""
    n_drawn: int = 0
    # The queue gets this and not the desk, which would keep a departed visitor's results alive.
    visitor: object = field(default_factory=object)

    def ask(self, name: str, tasks: Sequence[tuple]) -> None:
        """Start tasks, and stop what they replace."""
        before = len(self.pending())
        jobs = [_QUEUE.submit(self.visitor, self._key(task), task, large=self.large) for task in tasks]
        if name in self.requests:
            _QUEUE.withdraw(self.visitor, [job for job in self.requests[name].jobs if job not in jobs])
        self.requests[name] = Request(tasks, jobs)
        if started := len(self.pending()) - before:
            self.batch = max(1, (self.batch if before else 0) + started)

    def latest(self, name: str, tasks: Sequence[tuple]) -> Request | None:
        """These tasks' results if anyone has them already, or else the last request under that name."""
        held = self.requests.get(name)
        if (held is None or not held.is_for(tasks)) and all(_QUEUE.result(self._key(task)) for task in tasks):
            self.ask(name, tasks)
        return self.requests.get(name)

    def pending(self) -> list[tuple[tuple, Job]]:
        """The tasks that this visitor still waits for."""
        pairs = (pair for request in self.requests.values() for pair in zip(request.tasks, request.jobs, strict=True))
        return [
            (task, job) for task, job in pairs if job.state in ("waiting", "running") and self.visitor in job.visitors
        ]

    def stop(self) -> None:
        """Give up what is not finished."""
        _QUEUE.withdraw(self.visitor, [job for _, job in self.pending()])
        self.requests.pop("tune", None)
        self.note = "Stopped. What had finished is kept."

    def _key(self, task: tuple) -> Hashable:
        function, _, *arguments = task
        return (self.fingerprint, function, *arguments)


def desk_for(data: Dataset) -> Desk:
    """This visitor's desk. Work on the data set that they had open before is stopped."""
    desk = st.session_state.get("compare desk")
    if desk is None or desk.fingerprint != data.fingerprint:
        if desk is not None:
            desk.stop()
        desk = st.session_state["compare desk"] = Desk(
            data.fingerprint, large=len(data) * len(data.labels) > LARGE_CELLS
        )
    return desk

"""Low-priority processes that run one task at a time, report its progress, and can be killed."""

import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from concurrent.futures import wait
from multiprocessing.connection import Connection
from typing import Any

import pebble

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress

__all__ = ["Task", "Worker"]

Task = Callable[..., Any]
"""Anything that can be pickled and then called with ``progress=``, such as a ``functools.partial``."""

_CONTEXT: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    _CONTEXT.set_forkserver_preload(["hmlc_dashboard.visitor.preloaded"])

_reports: Connection  # in a worker, where progress goes


class Worker:
    """One process. After ``run`` has raised or given up, ``close`` it."""

    def __init__(self) -> None:
        self._reports, self._far_end = _CONTEXT.Pipe(duplex=False)
        self._pool = pebble.ProcessPool(1, initializer=_prepare, initargs=[self._far_end], context=_CONTEXT)
        self.idle_since = time.monotonic()

    def run(self, task: Task, progress: Progress, wanted: Callable[[], bool], seconds: float) -> Any:
        """The task's result, or None as soon as it is no longer wanted. Passing a limit is an ``InputError``."""
        try:
            future = self._pool.schedule(_run, [task], timeout=seconds)
            while wanted():
                ended = wait([future], timeout=0.1).done
                while self._reports.poll():
                    progress(*self._reports.recv())
                if ended:
                    self.idle_since = time.monotonic()
                    return future.result()
        except TimeoutError:
            limit = f"{seconds:g} seconds" if seconds < 120 else f"{seconds / 60:g} minutes"
            raise InputError(f"It was stopped after {limit}, the limit for this work.") from None
        except MemoryError:
            raise InputError("It ran out of memory.") from None
        except pebble.ProcessExpired:
            raise InputError("Its process ended before it finished, perhaps for lack of memory.") from None

    def close(self) -> None:
        """End the process, whatever it is doing."""
        self._pool.stop()
        self._pool.join()
        self._reports.close()
        self._far_end.close()


def _prepare(reports: Connection) -> None:
    global _reports
    _reports = reports
    if sys.platform != "win32":
        os.nice(5)
        # Pebble's own handler would have to wait for compiled code to return.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _run(task: Task) -> Any:
    return task(progress=lambda share, message: _reports.send((share, message)))

"""One line of a benchmark: a piece of work beside its baseline, measured in the same run."""

import resource
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Result:
    """``ours`` against ``baseline``, both in ``unit``."""

    work: str
    ours: float
    against: str
    baseline: float
    unit: str = "s"
    note: str = ""

    @property
    def ratio(self) -> float:
        """Ours over the baseline: less is better."""
        return self.ours / self.baseline


def seconds(work: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median time of some calls. With more than one repeat, an untimed call warms up first."""
    if repeats > 1:
        work()
    times = []
    for _ in range(repeats):
        started = clock()
        work()
        times.append(clock() - started)
    return statistics.median(times)


def command_seconds(command: Sequence[str], folder: Path) -> float:
    """The CPU time of a whole command, run in a folder."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

"""Fits as pieces of work that can run in another process, where one failure does not end the others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs

from hmlc_core.errors import InputError
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import Method, Settings
from hmlc_core.progress import Progress, in_turn, silent


class Failure(str):
    """Why a task has no result, as a sentence."""


@dataclass(frozen=True)
class Task:
    """A method to fit at some settings. A subclass is called with a ``progress``, and finds something out."""

    experiment: Experiment
    method: Method
    settings: Settings


def _run(task: Callable, progress: Progress = silent) -> Any:
    """The result of ``task(progress)``, or a ``Failure``."""
    try:
        return task(progress)
    except InputError as error:
        return Failure(error)
    except MemoryError:
        return Failure("It ran out of memory.")
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}")


def run_in_parallel(tasks: Sequence[Callable], n_jobs: int | None, progress: Progress) -> list:
    """Each task's result or ``Failure``, in order, from joblib's current backend.

    Only tasks that run in this process can report from within a fit.
    """
    if effective_n_jobs(n_jobs) == 1 and n_jobs in (None, 1):
        results = [_run(task, reporting) for task, reporting in in_turn(tasks, progress)]
        progress(1, "Finished")
        return results
    results = []
    for result in Parallel(n_jobs, return_as="generator")(map(delayed(_run), tasks)):
        results.append(result)
        progress(len(results) / len(tasks), f"Finished {len(results)} of {len(tasks)} fits")
    return results

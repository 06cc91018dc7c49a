"""Running tasks so that one failure does not end the others."""

from collections.abc import Callable, Sequence
from typing import Any

from joblib import Parallel, delayed

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress

__all__ = ["attempt", "in_parallel"]


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """A task's result, or as a string the reason why it failed."""
    try:
        return function(*arguments)
    except InputError as error:
        return str(error)
    except MemoryError:
        return "It ran out of memory."
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def in_parallel(tasks: Sequence[tuple], n_jobs: int | None, progress: Progress) -> list[Any]:
    """``attempt`` each (function, *arguments) on joblib's current backend, and keep their order."""
    results = []
    for result in Parallel(n_jobs, return_as="generator")(delayed(attempt)(*task) for task in tasks):
        results.append(result)
        progress(len(results) / len(tasks), f"Finished {len(results)} of {len(tasks)} fits")
    return results

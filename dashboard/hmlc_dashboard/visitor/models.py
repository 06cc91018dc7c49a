"""The models that the pages show. Each is fitted once for all visitors, and in a worker if that is slow."""

from functools import partial
from typing import Any

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.fitting import fit
from hmlc_core.experiments.heldout import HeldOut
from hmlc_core.experiments.methods import METHODS, Method, Settings
from hmlc_core.models.labelsets.classes import Pruning, ppt_pruning
from hmlc_core.progress import Progress, silent
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.visitor.caching import shared

_QUICK_RIDGE_CELLS = 40_000_000  # rows × (labels + features): seconds, and less than sending them to a worker takes
_QUICK_STRONG_ROWS = 300
_QUICK_PPT_CELLS = 3_000_000  # rows × classes
_SLOW_PPT_CELLS = 30_000_000

_held_out = shared()(HeldOut)


def fitted(
    data: Dataset, name: str, settings: Settings, row: int | None = None, progress: Progress = silent, **arguments: Any
) -> Any:
    """A method's ``TrainedModel`` of the training rows or, given a training row, of those outside its fold.

    ``arguments`` go to the estimator.
    """
    method = METHODS[name].with_arguments(**arguments)
    task = partial(fit, data, _held_out(data).rows_for(row), method, method.relevant(settings))
    return _run(task, data, method, settings.x, progress)


def trained(data: Dataset, name: str | None, progress: Progress, **settings: Any) -> Any:
    """The ``Trial`` of the model that ``train`` gives. Without a name, it chooses the method."""
    from hmlc_core.experiments.training import train_and_try  # it imports scikit-learn

    task = partial(train_and_try, data, name, **settings)
    return _run(task, data, METHODS[name or "strong"], settings.get("x", 0), progress)


def _run(task: partial, data: Dataset, slowest: Method, x: int, progress: Progress) -> Any:
    if slowest.is_ppt:
        cells = _ppt_cells(data, x, slowest.fixed.get("split", True))
        large = cells > _SLOW_PPT_CELLS
        in_worker = cells > _QUICK_PPT_CELLS
    else:
        large = len(data) * (len(data.labels) + len(data.feature_names)) > _QUICK_RIDGE_CELLS
        in_worker = large or (slowest.name.startswith("strong") and len(data) > _QUICK_STRONG_ROWS)
    return jobs.run(task, progress, large=large) if in_worker else jobs.run_here(task, progress)


@shared("Counting labelsets…")
def pruning(data: Dataset, x: int, split: bool) -> Pruning:
    """The classes that PPT would learn: from the training rows, or from all if there are no features."""
    Y = data.Y if data.features is None else data.Y[data.train_rows]
    if data.hierarchy is not None:
        Y = data.hierarchy.close(Y)  # PPT closes under AND, whatever the data's rule.
    return ppt_pruning(Y, x, split=split, hierarchy=data.hierarchy)


def is_slow(data: Dataset, x: int, split: bool) -> bool:
    """Whether fitting PPT would take more than some seconds, and much memory."""
    return _ppt_cells(data, x, split) > _SLOW_PPT_CELLS


def _ppt_cells(data: Dataset, x: int, split: bool) -> int:
    return (len(data.train_rows) + 10 * len(data.feature_names)) * pruning(data, x, split).classes.shape[0]

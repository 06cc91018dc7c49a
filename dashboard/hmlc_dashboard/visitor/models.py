"""The models that the pages show. Each is fitted once for all visitors, and in a worker if that is slow."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from hmlc_core.dataset import Dataset
from hmlc_core.models.labelsets.classes import Pruning, ppt_pruning
from hmlc_core.progress import Progress, silent
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.visitor.caching import shared

if TYPE_CHECKING:
    from hmlc_core.models.heldout import HeldOut

__all__ = ["Models", "hierarchical", "is_slow", "ppt", "pruning"]

_QUICK_RIDGE_CELLS = 40_000_000  # rows × (labels + features): seconds, and less than sending them to a worker takes
_QUICK_PPT_CELLS = 3_000_000  # rows × classes
_SLOW_PPT_CELLS = 30_000_000


@dataclass(frozen=True)
class Models:
    """The models of one kind on one data set. ``unfitted`` makes their ``HeldOut``."""

    data: Dataset
    unfitted: partial[HeldOut]
    in_worker: bool
    large: bool

    def model(self, progress: Progress = silent) -> Any:
        """The classifier fitted on all training rows."""
        return self._fitted(None, progress)

    def model_for(self, row: int, progress: Progress = silent) -> Any:
        """A classifier that did not train on the row."""
        if self.data.parts[row] == "test":
            return self.model(progress)
        folds = _folds(self.data).tolist()
        # Any row of a fold gets the same model, so the first stands for them all.
        return self._fitted(folds.index(folds[row]), progress)

    def _fitted(self, row: int | None, progress: Progress) -> Any:
        task = partial(_fit, self.unfitted, row)
        return jobs.run(task, progress, large=self.large) if self.in_worker else jobs.run_here(task, progress)


def hierarchical(
    data: Dataset, x: int = 0, regressor: str = "ridge", projection: str = "closed", **options: Any
) -> Models:
    """The models whose scores go to CSSAG. ``options`` go to ``HeldOut``."""
    large = len(data) * (len(data.labels) + len(data.feature_names)) > _QUICK_RIDGE_CELLS
    unfitted = partial(_hierarchical, data, x=x, regressor=regressor, projection=projection, **options)
    return Models(data, unfitted, in_worker=large or regressor == "strong", large=large)


def ppt(data: Dataset, x: int, split: bool) -> Models:
    """PPT's models."""
    in_worker = _ppt_cells(data, x, split) > _QUICK_PPT_CELLS
    return Models(data, partial(_ppt, data, x, split), in_worker, large=is_slow(data, x, split))


@shared("Counting labelsets…")
def pruning(data: Dataset, x: int, split: bool) -> Pruning:
    """The classes that PPT would learn: from the training rows, or from all if there are no features."""
    Y = data.Y if data.X is None else data.Y[data.train_rows]
    Y = Y if data.hierarchy is None else data.hierarchy.close(Y)  # PPT closes under AND, whatever the data's rule
    return ppt_pruning(Y, x, split=split, hierarchy=data.hierarchy)


def is_slow(data: Dataset, x: int, split: bool) -> bool:
    """Whether fitting PPT would take more than some seconds, and much memory."""
    return _ppt_cells(data, x, split) > _SLOW_PPT_CELLS


def _ppt_cells(data: Dataset, x: int, split: bool) -> int:
    return (len(data.train_rows) + 10 * len(data.feature_names)) * pruning(data, x, split).classes.shape[0]


def _hierarchical(data: Dataset, **options: Any) -> HeldOut:
    from hmlc_core.models.heldout import HeldOut

    return HeldOut(data, **options)


def _ppt(data: Dataset, x: int, split: bool) -> HeldOut:
    from hmlc_core.models.heldout import HeldOut
    from hmlc_core.models.labelsets.ppt import PPTClassifier

    return HeldOut(data, estimator=PPTClassifier(x=x, split=split, hierarchy=data.hierarchy))


@shared()
def _folds(data: Dataset) -> Any:
    return _hierarchical(data).folds


def _fit(unfitted: partial[HeldOut], row: int | None, progress: Progress) -> Any:
    return unfitted().model(progress) if row is None else unfitted().model_for(row, progress)

"""Quality and build time as one parameter moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation import measures
from hmlc_core.evaluation.ranking import average_precision, scored_columns
from hmlc_core.experiments.candidates import Candidates
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.fitted import fit_method
from hmlc_core.experiments.methods import Method, Settings, chosen_methods
from hmlc_core.experiments.tasks import Failure, Task, run_in_parallel
from hmlc_core.progress import Progress, silent, within

__all__ = ["DIMENSIONS", "SweepTask", "sweep", "sweep_table", "sweep_tasks", "sweep_values"]

DIMENSIONS = (1, 2, 5, 10, 20, 50, 100, 200)
COLUMNS = ["accuracy", "f1", "average_precision", "build_seconds", "failure"]


def sweep(
    data: Dataset,
    parameter: str,
    values: Sequence[float] | None = None,
    methods: Any = None,
    *,
    L: int | None = None,
    m: int | None = None,
    x: int = 0,
    t: float | None = None,
    folds: int | None = None,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """See how the methods' quality changes as one setting moves.

    This scores on the test rows. To choose a value use ``tune``, which leaves them alone.

    Parameters
    ----------
    parameter : "x", "m", "L" or "t". Each x takes a fit, and so does each m unless L or t is set
    values : a list of the values to try; by default a usual range
    data, methods, L, m, x, t, folds, n_jobs : as in ``compare``. A method without the parameter repeats its figures

    Returns
    -------
    DataFrame
        A line for each method and value: ``accuracy``, ``f1``, ``average_precision`` and ``build_seconds``. Where a
        fit fails, ``failure`` says why.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(90, 2))
    >>> table = sweep(Dataset(X=X, Y=X > 0, labels=["right", "up"]), "t", [0.1, 0.5], ["cssag"])
    >>> table[table.method == "cssag"].set_index("t").accuracy.idxmax().item()
    0.5
    """
    experiment = Experiment.on_test_rows(data) if folds is None else Experiment.cross_validated(data, folds)
    settings = Settings(L, m, x, t)
    values = sweep_values(experiment, parameter, settings) if values is None else list(values)
    tasks = sweep_tasks(experiment, chosen_methods(methods, data.hierarchy), settings, parameter, values)
    return sweep_table(tasks, run_in_parallel(tasks, n_jobs, progress), parameter)


@dataclass(frozen=True)
class SweepTask(Task):
    """Fit a method once, and measure it at some values of a parameter."""

    parameter: str
    values: tuple[float, ...]

    def __call__(self, progress: Progress = silent) -> list[dict[str, float]]:
        """A line of measures for each value."""
        experiment = self.experiment
        method = self.method
        Y = self.experiment.Y
        fitted = fit_method(experiment, method, self.settings, within(progress, 0, 0.7))
        points = [method.relevant(_at(self.settings, self.parameter, value)) for value in self.values]
        largest_L = max(point.L or 0 for point in points)
        lowest_t = min(np.inf if point.t is None else point.t for point in points)
        lines: list[dict[str, float]] = []
        for point in points:
            progress(0.7 + 0.3 * len(lines) / len(points), "Measuring")
            if not lines or (self.parameter == "m" and point.m):
                fitted = fitted.at_m(point.m) if point.m else fitted
                scores, budgets = fitted.scores_and_budgets()
                candidates = Candidates.of(scores, budgets, fitted.predicted(), largest_L, lowest_t)
                area = average_precision(Y, scores, scored_columns(experiment.labels))
            predicted = candidates.predicted(point.L, point.t)
            quality = {"accuracy": measures.accuracy(Y, predicted), "f1": measures.f1(Y, predicted)}
            lines.append({**quality, "average_precision": area, "build_seconds": fitted.seconds})
        return lines


def sweep_values(experiment: Experiment, parameter: str, settings: Settings) -> list[float]:
    """The values that a sweep visits by default. The present one is among them."""
    usual: dict[str, Sequence[float]] = {
        "x": range(16),
        "m": [min(m, len(experiment.labels)) for m in DIMENSIONS],
        "L": range(1, experiment.largest_L + 1),
        "t": [step / 20 for step in range(1, 20)],
    }
    if parameter not in usual:
        return []
    present = getattr(settings, parameter)
    return sorted({*usual[parameter]} if present is None else {*usual[parameter], present})


def sweep_tasks(
    experiment: Experiment, methods: Sequence[Method], settings: Settings, parameter: str, values: Sequence[float]
) -> list[SweepTask]:
    """One task for each fit."""
    if parameter not in ("x", "m", "L", "t") or not len(values) or None in values:
        raise InputError(f'A sweep needs one or more values of "x", "m", "L" or "t", not {values!r} of {parameter!r}.')
    for value in values:
        _at(settings, parameter, value).check()
    tasks = []
    for method in methods:
        learns_t = settings.L is None and settings.t is None
        refits = parameter in method.uses and (parameter == "x" or (parameter == "m" and learns_t))
        for served in [(value,) for value in values] if refits else [tuple(values)]:
            fitted_at = method.relevant(_at(settings, parameter, max(served)))
            tasks.append(SweepTask(experiment, method, fitted_at, parameter, served))
    return tasks


def sweep_table(tasks: Sequence[SweepTask], results: Sequence[list[dict] | Failure], parameter: str) -> pd.DataFrame:
    """Gather the tasks' results, a line for each method and value."""
    lines = []
    for task, result in zip(tasks, results, strict=True):
        found = [{"failure": result.reason}] * len(task.values) if isinstance(result, Failure) else result
        for value, line in zip(task.values, found, strict=True):
            lines.append({"method": task.method.name, parameter: value, **line})
    return pd.DataFrame(lines, columns=["method", parameter, *COLUMNS])


def _at(settings: Settings, parameter: str, value: Any) -> Settings:
    return replace(settings, **{parameter: value})

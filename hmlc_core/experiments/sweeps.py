"""Quality and build time as one parameter moves."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation import measures
from hmlc_core.evaluation.ranking import average_precision, scored_columns
from hmlc_core.experiments.candidates import Candidates, scores_and_budgets
from hmlc_core.experiments.comparison import with_baseline
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import largest_budget
from hmlc_core.experiments.methods import Settings, method_named
from hmlc_core.experiments.parallel import in_parallel
from hmlc_core.progress import Progress, silent

__all__ = ["DIMENSIONS", "sweep", "sweep_table", "sweep_tasks", "sweep_values"]

DIMENSIONS = (1, 2, 5, 10, 20, 50, 100, 200)
COLUMNS = ["accuracy", "f1", "average_precision", "build_seconds", "failure"]


def sweep(
    data: Dataset,
    parameter: str,
    values: Sequence[float] | None = None,
    methods: Sequence[str] | None = None,
    *,
    L: int | None = None,
    m: int = 50,
    x: int = 0,
    t: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Measure methods on the test rows at each value of "x", "m", "L" or "t", the other three staying as given.

    Only x refits. A method that does not follow the parameter is fitted once, and repeats its figures. Where a fit
    fails, the ``failure`` column says why. To choose a value use ``tune``, which leaves the test rows alone.
    """
    experiment = Experiment.on_test_rows(data)
    values = sweep_values(experiment, parameter) if values is None else list(values)
    tasks = sweep_tasks(experiment, with_baseline(data, methods), Settings(L, m, x, t), parameter, values)
    return sweep_table(tasks, in_parallel(tasks, n_jobs, progress), parameter)


def sweep_values(experiment: Experiment, parameter: str) -> Sequence[float]:
    """The values that a sweep visits by default."""
    return {
        "x": range(1, 16),
        "m": sorted({min(m, len(experiment.labels)) for m in DIMENSIONS}),
        "L": range(1, largest_budget(experiment) + 1),
        "t": [step / 20 for step in range(1, 20)],
    }.get(parameter, ())


def sweep_tasks(
    experiment: Experiment, methods: Sequence[str], settings: Settings, parameter: str, values: Sequence[float]
) -> list[tuple]:
    """One (function, *arguments) for each fit."""
    if parameter not in ("x", "m", "L", "t") or not len(values):
        raise InputError(f'A sweep needs one or more values of "x", "m", "L" or "t", not {values!r} of {parameter!r}.')
    tasks = []
    for name in methods:
        refits = parameter == "x" and "x" in method_named(name).uses
        for group in [(value,) for value in values] if refits else [tuple(values)]:
            fitted_at = method_named(name).relevant(_at(settings, parameter, max(group)))
            tasks.append((_measure, experiment, name, fitted_at, parameter, group))
    return tasks


def sweep_table(tasks: Sequence[tuple], results: Sequence[list[dict] | str], parameter: str) -> pd.DataFrame:
    """Gather the tasks' results, a row for each method and value."""
    rows = []
    for (_, _, name, _, _, values), result in zip(tasks, results, strict=True):
        found = [{"failure": result}] * len(values) if isinstance(result, str) else result
        rows += [{"method": name, parameter: value, **row} for value, row in zip(values, found, strict=True)]
    return pd.DataFrame(rows, columns=["method", parameter, *COLUMNS])


def _at(settings: Settings, parameter: str, value: Any) -> Settings:
    return replace(settings, **{parameter: value})


def _measure(
    experiment: Experiment,
    name: str,
    settings: Settings,
    parameter: str,
    values: Sequence[float],
    progress: Progress = silent,
) -> list[dict]:
    model, seconds = experiment.fit(name, settings, lambda share, work: progress(0.7 * share, work))
    method, candidates = method_named(name), None
    rows: list[dict] = []
    stops = [method.arguments(_at(settings, parameter, value)) for value in values]
    limits = max(stop.get("L", 0) for stop in stops), min(stop.get("t", np.inf) for stop in stops)
    for stop in stops:
        progress(0.7 + 0.3 * len(rows) / len(stops), "Measuring")
        if candidates is None or (parameter == "m" and "m" in stop):
            scores, budgets = scores_and_budgets(model, experiment.X, stop.get("m"))
            candidates = Candidates.of(model, experiment.X, scores, budgets, *limits)
            area = average_precision(experiment.Y, scores, scored_columns(experiment.labels))
        predicted = candidates.predicted(stop.get("L"), stop.get("t"))
        quality = {"accuracy": measures.accuracy(experiment.Y, predicted), "f1": measures.f1(experiment.Y, predicted)}
        rows.append({**quality, "average_precision": area, "build_seconds": seconds})
    return rows

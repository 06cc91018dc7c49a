"""Choosing L, m, x and t without the test rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation.measures import accuracy
from hmlc_core.experiments.candidates import Candidates, scores_and_budgets
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import largest_budget, quality_grid
from hmlc_core.experiments.methods import Settings, method_named
from hmlc_core.experiments.parallel import in_parallel
from hmlc_core.experiments.sweeps import DIMENSIONS, sweep_values
from hmlc_core.progress import Progress, silent

__all__ = ["Tuning", "best_settings", "tune", "tuning_tasks"]

PRUNINGS = (0, 1, 2, 5, 10)
THRESHOLDS = [step / 100 for step in range(60, 2, -3)]
MOST_BUDGETS = 20


@dataclass(frozen=True, eq=False)
class Tuning:
    """The settings chosen, each method's validation accuracy with them, and every combination tried."""

    settings: Settings
    accuracy: dict[str, float]
    tried: pd.DataFrame


def tune(
    data: Dataset, methods: Sequence[str] | None = None, *, n_jobs: int | None = None, progress: Progress = silent
) -> Tuning:
    """Find the L, m, x and t with the best accuracy on validation rows.

    The first method decides the parameters that it follows, and each later one those still open. By default CSSAG
    decides all four on a hierarchy; on flat labels PPT-n-c decides x and t, and CSSAG then L and m.
    """
    tasks = tuning_tasks(Experiment.on_validation_rows(data), [methods] if isinstance(methods, str) else methods)
    return best_settings(in_parallel(tasks, n_jobs, progress))


def tuning_tasks(experiment: Experiment, methods: Sequence[str] | None = None) -> list[tuple]:
    """One (function, *arguments) for each fit."""
    names = methods or (["ppt-n-c", "cssag"] if experiment.hierarchy is None else ["cssag"])
    return [
        (_try, experiment, name, x) for name in names for x in (PRUNINGS if "x" in method_named(name).uses else [0])
    ]


def best_settings(results: Sequence[pd.DataFrame | str]) -> Tuning:
    """Decide from the tasks' results. Ties go to the smaller x, m and L, and to the higher t."""
    grids = [result for result in results if not isinstance(result, str)]
    if not grids:
        raise InputError(results[0])
    tried = pd.concat(grids, ignore_index=True)
    chosen: dict[str, float] = {}
    reached = {}
    for name, grid in tried.groupby("method", sort=False):
        uses = method_named(name).uses
        for parameter in set(uses) & set(chosen):
            grid = grid[grid[parameter] == chosen[parameter]]
        if len(grid):
            best = grid.loc[grid.accuracy.idxmax()]
            chosen |= {parameter: best[parameter] for parameter in uses}
            reached[name] = float(best.accuracy)
    whole = {parameter: int(value) for parameter, value in chosen.items() if parameter != "t"}
    t = float(chosen["t"]) if np.isfinite(chosen.get("t", np.nan)) else None
    return Tuning(Settings(**whole, t=t), reached, tried.replace([np.inf, -np.inf], np.nan))


def _try(experiment: Experiment, name: str, x: int, progress: Progress = silent) -> pd.DataFrame:
    uses, last = method_named(name).uses, largest_budget(experiment)
    model, _ = experiment.fit(name, Settings(m=max(DIMENSIONS), x=x), lambda share, work: progress(0.3 * share, work))
    Ls = np.unique(np.linspace(1, last, MOST_BUDGETS).round()).tolist() if "L" in uses else [np.inf]
    # An L can stop the selection alone, so with one, t may be off.
    ts = [*THRESHOLDS, -np.inf] if "L" in uses else THRESHOLDS
    ms = [int(m) for m in sweep_values(experiment, "m")] if "m" in uses else [None]
    grids: list[pd.DataFrame] = []
    for m in ms:
        progress(0.3 + 0.7 * len(grids) / len(ms), f"Trying x = {x}")
        candidates = Candidates.of(
            model, experiment.X, *scores_and_budgets(model, experiment.X, m), last, THRESHOLDS[-1]
        )
        if "t" in uses:
            grid = quality_grid(experiment.Y, candidates, Ls, ts)
        else:
            grid = pd.DataFrame({"accuracy": [accuracy(experiment.Y, candidates.own)]})
        grids.append(grid.assign(method=name, x=x, m=m))
    return pd.concat(grids).reindex(columns=["method", "x", "m", "L", "t", "accuracy"])

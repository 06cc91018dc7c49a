"""Choosing L, m, x and t without the test rows, and only where that reliably helps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from hmlc_core.dataset import Dataset
from hmlc_core.display import summary_html
from hmlc_core.errors import InputError
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import Settings, method_named
from hmlc_core.experiments.tasks import Failure, run_in_parallel
from hmlc_core.experiments.tuning_tasks import as_fitted, tuning_tasks
from hmlc_core.progress import Progress, silent, within
from hmlc_core.wording import counted

__all__ = ["Tuning", "deciding_methods", "tune", "tune_on"]

MOST_PPT_ROWS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """What ``tune`` found. All accuracies are on the same ``n_rows`` validation rows.

    Attributes
    ----------
    settings : those to use. They are ``start`` unless others were reliably better
    before, accuracy : each method's accuracy with ``start``, and with ``settings``
    tried : a line for each method and combination of settings, with its accuracy
    """

    settings: Settings
    start: Settings
    before: dict[str, float]
    accuracy: dict[str, float]
    tried: pd.DataFrame
    n_rows: int

    @property
    def changed(self) -> bool:
        """Whether it found better settings than it started with."""
        return self.settings != self.start

    def __repr__(self) -> str:
        return " ".join(self.sentences())

    def _repr_html_(self) -> str:
        verdict, *details = self.sentences()
        return summary_html(verdict, notes=details)

    def sentences(self) -> list[str]:
        """The outcome, and then the accuracies, in words."""
        rows = f"the same {counted(self.n_rows, 'validation row')}"
        tried = counted(len(self.tried), "setting")
        if self.changed:
            moves = [
                f"{method_named(name).title} {_figure(self.before[name])} → {after:.3f}"
                for name, after in self.accuracy.items()
            ]
            return [
                f"Tuned to {self.settings}, from {self.start}.",
                f"Accuracy before and after, on {rows}: {'; '.join(moves)}.",
            ]
        best = self.tried.groupby("method").accuracy.max()
        pairs = [f"{method_named(name).title} {now:.3f}, at best {best[name]:.3f}" for name, now in self.before.items()]
        return [f"Settings kept: none of {tried} was reliably better.", f"Accuracy on {rows}: {'; '.join(pairs)}."]


def tune(
    data: Dataset,
    methods: Sequence[str] | None = None,
    *,
    L: int | None = None,
    m: int | None = None,
    x: int = 0,
    t: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Tuning:
    """Look for an L, m, x and t that are reliably more accurate on validation rows than the given ones.

    Parameters
    ----------
    data : its test rows are never read
    methods : the first decides the parameters that it follows, and each later one those still open. By default CSSAG
        decides all four; on flat labels with up to 10,000 training rows, PPT-n-c first decides x and t
    L, m, x, t : the settings to start from, as in ``compare``

    Returns
    -------
    Tuning
        Its ``settings`` has the ``L``, ``m``, ``x`` and ``t`` to use, and ``changed`` says whether they are new.
        ``before`` and ``accuracy`` hold each method's accuracy with the given settings and with those.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(300, 2))
    >>> tuning = tune(Dataset(X=X, Y=X > 0, labels=["right", "up"]), ["cssag"], t=0.95)
    >>> tuning.changed, tuning.accuracy["cssag"] > tuning.before["cssag"]
    (True, True)
    """
    names = [methods] if isinstance(methods, str) else methods or deciding_methods(data)
    return tune_on(Experiment.on_validation_rows(data), names, Settings(L, m, x, t), n_jobs, progress)


def deciding_methods(data: Dataset) -> list[str]:
    """The methods that are tuned by default."""
    return ["ppt-n-c", "cssag"] if data.hierarchy is None and len(data.train_rows) <= MOST_PPT_ROWS else ["cssag"]


def tune_on(
    experiment: Experiment,
    names: Sequence[str],
    start: Settings,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Tuning:
    """``tune``, on the rows of any experiment."""
    start.check()
    settings = start
    decided = ""
    failures = []
    before = {}
    after = {}
    tables = []
    for done, method in enumerate(map(method_named, names)):
        free = "".join(parameter for parameter in method.uses if parameter not in decided)
        tasks = tuning_tasks(experiment, method, free, settings, start)
        results = run_in_parallel(tasks, n_jobs, within(progress, done / len(names), (done + 1) / len(names)))
        found = [result for result in results if not isinstance(result, Failure)]
        if not found:
            failures.append(results[0].reason)
            continue
        points = [point for tried in found for point in tried.points]
        sums = np.vstack([tried.block_sums for tried in found])
        accuracy = sums.sum(axis=1) / len(experiment.rows)
        first, present = (_place(points, as_fitted(experiment, method, each)) for each in (start, settings))
        allowed = [place for place, point in enumerate(points) if _agree(point, method.relevant(settings), decided)]
        chosen = _choose(sums, allowed, present)
        if chosen is None:
            continue
        if chosen != present:
            settings = replace(settings, **{parameter: getattr(points[chosen], parameter) for parameter in free})
        decided += free
        before[method.name] = np.nan if first is None else float(accuracy[first])
        after[method.name] = float(accuracy[chosen])
        tables.append(pd.DataFrame(map(vars, points), dtype=float).assign(method=method.name, accuracy=accuracy))
    if not tables:
        raise InputError(failures[0])
    # The settings are shared, so one method's gain may be a better method's loss.
    if np.isfinite(list(before.values())).all() and max(after.values()) < max(before.values()):
        settings = start
        after = before
    table = pd.concat(tables, ignore_index=True)[["method", "x", "m", "L", "t", "accuracy"]]
    return Tuning(settings, start, before, after, table, len(experiment.rows))


def _figure(accuracy: float) -> str:
    return "no fit" if np.isnan(accuracy) else f"{accuracy:.3f}"


def _place(points: list[Settings], settings: Settings) -> int | None:
    return points.index(settings) if settings in points else None


def _agree(first: Settings, second: Settings, parameters: str) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in parameters)


def _choose(block_sums: NDArray, allowed: list[int], present: int | None) -> int | None:
    """The best of the allowed settings if choosing the best reliably beats the present ones, and else those.

    The best of thousands always looks good on the rows that chose it. So each block judges the choice that the other
    blocks make, and the 95% interval of those gains must lie above 0.
    """
    if not allowed:
        return None
    sums = block_sums[allowed]
    totals = sums.sum(axis=1, keepdims=True)
    n_blocks = sums.shape[1]
    best = allowed[int(totals.round(9).argmax())]
    if present is None:
        return best
    if n_blocks < 3:
        return present
    gains = sums[(totals - sums).round(9).argmax(axis=0), np.arange(n_blocks)] - block_sums[present]
    margin = stdtrit(n_blocks - 1, 0.975) * gains.std(ddof=1) / np.sqrt(n_blocks)
    return best if gains.mean() - margin > 1e-9 else present

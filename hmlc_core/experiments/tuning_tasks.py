"""The fits that tuning needs. One fit answers for every m, L and t, so only x takes another."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.evaluation.measures import row_accuracy
from hmlc_core.experiments.candidates import NO_L, NO_T, Candidates
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.fitted import fit_method
from hmlc_core.experiments.methods import Method, Settings
from hmlc_core.experiments.sweeps import DIMENSIONS
from hmlc_core.experiments.tasks import Task
from hmlc_core.progress import Progress, silent, within

__all__ = ["TriedSettings", "TuneTask", "as_fitted", "tuning_tasks"]

PRUNINGS = (0, 1, 2, 5, 10)
THRESHOLDS = [step / 100 for step in range(3, 61, 3)]
MOST_BUDGETS = 20
BLOCKS = 20
LEAST_PRUNED = 0.005  # of all true labels; an x that removes less cannot be worth a fit of its own


class TriedSettings(NamedTuple):
    """Some settings, and the accuracy of each summed over each block of rows: of shape (len(points), n_blocks)."""

    points: list[Settings]
    block_sums: NDArray[np.float64]


@dataclass(frozen=True)
class TuneTask(Task):
    """Fit a method once. Measure it at its settings, and at every m, L and t that is ``free`` to change."""

    free: str = ""

    def __call__(self, progress: Progress = silent) -> TriedSettings:
        """Do the work."""
        experiment = self.experiment
        settings = self.settings
        Y = self.experiment.Y
        fitted = fit_method(experiment, self.method, settings, within(progress, 0, 0.6))
        Ls = self._values("L", NO_L)
        ts = self._values("t", NO_T)
        ms = self._values("m", None)
        # Of equally good settings the first is taken: so L off or small, and then t high.
        off_first = sorted(Ls, key=lambda L: L != NO_L)
        stops = [stop for stop in product(off_first, reversed(ts)) if stop != (NO_L, NO_T)]
        places = [Ls.index(L) * len(ts) + ts.index(t) for L, t in stops]  # among the columns of Candidates.counts
        largest_L = max(set(Ls) - {NO_L}, default=0)
        lowest_t = min(set(ts) - {NO_T}, default=np.inf)
        blocks = _blocks(experiment)
        own = fitted.predicted()
        points = []
        sums = []
        if settings.L is None and settings.t is None:
            points.append(settings)
            sums.append([blocks @ row_accuracy(Y, own)])
        for done, m in enumerate(ms if stops else []):
            progress(0.6 + 0.4 * done / len(ms), f"Trying x = {settings.x}" + (f" and m = {m}" if m else ""))
            scores, budgets = (fitted if m is None else fitted.at_m(m)).scores_and_budgets()
            accuracy = Candidates.of(scores, budgets, own, largest_L, lowest_t).counts(Y, Ls, ts).accuracy
            points += [Settings(None if L == NO_L else L, m, settings.x, None if t == NO_T else t) for L, t in stops]
            sums.append((blocks @ accuracy).T[places])
        return TriedSettings(points, np.vstack(sums))

    def _values(self, parameter: str, off: Any) -> list[Any]:
        present = getattr(self.settings, parameter)
        present = off if present is None else present
        if parameter not in self.free:
            return [present]
        usual = {
            "L": [*np.linspace(1, self.experiment.largest_L, MOST_BUDGETS).round().astype(int).tolist(), off],
            "t": [*THRESHOLDS, off],
            "m": [m for m in DIMENSIONS if m < (self.settings.m or 0)],
        }
        return sorted({present, *usual[parameter]})


def tuning_tasks(
    experiment: Experiment, method: Method, free: str, present: Settings, start: Settings
) -> list[TuneTask]:
    """A fit for each x, with the components that any m needs; and for the present and first settings, if need be."""
    present = as_fitted(experiment, method, present)
    start = as_fitted(experiment, method, start)
    largest_m = min(max(DIMENSIONS), len(experiment.labels))
    m = max(present.m or 0, largest_m) if "m" in free else present.m
    xs = _prunings(experiment, method, present.x) if "x" in free else [present.x]
    searched = [replace(present, m=m, x=x) for x in xs]
    others = [settings for settings in dict.fromkeys([present, start]) if settings not in searched]
    return [TuneTask(experiment, method, each, free if each in searched else "") for each in (*searched, *others)]


def _prunings(experiment: Experiment, method: Method, present: int) -> list[int]:
    if "L" not in method.uses:  # PPT, which prunes labelsets
        return sorted({present, *PRUNINGS})
    counts = experiment.Y_train.getnnz(axis=0)
    worthwhile = [present]
    for x in PRUNINGS:
        differences = (counts[(counts <= x) != (counts <= other)].sum() for other in worthwhile)
        if min(differences) > LEAST_PRUNED * counts.sum():
            worthwhile.append(x)
    return sorted(worthwhile)


def as_fitted(experiment: Experiment, method: Method, settings: Settings) -> Settings:
    """The settings that the method follows, with the m that it takes if none is set."""
    from hmlc_core.models.projection import default_m

    return method.relevant(replace(settings, m=settings.m or default_m(experiment.all_X, len(experiment.labels))))


def _blocks(experiment: Experiment) -> sparse.csr_matrix:
    """Deal the scored rows into blocks, with copies and groups kept whole. The shape is (n_blocks, n_rows)."""
    _, group = np.unique(experiment.groups[experiment.rows], return_inverse=True)
    block = np.random.default_rng(0).permutation(group.max() + 1)[group] % BLOCKS
    return sparse.csr_matrix((np.ones(len(block)), (block, np.arange(len(block)))))

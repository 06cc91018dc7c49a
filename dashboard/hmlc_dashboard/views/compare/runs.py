"""Starting the fits that the Compare page's controls ask for, and gathering what has come of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import THRESHOLDS, MeasureTask, MethodResult
from hmlc_core.experiments.methods import METHODS, Settings
from hmlc_core.wording import counted
from hmlc_dashboard.views.compare.styles import METHOD_STYLES, Style
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.visitor.caching import shared

__all__ = ["Found", "Plan", "experiment_on", "is_large"]

LARGE_CELLS = 20_000_000


@shared("Splitting the rows…")
def experiment_on(data: Dataset, folds: int | None) -> Experiment:
    """The data set's rows, parted to score the test rows or to cross-validate."""
    return Experiment.on_test_rows(data) if folds is None else Experiment.cross_validated(data, folds)


def is_large(data: Dataset) -> bool:
    """Whether its fits need so much memory that they should run one at a time."""
    return len(data) * len(data.labels) > LARGE_CELLS


@dataclass(frozen=True)
class Found:
    """The results at hand, and the methods that are at earlier settings, were stopped or were never run."""

    comparison: Comparison
    outdated: list[str]
    stopped: list[str]
    not_run: list[str]

    @property
    def styles(self) -> dict[str, Style]:
        """How to draw each method. An outdated one says so wherever its name stands."""
        return {name: style.outdated() if name in self.outdated else style for name, style in METHOD_STYLES.items()}

    def shortfall(self) -> str:
        """A line on what is missing or outdated; empty if nothing is, or if nothing has been run."""
        if not self.comparison.results and not self.stopped:
            return ""
        reasons = {"Stopped": self.stopped, "Out of date": self.outdated, "Not run": self.not_run}
        listed = [
            f"{why}: {' · '.join(METHODS[name].title for name in names)}." for why, names in reasons.items() if names
        ]
        return " ".join([":orange[:material/update: Press **Run** to catch up.]", *listed]) if listed else ""


@dataclass(frozen=True)
class Plan:
    """What the controls ask for. ``methods`` starts with the baseline."""

    data: Dataset
    experiment: Experiment
    folds: int | None
    methods: list[str]
    settings: Settings

    def start(self) -> None:
        """Fit, in the background, each method that has no result at these settings."""
        for name in self.methods:
            self._start(name)

    def gather(self) -> Found:
        """Each method's result at these settings or, failing that, its last one on the same rows."""
        results = {}
        failures = {}
        outdated = []
        stopped = []
        not_run = []
        for name in self.methods:
            asked = [self._task(name)]
            latest = jobs.latest(self.request_name(name))
            if latest is not None and not latest.is_for(asked):
                latest = None
            if (latest is None or latest.stopped) and jobs.known(asked):
                latest = self._start(name)
            if latest is not None and latest.finished:
                (job,) = latest.jobs
                if job.error:
                    failures[name] = job.error
                else:
                    results[name] = job.result
                continue
            if earlier := self._earlier(name):
                results[name] = earlier
                outdated.append(name)
            if latest is not None and latest.stopped:
                stopped.append(name)
            elif latest is None and not earlier:
                not_run.append(name)
        fits = {name: result.settings for name, result in results.items()}
        comparison = _comparison(self.experiment, fits, self.settings.L, self.settings.t, failures, results)
        return Found(comparison, outdated, stopped, not_run)

    def rows_used(self) -> str:
        """A sentence on which rows the figures count."""
        scored = len(self.experiment.rows)
        offered = len(self.data if self.folds else self.data.test_rows)
        sample = f"a random {scored:,} of the " if scored < offered else ""
        if self.folds:
            return f"Scored on {sample or 'all '}{counted(offered, 'row')}, each by a model of the other folds."
        learnt = counted(len(self.data.train_rows), "training row")
        return f"Methods learn from {learnt} and are scored on {sample}{counted(offered, 'test row')}."

    def request_name(self, work: str) -> str:
        """The name of a request. Cross-validation has its own, so that switching back loses nothing."""
        return f"compare {work} {self.folds}"

    def _task(self, name: str) -> MeasureTask:
        """One fit serves the usual L and t. Only a value beyond those is part of the task."""
        L = self.settings.L
        t = self.settings.t
        L = L if L is not None and self.experiment.largest_L < L else None
        t = t if t is not None and t < THRESHOLDS[0] else None
        return MeasureTask(self.experiment, METHODS[name], METHODS[name].relevant(replace(self.settings, L=L, t=t)))

    def _start(self, name: str) -> jobs.Request:
        title = METHODS[name].title
        large = is_large(self.data)
        return jobs.start(self.request_name(name), [self._task(name)], title=title, large=large)

    def _earlier(self, name: str) -> MethodResult | None:
        request = jobs.last_finished(self.request_name(name))
        if request is None or request.tasks[0].experiment.fingerprint != self.experiment.fingerprint:
            return None
        return request.jobs[0].result


@shared()
def _comparison(
    experiment: Experiment,
    fits: dict[str, Settings],
    L: int | None,
    t: float | None,
    failures: dict[str, str],
    _results: dict[str, MethodResult],
) -> Comparison:
    return Comparison(experiment, _results, L, t, failures)

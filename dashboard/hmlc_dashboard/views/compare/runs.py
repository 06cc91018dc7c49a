"""Starting the fits that the Compare page's controls ask for, and gathering what has come of them."""

from dataclasses import dataclass, replace
from typing import Any

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import THRESHOLDS, MeasureTask
from hmlc_core.experiments.methods import METHODS, Settings
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.visitor.caching import shared

LARGE_CELLS = 20_000_000
OUTDATED = "Out of date"


def is_large(data: Dataset) -> bool:
    """Whether its fits need so much memory that they should run one at a time."""
    return len(data) * len(data.labels) > LARGE_CELLS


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
            self.submit(name, [self._task(name)], METHODS[name].title)

    def submit(self, work: str, tasks: list, title: str, **options: Any) -> None:
        """Start some tasks in the background."""
        jobs.start(self.request_name(work), tasks, title=title, large=is_large(self.data), **options)

    def request_name(self, work: str) -> str:
        """The name of a request. Cross-validation has its own, so that switching back loses nothing."""
        return f"compare {work} {self.folds}"

    def gather(self) -> tuple[Comparison, dict[str, list[str]]]:
        """Each method's result at these settings or, failing that, its last one on the same rows.

        Beside them come the methods that were stopped, are out of date or were never run, under those words.
        """
        results = {}
        failures = {}
        behind: dict[str, list[str]] = {"Stopped": [], OUTDATED: [], "Not run": []}
        for name in self.methods:
            asked = [self._task(name)]
            request = jobs.latest(self.request_name(name))
            if request and not request.is_for(asked):
                request = None
            if (not request or request.stopped) and (known := jobs.known(asked)):
                # Somebody has had this fitted already. Asking for it makes it this visitor's last result too.
                self.submit(name, asked, METHODS[name].title)
                request = known
            if request and request.finished:
                (job,) = request.jobs
                if job.error:
                    failures[name] = job.error
                else:
                    results[name] = job.result
                continue
            if earlier := self._earlier(name):
                results[name] = earlier
                behind[OUTDATED].append(name)
            if request and request.stopped:
                behind["Stopped"].append(name)
            elif not request and not earlier:
                behind["Not run"].append(name)
        fits = {name: result.settings for name, result in results.items()}
        return _comparison(self.experiment, self.settings, fits, failures, results), behind

    def _task(self, name: str) -> MeasureTask:
        """One fit serves the usual L and t. Only a value beyond those is part of the task."""
        settings = self.settings
        if (settings.L or 0) <= self.experiment.largest_L:
            settings = replace(settings, L=None)
        if settings.t is not None and settings.t >= THRESHOLDS[0]:
            settings = replace(settings, t=None)
        return MeasureTask(self.experiment, METHODS[name], METHODS[name].relevant(settings))

    def _earlier(self, name: str) -> Any:
        request: Any = jobs.last_finished(self.request_name(name))
        if request and request.jobs[0].task.experiment.fingerprint == self.experiment.fingerprint:
            return request.jobs[0].result
        return None


@shared()
def _comparison(experiment: Experiment, settings: Settings, fits: dict, failures: dict, _results: dict) -> Comparison:
    return Comparison(experiment, _results, settings.L, settings.t, failures)

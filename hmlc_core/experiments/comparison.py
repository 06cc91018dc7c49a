"""Several methods on the same rows, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation import measures
from hmlc_core.evaluation.significance import bootstrap_interval, mcnemar_on_rows
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import MethodResult, measure_method
from hmlc_core.experiments.methods import BASELINE, Settings, default_methods, method_named
from hmlc_core.experiments.parallel import in_parallel
from hmlc_core.progress import Progress, silent

__all__ = ["Comparison", "compare", "with_baseline"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Trials by method, read at one L and t, and why each other method failed."""

    experiment: Experiment
    trials: dict[str, MethodResult]
    L: int | None = None
    t: float | None = None
    failures: dict[str, str] = field(default_factory=dict)

    @cached_property
    def predictions(self) -> dict[str, sparse.csr_matrix]:
        """Each method's labels for ``experiment.rows``."""
        return {name: trial.predicted(self.L, self.t) for name, trial in self.trials.items()}

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every measure of every method. McNemar's p is against the method with the most exact matches."""
        Y = self.experiment.Y
        per_row = {name: measures.row_accuracy(Y, predicted) for name, predicted in self.predictions.items()}
        leader = max(per_row.values(), key=lambda rows: np.count_nonzero(rows == 1), default=np.empty(0))
        rows = {}
        for name, accuracy in per_row.items():
            low, high = bootstrap_interval(accuracy)
            rows[name] = {
                **self.trials[name].measures,
                "accuracy": accuracy.mean(),
                "accuracy_low": low,
                "accuracy_high": high,
                **self._set_measures(self.predictions[name]),
                "mcnemar_p": np.nan if accuracy is leader else mcnemar_on_rows(accuracy == 1, leader == 1),
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")

    def by_label(self) -> pd.DataFrame:
        """Each method's hits, false alarms, misses, F1 and average precision on each label, by column."""
        experiment, frames = self.experiment, []
        about = {
            "column": np.arange(len(experiment.labels)),
            "label": experiment.labels,
            "depth": 1 if experiment.hierarchy is None else experiment.hierarchy.depth,
            "training_rows": experiment.Y_train.getnnz(axis=0),
        }
        for name, predicted in self.predictions.items():
            frame = pd.DataFrame({"method": name, **about, **_outcomes(experiment.Y, predicted, "label")})
            frames.append(_with_rates(frame).assign(average_precision=self.trials[name].label_precision))
        return pd.concat(frames, ignore_index=True)

    def by_depth(self) -> pd.DataFrame:
        """Each method's pooled precision, recall and F1 on each level of the hierarchy."""
        levels = self.by_label().groupby(["method", "depth"], sort=False)[["hits", "false_alarms", "misses"]].sum()
        return _with_rates(levels.reset_index().sort_values("depth", kind="stable", ignore_index=True))

    def worst_rows(self, method: str, columns: Sequence[int] | None = None) -> pd.DataFrame:
        """The rows with a mistake (in the given columns), the least accurate and then the most mistaken first."""
        Y, predicted = self.experiment.Y, self.predictions[method]
        frame = pd.DataFrame({"row": self.experiment.rows, "accuracy": measures.row_accuracy(Y, predicted)})
        frame = frame.assign(**_outcomes(Y, predicted, "row"))
        wrong = predicted != Y
        frame["mistakes"] = (wrong if columns is None else wrong[:, columns]).getnnz(axis=1)
        return frame[frame.mistakes > 0].sort_values(["accuracy", "mistakes"], ascending=[True, False])

    def _set_measures(self, predicted: sparse.csr_matrix) -> dict[str, float]:
        Y, hierarchy, rule = self.experiment.Y, self.experiment.hierarchy, self.experiment.rule
        found = {
            "exact_match": measures.exact_match(Y, predicted),
            "f1": measures.f1(Y, predicted),
            "micro_f1": measures.f1(Y, predicted, average="micro"),
            "macro_f1": measures.f1(Y, predicted, average="macro"),
            "hamming_loss": measures.hamming_loss(Y, predicted),
            "labels_per_row": predicted.nnz / Y.shape[0],
        }
        if hierarchy is not None:
            names = ("hierarchical_precision", "hierarchical_recall", "hierarchical_f1")
            found |= dict(zip(names, measures.hierarchical_prf(Y, predicted, hierarchy, rule), strict=True))
            found["inconsistent_rows"] = measures.inconsistent_share(predicted, hierarchy, rule)
        return found


def compare(
    data: Dataset,
    methods: Sequence[str] | None = None,
    *,
    L: int | None = None,
    m: int = 50,
    x: int = 0,
    t: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Fit ``METHODS`` on the training rows and measure them on the test rows, beside the label frequencies alone.

    A method that fails is listed in ``failures`` and the others go on. ``n_jobs`` and the backend are joblib's.
    """
    experiment, names = Experiment.on_test_rows(data), with_baseline(data, methods)
    tasks = [(measure_method, experiment, name, Settings(L, m, x, t)) for name in names]
    results = dict(zip(names, in_parallel(tasks, n_jobs, progress), strict=True))
    trials = {name: result for name, result in results.items() if isinstance(result, MethodResult)}
    failures = {name: result for name, result in results.items() if isinstance(result, str)}
    if BASELINE in failures:
        raise InputError(failures[BASELINE])
    return Comparison(experiment, trials, L, t, failures)


def with_baseline(data: Dataset, methods: Sequence[str] | None) -> list[str]:
    """The floor, then the given or the default methods, each once."""
    names = [methods] if isinstance(methods, str) else default_methods(data.hierarchy) if methods is None else methods
    return [name for name in dict.fromkeys([BASELINE, *names]) if method_named(name)]


def _outcomes(Y: Any, predicted: Any, by: str) -> dict[str, Any]:
    return dict(zip(("hits", "false_alarms", "misses"), measures.outcomes(Y, predicted, by=by), strict=True))


def _with_rates(frame: pd.DataFrame) -> pd.DataFrame:
    chosen, true = frame.hits + frame.false_alarms, frame.hits + frame.misses
    return frame.assign(precision=frame.hits / chosen, recall=frame.hits / true, f1=2 * frame.hits / (chosen + true))

"""One method, fitted once and measured in every way."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.evaluation import cafa, ranking
from hmlc_core.evaluation.lead_interval import Estimate, Resampling
from hmlc_core.evaluation.thresholds import counts_by_row, score_entries
from hmlc_core.experiments.candidates import NO_L, NO_T, Candidates
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.fitted import fit_method
from hmlc_core.experiments.methods import Method, Settings
from hmlc_core.experiments.tasks import Task
from hmlc_core.progress import Progress, silent, within
from hmlc_core.propagation import propagate_max

__all__ = ["THRESHOLDS", "MeasureTask", "MethodResult"]

THRESHOLDS = (np.arange(1, 100) / 100).tolist()


@dataclass(frozen=True, eq=False)
class MethodResult:
    """What is left of a fitted model once it has scored the rows. It answers for any L and t, within limits.

    Attributes
    ----------
    settings : L is served up to the experiment's ``largest_L`` and t down to 0.01, or as far as these went
    own_stop : the L or t that it learnt
    estimates : the measures that depend on neither L nor t
    build_seconds : CPU time of one fit
    curves : the precision-recall points behind "average_precision" and "auprc"
    against : precision, recall, accuracy and F1 at each "t", and at each "L" if the method has one
    label_precision : each label's own average precision
    true_scores : the scores of the true labels, which ``candidates`` may lack
    """

    method: Method
    settings: Settings
    own_stop: dict[str, float]
    estimates: dict[str, Estimate]
    build_seconds: float
    curves: dict[str, pd.DataFrame]
    against: dict[str, pd.DataFrame]
    label_precision: NDArray[np.float64]
    candidates: Candidates
    true_scores: sparse.csr_matrix

    def arguments(self, L: int | None = None, t: float | None = None) -> dict[str, float]:
        """Those of L, m, x and t that hold for the method when it is read at this L and t."""
        arguments = self.method.arguments(replace(self.settings, L=L, t=t))
        if "L" not in arguments and "t" not in arguments:
            arguments |= self.own_stop
        return {name: arguments[name] for name in "Lmxt" if name in arguments}

    def predicted(self, L: int | None = None, t: float | None = None) -> sparse.csr_matrix:
        """What the estimator predicts at those of L and t that it follows."""
        followed = self.method.relevant(Settings(L=L, t=t))
        return self.candidates.predicted(followed.L, followed.t)

    def row_scores(self, place: int) -> NDArray[np.float64]:
        """The scores of one of the experiment's rows. A label that is neither true nor a candidate gets 0."""
        scores = self.true_scores[place].toarray()[0]
        own = self.candidates.rows == place
        scores[self.candidates.columns[own]] = self.candidates.scores[own]
        return scores


class MeasureTask(Task):
    """Fit a method on the training rows and measure it on the others."""

    def __call__(self, progress: Progress = silent) -> MethodResult:
        """Do the work."""
        experiment = self.experiment
        settings = self.settings
        Y = self.experiment.Y
        fitted = fit_method(experiment, self.method, settings, within(progress, 0, 0.75))
        progress(0.75, "Scoring the rows")
        scores, budgets = fitted.scores_and_budgets()
        progress(0.8, "Selecting labels")
        largest_L = max(experiment.largest_L, settings.L or 0)
        lowest_t = THRESHOLDS[0] if settings.t is None else min(THRESHOLDS[0], settings.t)
        candidates = Candidates.of(scores, budgets, fitted.predicted(), largest_L, lowest_t)
        against = {"t": candidates.quality(Y, [NO_L], THRESHOLDS).drop(columns="L")}
        if budgets is not None:
            against["L"] = candidates.quality(Y, range(1, experiment.largest_L + 1), [NO_T]).drop(columns="t")

        progress(0.85, "Measuring the ranking")
        judged = ranking.scored_columns(experiment.labels)
        true = Y[:, judged]
        kept = scores.compress(judged, axis=1)
        by_L = scores if budgets is None else -budgets
        curves = {"average_precision": ranking.pr_curve(true, kept), "auprc": ranking.pr_curve(Y, by_L)}
        areas = {
            "average_precision": ranking.area_statistic(true, kept, curves["average_precision"]),
            "auprc": ranking.area_statistic(Y, by_L, curves["auprc"], exact=curves["auprc"].auprc),
        }
        estimates = {name: area.estimate(experiment.resampling) for name, area in areas.items()}
        progress(0.95, "Measuring each label")
        return MethodResult(
            self.method,
            settings,
            fitted.own_stop(),
            estimates | _cafa_estimates(experiment, scores),
            fitted.seconds,
            {name: _points(curve) for name, curve in curves.items()},
            against,
            ranking.label_average_precision(Y, scores),
            candidates,
            sparse.csr_matrix((scores[Y.nonzero()], Y.nonzero()), shape=Y.shape),
        )


def _cafa_estimates(experiment: Experiment, scores: NDArray) -> dict[str, Estimate]:
    """Fmax and Smin: for each namespace, as "fmax/its_name", if there are several, and their means over those."""
    rows, columns, values = score_entries(scores, cafa.THRESHOLDS[0])
    listed = sparse.csr_matrix((values, (rows, columns)), shape=scores.shape)
    if experiment.hierarchy is not None:
        listed = propagate_max(listed, experiment.hierarchy)
    bits = ranking.information_accretion(experiment.Y_train, experiment.hierarchy)
    found: dict[str, dict[str, Estimate]] = {"fmax": {}, "smin": {}}
    for namespace in experiment.namespaces:
        if len(rows := namespace.rows(experiment.Y)):
            parts = namespace.part(experiment.Y, rows), namespace.part(listed, rows), cafa.THRESHOLDS
            resampling = Resampling(experiment.groups[experiment.rows], among=rows)
            labels = counts_by_row(*parts, weights=namespace.judged)
            information = counts_by_row(*parts, weights=namespace.judged * bits[namespace.columns])
            found["fmax"][namespace.name] = cafa.fmax_statistic(labels).estimate(resampling)
            found["smin"][namespace.name] = cafa.smin_statistic(information).estimate(resampling)
    estimates = {measure: Estimate.mean(list(each.values())) for measure, each in found.items() if each}
    if len(experiment.namespaces) > 1:
        estimates |= {f"{measure}/{name}": each[name] for measure, each in found.items() for name in each}
    return estimates


def _points(curve: ranking.Curve) -> pd.DataFrame:
    return pd.DataFrame({name: getattr(curve, name)[curve.corners] for name in ("threshold", "recall", "precision")})

"""One method, fitted once and measured in every way."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.evaluation import measures, ranking
from hmlc_core.evaluation.significance import average_precision_interval
from hmlc_core.experiments.candidates import Candidates, scores_and_budgets
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import Settings, method_named
from hmlc_core.progress import Progress, silent

__all__ = ["LOWEST_T", "MethodResult", "largest_budget", "measure_method", "quality_grid"]

LOWEST_T = 0.01
CURVE_POINTS = 200
THRESHOLDS = (np.arange(99, 0, -1) / 100).tolist()


@dataclass(frozen=True, eq=False)
class MethodResult:
    """What is left of a fitted model once it has scored the rows. It answers for any L and t, within limits.

    Attributes
    ----------
    settings : L is served up to ``largest_budget`` and t down to ``LOWEST_T``, or as far as these went
    measures : those that depend on neither L nor t
    curves : the precision-recall points behind "average_precision" and "auprc"
    against : precision, recall, accuracy and F1 at each "t", and at each "L" if the method has one
    label_precision : each label's own average precision
    """

    method: str
    settings: Settings
    measures: dict[str, float]
    curves: dict[str, pd.DataFrame]
    against: dict[str, pd.DataFrame]
    label_precision: NDArray[np.float64]
    candidates: Candidates

    def predicted(self, L: int | None = None, t: float | None = None) -> sparse.csr_matrix:
        """What the estimator predicts at those of L and t that it follows."""
        method = method_named(self.method)
        arguments = method.arguments(replace(self.settings, L=L, t=t))
        return self.candidates.predicted(arguments.get("L"), arguments.get("t"))


def largest_budget(experiment: Experiment) -> int:
    """The last L worth looking at."""
    return min(len(experiment.labels), max(10, 3 * experiment.mean_labels))


def measure_method(
    experiment: Experiment, method: str, settings: Settings, progress: Progress = silent
) -> MethodResult:
    """Fit a method on the training rows and measure it on the others."""
    model, seconds = experiment.fit(method, settings, lambda share, work: progress(0.8 * share, work))
    progress(0.8, "Scoring the test rows")
    scores, budgets = scores_and_budgets(model, experiment.X)
    Y, last = experiment.Y, largest_budget(experiment)
    limits = max(last, settings.L or 0), min(LOWEST_T, LOWEST_T if settings.t is None else settings.t)
    candidates = Candidates.of(model, experiment.X, scores, budgets, *limits)

    progress(0.9, "Measuring")
    scored = ranking.scored_columns(experiment.labels)
    true, kept = Y[:, scored], scores.compress(scored, axis=1)
    by_score, by_paper = ranking.pr_curve(true, kept), ranking.pr_curve(Y, scores if budgets is None else -budgets)
    low, high = average_precision_interval(true, kept)
    information = ranking.information_accretion(experiment.Y_train, experiment.hierarchy)[scored]
    found = {
        "average_precision": by_score.average_precision,
        "average_precision_low": low,
        "average_precision_high": high,
        "auprc": by_paper.auprc,
        "fmax": ranking.fmax(true, kept),
        "smin": ranking.smin(true, kept, information),
        "build_seconds": seconds,
    }
    against = {"t": quality_grid(Y, candidates, [np.inf], THRESHOLDS).drop(columns="L")[::-1].reset_index(drop=True)}
    if budgets is not None:
        against["L"] = quality_grid(Y, candidates, range(1, last + 1), [-np.inf]).drop(columns="t")
    curves = {"average_precision": _points(by_score), "auprc": _points(by_paper)}
    return MethodResult(
        method, settings, found, curves, against, ranking.label_average_precision(Y, scores), candidates
    )


def quality_grid(Y: Any, candidates: Candidates, Ls: Sequence[float], ts: Sequence[float]) -> pd.DataFrame:
    """Pooled precision and recall, and accuracy and F1 per row, at every pair of a rising L and a falling t."""
    hits, chosen = (count.reshape(Y.shape[0], -1) for count in candidates.counts(Y, Ls, ts))
    sizes = chosen + Y.getnnz(axis=1)[:, None]
    return pd.DataFrame(
        {
            "L": np.repeat(Ls, len(ts)),
            "t": np.tile(ts, len(Ls)),
            "accuracy": measures.ratio(hits, sizes - hits, 1).mean(axis=0),
            "f1": measures.ratio(2 * hits, sizes, 1).mean(axis=0),
            "precision": measures.ratio(hits.sum(axis=0), chosen.sum(axis=0), np.nan),
            "recall": measures.ratio(hits.sum(axis=0), Y.nnz, np.nan),
        }
    )


def _points(curve: ranking.Curve) -> pd.DataFrame:
    """Enough of a curve to draw, evenly spaced in recall."""
    corners = np.unique(curve.recall.searchsorted(np.linspace(0, 1, CURVE_POINTS)))[: len(curve.recall)]
    return pd.DataFrame({name: getattr(curve, name)[corners] for name in ("threshold", "recall", "precision")})

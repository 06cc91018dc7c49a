"""From a data set to a model that can be saved: choose a method and its settings, then fit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_core.errors import InputError
from hmlc_core.evaluation.measures import f1
from hmlc_core.evaluation.ranking import average_precision, scored_columns
from hmlc_core.experiments.experiment import check_dataset, validation_fold
from hmlc_core.experiments.methods import Settings, method_named
from hmlc_core.models.heldout import fit_on_rows, rows_to_learn_from
from hmlc_core.models.selecting import SelectingClassifier
from hmlc_core.models.validation import best_threshold, sample_rows
from hmlc_core.predictions.all_rows import encoded_from_all_rows
from hmlc_core.predictions.trained_model import TrainedModel
from hmlc_core.progress import Progress, silent, within

__all__ = ["train"]

FEWEST_ROWS = 20
MOST_ROWS = 15_000  # to compare the methods on
MOST_SCORES = 4_000_000
MOST_ROWS_FOR_PPT = 3000
MOST_CELLS_FOR_STRONG = 40_000_000  # rows × labels; beyond this it takes minutes
PPT_PRUNINGS = (1, 2, 5)
SMALLEST_LEAD = 0.003  # in average precision, for a slower method to be worth its time


@dataclass(frozen=True)
class _Candidate:
    """A method to try and, once it has been tried, its figures on the validation rows."""

    method: str
    settings: Settings
    average_precision: float = np.nan
    micro_f1: float = np.nan


def train(
    data: Dataset,
    method: str | None = None,
    *,
    L: int | None = None,
    m: int | None = None,
    x: int | None = None,
    t: float | None = None,
    progress: Progress = silent,
) -> TrainedModel:
    """Choose a method and its settings on validation rows, and fit it.

    The model learns from every row, except those that the data itself marks as test rows.

    Parameters
    ----------
    data : a data set with features and labels
    method : a name in ``METHODS``. By default the one with the best average precision among "cssag", "linear" and,
        unless the data is too large for them to be quick, PPT and "strong"
    L, m, x, t : as in ``compare``. Those that you set are kept, and the others chosen
    progress : called with the share done and a few words

    Returns
    -------
    A ``TrainedModel``, to ``predict``, ``explain`` and ``save`` with.

    Examples
    --------
    >>> import hmlc_core as hc
    >>> model = hc.train(hc.load("human_EC"), "linear")
    >>> model.method, list(model.settings)
    ('linear', ['x', 't'])
    """
    check_dataset(data)
    if data.X is None or not data.has_truth:
        lacking = "features" if data.X is None else "true labels"
        raise InputError(f"A model learns from features and true labels, and {data.name} has no {lacking}.")
    rows = rows_to_learn_from(data)
    given = Settings(L=L, m=m, x=x or 0, t=t)
    given.check()
    if not data.Y[rows].nnz:
        raise InputError("No training row has a label, so there is nothing to learn.")
    candidates = _candidates(data, len(rows), method, given, choose_x=x is None)
    tried = _validate(data, rows, candidates, within(progress, 0, 0.5))
    best = tried[0] if tried else candidates[0]
    for candidate in tried:
        if candidate.average_precision > best.average_precision + SMALLEST_LEAD:
            best = candidate
    if len(rows) == len(data):
        progress(0.5, "Reading the words and categories of all rows")
        data = encoded_from_all_rows(data)
    last_part = _titled(within(progress, 0.5, 1), f"{best.method}, all rows")
    estimator = fit_on_rows(_estimator(data, best), data, rows, last_part)
    validation = pd.DataFrame(
        [(each.method, each.settings.x, each.average_precision, each.micro_f1, each is best) for each in tried],
        columns=["method", "x", "average_precision", "micro_f1", "chosen"],
    )
    return TrainedModel.of(estimator, data, best.method, len(rows), validation)


def _candidates(data: Dataset, n_rows: int, method: str | None, given: Settings, *, choose_x: bool) -> list[_Candidate]:
    """What to try, the quickest first."""
    ppt = "ppt-n-c" if data.hierarchy is None else "hierarchical-ppt"
    fixed = [name for name in "Lmt" if getattr(given, name) is not None]
    if method is None:
        names = ["cssag", "linear"]
        if n_rows <= MOST_ROWS_FOR_PPT:
            names.append(ppt)
        if n_rows * len(data.labels) <= MOST_CELLS_FOR_STRONG:
            names.append("strong")
        names = [name for name in names if all(setting in method_named(name).uses for setting in fixed)]
        return [_Candidate(name, replace(given, x=2) if name == ppt and choose_x else given) for name in names]
    chosen = method_named(method)
    if ignored := [name for name in (fixed if choose_x else [*fixed, "x"]) if name not in chosen.uses]:
        raise InputError(f"The method {method} has no {ignored[0]}.")
    if chosen.estimator == "PPTClassifier" and choose_x and n_rows >= FEWEST_ROWS:
        return [_Candidate(method, replace(given, x=x)) for x in PPT_PRUNINGS]
    return [_Candidate(method, given)]


def _validate(data: Dataset, rows: NDArray, candidates: list[_Candidate], progress: Progress) -> list[_Candidate]:
    """The candidates that can be fitted, with their figures. Nothing, if there are too few rows to judge by."""
    known, valid = validation_fold(data, rows, one_in=4)
    known = known[sample_rows(len(known), MOST_ROWS)]
    valid = valid[sample_rows(len(valid), MOST_SCORES // len(data.labels))]
    truth = for_scoring(data, valid).Y[valid]
    if len(rows) < FEWEST_ROWS or not truth.nnz or not data.Y[known].nnz:
        return []
    tried = []
    for done, candidate in enumerate(candidates):
        part = _titled(
            within(progress, done / len(candidates), (done + 1) / len(candidates)), f"Trying {candidate.method}"
        )
        try:
            estimator = fit_on_rows(_estimator(data, candidate), data, known, part)
        except InputError:
            continue  # such as an x that prunes everything. If all fail, the fit on all rows says why
        part(1, "Scoring the validation rows")
        tried.append(_measured(candidate, estimator, data.X[valid], truth, scored_columns(data.labels)))
    return tried


def _measured(candidate: _Candidate, estimator: Any, X: Any, Y: sparse.csr_matrix, columns: NDArray) -> _Candidate:
    scores = estimator.ranking(X)
    settings = candidate.settings
    learns_t = isinstance(estimator, SelectingClassifier)
    if settings.t is None and "t" in method_named(candidate.method).uses and not learns_t:
        settings = replace(settings, t=best_threshold(Y, scores))
        estimator.set_params(t=settings.t or estimator.t)
    micro_f1 = f1(Y, estimator.predict_sparse(X), average="micro")
    return _Candidate(candidate.method, settings, average_precision(Y, scores, columns), micro_f1)


def _estimator(data: Dataset, candidate: _Candidate) -> Any:
    estimator = method_named(candidate.method).build(candidate.settings, data.hierarchy, data.rule)
    return estimator.set_params(keep_rows=False) if "keep_rows" in estimator.get_params() else estimator


def _titled(progress: Progress, title: str) -> Progress:
    return lambda share, work: progress(share, f"{title}: {work[:1].lower()}{work[1:]}")

"""The rows that a method learns from, and the rows that judge it."""

import time
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from hmlc_core.condense.selection import default_L
from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_core.errors import InputError
from hmlc_core.evaluation.cafa import find_namespaces
from hmlc_core.evaluation.lead_interval import Resampling
from hmlc_core.experiments.fitting import IMPORTING, Scored, check_learnable, fit, score
from hmlc_core.experiments.methods import METHODS, Method, Settings
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.progress import Progress, in_turn

# Pooled measures rank all scores at once. Beyond this many, a seeded sample of the rows is scored.
MOST_SCORES = 16_000_000
# More would make tuning and training slower, and hardly surer.
MOST_VALIDATION_ROWS = 4000


class Fold(NamedTuple):
    """The positions of the rows to learn from, and of those to score."""

    training: NDArray
    scored: NDArray


class Experiment:
    """A data set and its folds: one, unless it is cross-validated.

    Attributes
    ----------
    rows : the scored rows, fold after fold, numbered as the data set does
    truth : the true labels of all rows. Edits that a model suggested are learnt from, but never scored against
    Y : those of the scored rows
    Y_train : the labels of the rows that any fold learns from
    resampling : the draws from ``rows`` that every method is measured on
    largest_L : the last L worth looking at
    """

    def __init__(self, data: Dataset, folds: list[Fold], kind: str, most_rows: int = MOST_SCORES) -> None:
        if not all(len(fold.training) and len(fold.scored) for fold in folds):
            raise InputError(
                "There are too few rows to learn from some and score on others. Copies and groups count as one row."
            )
        self.Y_train = data.Y[np.unique(np.concatenate([fold.training for fold in folds]))]
        if not self.Y_train.nnz:
            raise InputError("No training row has a label, so there is nothing to learn.")
        most_per_fold = max(1, min(most_rows, MOST_SCORES // len(data.labels)) // len(folds))
        random = np.random.default_rng(0)
        self.data = data
        self.kind = kind
        self.folds = [Fold(fold.training, np.sort(random.permutation(fold.scored)[:most_per_fold])) for fold in folds]
        self.rows = np.concatenate([fold.scored for fold in self.folds])
        self.truth = for_scoring(data, self.rows).Y
        self.Y = self.truth[self.rows]
        self.groups = data.split_groups[self.rows]
        self.resampling = Resampling(self.groups)
        self.namespaces = find_namespaces(data.labels, data.hierarchy, data.namespaces)
        self.largest_L = min(len(data.labels), max(10, 3 * default_L(self.Y_train)))

    @classmethod
    def on_test_rows(cls, data: Dataset, n_folds: int | None = None) -> Self:
        """Learn from the train and valid parts, and score the test part.

        With ``n_folds``, each row is a test row once, for a model of the other folds. Copies and groups stay together.
        """
        check_learnable(data)
        if n_folds is None:
            return cls(data, [Fold(data.train_rows, data.test_rows)], "test")
        rows = data.labelled_rows
        if not isinstance(n_folds, int | np.integer) or not 2 <= n_folds <= len(rows):
            raise InputError(f"folds must be a whole number from 2 to the number of rows, not {n_folds!r}.")
        numbers = data.folds(int(n_folds))
        folds = [Fold(rows[numbers != fold], rows[numbers == fold]) for fold in np.unique(numbers)]
        return cls(data, folds, f"{n_folds} folds")

    @classmethod
    def on_validation_rows(cls, data: Dataset) -> Self:
        """Leave the test rows out altogether. Without a valid part, a stratified third of the training rows is one."""
        check_learnable(data)
        rows = data.train_rows
        is_valid = data.parts[rows] == "valid"
        if is_valid.all() or not is_valid.any():
            is_valid = data.folds([2 / 3, 1 / 3], rows) == 1
        return cls(data, [Fold(rows[~is_valid], rows[is_valid])], "validation", MOST_VALIDATION_ROWS)

    @property
    def fingerprint(self) -> str:
        """What tells the data and the folds from any other."""
        return f"{self.data.fingerprint} {self.kind}"

    def run(self, method: Method, settings: Settings, progress: Progress) -> tuple[Scored, float]:
        """Fit a method on each fold, and score its rows. Also gives the mean CPU seconds of a fit on one thread.

        L and t are left to the model, since they need no fit.
        """
        settings = Settings(m=settings.m, x=settings.x)
        with IMPORTING:
            method.build(settings)
            if isinstance(method.estimator, str) and method.name in METHODS:
                _warm_up(method.name)
            thread_pools = ThreadpoolController()
        parts = []
        seconds = 0.0
        with thread_pools.limit(limits=1):
            for fold, reporting in in_turn(self.folds, progress):
                start = time.thread_time()
                model = fit(self.data, fold.training, method, settings, reporting)
                seconds += time.thread_time() - start
                parts += score(model, self.data, fold.scored).parts
        return Scored(parts), seconds / len(parts)


@cache
def _warm_up(name: str) -> None:
    """Fit a toy problem, so that imports and compiled code are not charged to a method's first real fit."""
    X = np.random.default_rng(0).normal(size=(30, 3))
    toy = Dataset(X=X, Y=X > 0, labels=list("abc"), hierarchy=Hierarchy("abc", [(0, 1)]))
    fit(toy, np.arange(30), METHODS[name], Settings(x=1))

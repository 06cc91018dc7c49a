"""How good a trained model is, on rows that neither taught nor chose it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_core.errors import InputError
from hmlc_core.evaluation.lead_interval import FEWEST_BLOCKS, Resampling
from hmlc_core.evaluation.measures import set_statistics
from hmlc_core.evaluation.mistakes import Mistakes, label_report
from hmlc_core.experiments.experiment import Fold
from hmlc_core.experiments.fitting import Scored, adjusted, fit, score
from hmlc_core.experiments.methods import Method, Settings
from hmlc_core.predictions.predictions import Predictions
from hmlc_core.predictions.trained_model import TrainedModel
from hmlc_core.progress import Progress, in_turn

N_FOLDS = 4
ENOUGH_ROWS = 300  # Each fold costs a fit, so no more are held out than it takes to reach this many rows.


@dataclass(frozen=True, eq=False)
class Trial:
    """A model, and some held-out rows. ``scored`` has a model for each of the ``folds`` that never saw its rows."""

    model: TrainedModel
    folds: list[Fold]
    scored: Scored

    @property
    def rows(self) -> NDArray[np.intp]:
        """The held-out rows, fold after fold."""
        return np.array([row for fold in self.folds for row in fold.scored], dtype=np.intp)

    def adjusted(self, **arguments: Any) -> Self:
        """The same with arguments that need no new fit."""
        return replace(self, model=adjusted(self.model, **arguments), scored=self.scored.adjusted(**arguments))

    def predictions(self, data: Dataset) -> Predictions:
        """What each held-out row gets from its own fold's model."""
        names = [data.row_names[row] for row in self.rows]
        ends = np.cumsum([len(fold.scored) for fold in self.folds])

        def answer(question: str, rows: slice) -> NDArray:
            is_asked = np.zeros(len(names), dtype=bool)
            is_asked[rows] = True
            in_folds = zip(self.scored.parts, np.split(is_asked, ends[:-1]), strict=True)
            return np.vstack([getattr(each.estimator, question)(X[some]) for (each, X), some in in_folds if some.any()])

        return Predictions(
            names,
            data.labels,
            data.names,
            scores=partial(answer, "predict_proba"),
            selected=partial(answer, "predict"),
            selected_scores=partial(answer, "selected_scores"),
            floor=0.01,
            hierarchy=data.hierarchy,
        )

    def mistakes(self, data: Dataset) -> Mistakes:
        """The true and the predicted labels of the held-out rows."""
        rows = self.rows
        Y = for_scoring(data, rows).Y[rows]
        return Mistakes(Y, self.scored.labels(), rows, data.labels, data.hierarchy, data.rule)

    def measured(self, data: Dataset) -> TrainedModel:
        """The model with its ``report`` and ``quality``, unless there are too few rows to tell."""
        groups = data.split_groups[self.rows]
        if len(np.unique(groups)) < FEWEST_BLOCKS:
            return self.model
        mistakes = self.mistakes(data)
        Y = mistakes.Y
        compared = {"all labels": (Y, mistakes.predicted)}
        if data.hierarchy is not None:
            # To stop at an ancestor of the true label is a miss, but no false alarm.
            specific = data.hierarchy.most_specific(Y)
            predicted = data.hierarchy.most_specific(mistakes.predicted) > (specific < Y)
            compared = {"the most specific labels": (specific, predicted)} | compared
        lines = {}
        for name, pair in compared.items():
            f1 = set_statistics(*pair)["micro_f1"].estimate(Resampling(groups))
            lines[name] = (len(groups), f1.value, *f1.interval())
        quality = pd.DataFrame.from_dict(lines, "index", columns=["rows", "f1", "low", "high"])
        return replace(self.model, report=label_report(mistakes), quality=quality)


def try_on_held_out_rows(
    data: Dataset, model: TrainedModel, method: Method, settings: Settings, chosen_on: ArrayLike, progress: Progress
) -> Trial:
    """Score the test rows that the model did not learn from or, without any, cross-validate its method.

    The rows that the method was ``chosen_on`` are learnt from, and never scored.
    """
    rows = data.learning_rows
    if len(unseen := np.setdiff1d(data.test_rows, rows)):
        return Trial(model, [Fold(rows, unseen)], score(model, data, unseen))
    groups = data.split_groups
    fresh = np.setdiff1d(rows, chosen_on)
    numbers = data.folds(N_FOLDS, fresh)
    needed = np.unique(np.sort(numbers)[:ENOUGH_ROWS])
    if method.name.startswith("strong") and "m" in model.settings:
        needed = needed[:1]  # On measurements, each fit takes about as long as all of the rest of training.
    # If every label has a row, the list of labels came from the rows. New rows can then bring a label that the model
    # has never heard of, so a fold must not get the names of its own rows' labels for free.
    listed_by_rows = bool(data.counts.all())
    folds = []
    parts = []
    for number, reporting in in_turn(needed.tolist(), progress):
        held = fresh[numbers == number]
        training = rows[~np.isin(groups[rows], groups[held])]
        # On a handful of rows, a fold can take all that there is to learn from.
        with suppress(InputError):
            fitted = fit(data, training, method, settings, reporting, model, only_seen_labels=listed_by_rows)
            parts += score(fitted, data, held).parts
            folds.append(Fold(training, held))
    return Trial(model, folds, Scored(parts))

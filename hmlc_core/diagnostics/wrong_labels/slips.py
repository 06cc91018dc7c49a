"""From the odds of labels to the chance that an annotator slipped, by Bayes' rule.

A row is suspect when a labelset one edit away is much likelier, and a slip could well have led from there to here.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hmlc_core.diagnostics.wrong_labels.questions import NOTHING, Questions
from hmlc_core.diagnostics.wrong_labels.specific_labels import SpecificLabels

__all__ = ["Slips"]

RATE = 0.03
"""The share of rows that is taken to have suffered each kind of slip: a drop, an addition, a swap."""


class Slips:
    """How labels go wrong. Each rule is an even mixture of the ways that one could expect, to favour none.

    A stray label is any label, or one chosen by its frequency. A swap leads to a stray label or to a sibling, and a
    drop may leave the parent behind. A row's risk grows with the square root of its number of labels.
    """

    def __init__(self, labels: SpecificLabels) -> None:
        self.labels = labels
        self.sizes = labels.held.getnnz(axis=1)
        self.stray = (labels.shares + 1 / len(labels)) / 2
        self.sibling_shares = labels.siblings @ labels.shares

    def likeliest_edits(self, questions: Questions, odds: NDArray[np.float64]) -> pd.DataFrame:
        """The additions to each row, and the best edit of each label: row, gained, lost, probability, feature_lift.

        A label's probability is that of its being wrong, whichever edit would mend it.
        """
        question = questions.question
        label = questions.label
        is_answer = questions.is_answer
        row = questions.row[question]
        lost = questions.hidden[question]
        as_given = np.ones(len(questions.row))
        as_given[question[is_answer]] = odds[is_answer]
        gained = np.where(is_answer, NOTHING, label)
        true_size = self.sizes[row] + (gained != NOTHING) - (lost != NOTHING)
        # Which of its labels a row loses, and what comes in instead.
        route = np.select(
            [lost == NOTHING, gained == NOTHING],
            [1 / true_size.clip(1), self.stray[lost]],
            self._swap_chance(label, lost) / true_size.clip(1),
        )
        risk = RATE * np.sqrt(true_size.clip(1) / self.sizes.mean())
        suspicion = np.where(is_answer, 1, odds) / as_given[question] * route * risk
        columns = {"row": row, "gained": gained, "lost": lost, "feature_lift": questions.feature_lift}
        edits = pd.DataFrame(columns | {"suspicion": suspicion, "question": question})[~questions.is_sampled]
        by_label = edits[edits["lost"] != NOTHING].groupby("question")["suspicion"]
        mending = edits.loc[by_label.idxmax()].assign(suspicion=by_label.sum().to_numpy())
        edits = pd.concat([edits[edits["lost"] == NOTHING], mending])
        return edits.assign(probability=edits["suspicion"] / (1 + edits["suspicion"]))[[*columns, "probability"]]

    def _swap_chance(self, right: NDArray[np.intp], wrong: NDArray[np.intp]) -> NDArray[np.float64]:
        labels = self.labels
        as_sibling = labels.siblings[right, wrong] * labels.shares[wrong] / self.sibling_shares[right].clip(1e-12)
        return (self.stray[wrong] + as_sibling + labels.has_parent[right, wrong]) / 2

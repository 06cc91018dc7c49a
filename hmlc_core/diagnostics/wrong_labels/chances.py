"""From the evidence on each option to its odds, and by Bayes' rule to the chance that an annotator slipped.

A row is suspect when a labelset one edit away is much likelier, and a slip could well have led from there to here.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.preprocessing import normalize

from hmlc_core.diagnostics.wrong_labels.inputs import SpecificLabels
from hmlc_core.diagnostics.wrong_labels.label_model import NOTHING
from hmlc_core.hierarchy import Hierarchy

RATE = 0.03
"""The share of rows that is taken to have suffered each kind of slip: a drop, an addition, a swap."""


def fit_odds(sample: pd.DataFrame, half: NDArray) -> Callable[[pd.DataFrame], NDArray]:
    """Weigh each kind of evidence by how well it finds the hidden labels in a sample of ``LabelModel.ask``'s options.

    ``half`` is 0 or 1 for each row, and each half is judged by the other's weights. The function that is returned
    says, for each of any options, how much likelier the question's labels are with it than without.
    """
    evidence = sample.filter(like="evidence").to_numpy()
    mean = evidence.mean(axis=0)
    spread = evidence.std(axis=0) + 1e-3

    def terms(options: pd.DataFrame) -> NDArray:
        return np.column_stack([(options.filter(like="evidence").to_numpy() - mean) / spread, np.ones(len(options))])

    others = (sample[half[sample["row"]] != judged] for judged in (0, 1))
    weights = [_conditional_logit(terms(other), other) for other in others]
    return lambda options: np.exp(half[options["row"]].choose(weights @ terms(options).T).clip(-30, 30))


def _conditional_logit(terms: NDArray, options: pd.DataFrame) -> NDArray:
    """The weights of a softmax over each question's options and "nothing". scikit-learn has no such model."""
    question, asked = pd.factorize(options["question"])
    options_of = sparse.identity(len(asked), format="csc")[:, question].tocsr()
    of_answers = options["is_answer"].to_numpy() @ terms
    stands_for = options["stands_for"].to_numpy()

    def chances(weights: NDArray) -> tuple[NDArray, NDArray]:
        odds = stands_for * np.exp((terms @ weights).clip(max=100))
        totals = 1 + options_of @ odds
        return odds / totals[question], totals

    def loss_and_gradient(weights: NDArray) -> tuple[float, NDArray]:
        chance, totals = chances(weights)
        loss = np.log(totals).sum() - of_answers @ weights + weights @ weights / 2
        return loss, chance @ terms - of_answers + weights

    def hessian(weights: NDArray) -> NDArray:
        weighted = terms * chances(weights)[0][:, None]
        means = options_of @ weighted
        return weighted.T @ terms - means.T @ means + np.eye(len(weights))

    start = np.zeros_like(of_answers)
    tolerance = 1e-3 * (len(asked) + 1)
    return optimize.minimize(loss_and_gradient, start, jac=True, hess=hessian, method="trust-exact", tol=tolerance).x


class Slips:
    """How labels go wrong. Each rule is an even mixture of the ways that one could expect, to favour none.

    A stray label is any label, or one chosen by its frequency. A swap leads to a stray label or to a sibling, and a
    drop may leave the parent behind. A row's risk grows with the square root of its number of labels.
    """

    def __init__(self, labels: SpecificLabels, hierarchy: Hierarchy) -> None:
        self.sizes = labels.given.getnnz(axis=1)
        shares = labels.given.getnnz(axis=0) / labels.given.nnz
        self.stray = (shares + 1 / len(labels)) / 2
        parents = hierarchy.adjacency.T[labels.columns]
        siblings = (parents @ parents.T).sign().toarray() * shares
        np.fill_diagonal(siblings, 0)
        # The chance that a swap of the line's label leads to the column's.
        self.swap = (self.stray + normalize(siblings, "l1") + parents[:, labels.columns].toarray()) / 2

    def likeliest_edits(self, options: pd.DataFrame, odds: NDArray) -> pd.DataFrame:
        """Read each option as an edit, which adds a ``gained`` label, takes away a ``lost`` one, or both.

        Returns the additions to each row and the best edit of each of its labels, with their ``probability``. A
        label's probability is that of its being wrong, whichever edit would mend it.
        """
        is_answer = options["is_answer"]
        lost = options["hidden"]
        gained = options["label"].mask(is_answer, NOTHING)
        true_size = (self.sizes[options["row"]] + (gained != NOTHING) - (lost != NOTHING)).clip(1)
        # The chance that a slip drops just this label, adds just this one, or swaps just these two.
        route = np.select(
            [lost == NOTHING, is_answer], [1 / true_size, self.stray[lost]], self.swap[gained, lost] / true_size
        )
        risk = RATE * np.sqrt(true_size / self.sizes.mean())
        as_given = (is_answer * odds).groupby(options["question"]).transform("sum").replace(0, 1)
        suspicion = np.where(is_answer, 1, odds) / as_given * route * risk
        edits = options[["row", "question", "label", "feature_lift", "own_score"]]
        edits = edits.assign(gained=gained, lost=lost, suspicion=suspicion)[~options["is_sampled"]]
        is_addition = edits["lost"] == NOTHING
        by_label = edits[~is_addition].groupby("question")["suspicion"]
        mending = edits.loc[by_label.idxmax()].assign(suspicion=by_label.sum().to_numpy())
        edits = pd.concat([edits[is_addition], mending])
        return edits.assign(probability=edits["suspicion"] / (1 + edits["suspicion"]))

"""From the evidence on each option to its odds, and by Bayes' rule to the suspicion that an annotator slipped.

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

PARTS = 5
KINDS_OF_SLIP = 6
RATE = 0.03
"""Suspicion is stated as if this share of rows had each a drop, an addition and a swap. ``fit_shift`` corrects it."""


def fit_odds(sample: pd.DataFrame, groups: NDArray) -> Callable[[pd.DataFrame], NDArray]:
    """Weigh each kind of evidence by how well it finds the hidden labels in a sample of ``LabelModel.ask``'s options.

    The rows' ``groups`` are dealt into parts, and each part is judged by the others' weights. The function that is
    returned says, for each of any options, how much likelier the question's labels are with it than without.
    """
    evidence = sample.filter(like="evidence").to_numpy()
    mean = evidence.mean(axis=0)
    spread = evidence.std(axis=0) + 1e-3

    def terms(options: pd.DataFrame) -> NDArray:
        return np.column_stack([(options.filter(like="evidence").to_numpy() - mean) / spread, np.ones(len(options))])

    parts = groups % PARTS
    of_sample = terms(sample)
    answers = sample[["question", "label", "hidden", "stands_for"]]
    weights = np.zeros((PARTS, of_sample.shape[1]))
    for part in range(PARTS):
        others = parts[sample["row"]] != part
        weights[part] = _conditional_logit(of_sample[others], answers[others], start=weights[part - 1])
    return lambda options: np.exp(parts[options["row"]].choose(weights @ terms(options).T).clip(-30, 30))


def _conditional_logit(terms: NDArray, options: pd.DataFrame, start: NDArray) -> NDArray:
    """The weights of a softmax over each question's options and "nothing". scikit-learn has no such model."""
    question, asked = pd.factorize(options["question"])
    options_of = sparse.identity(len(asked), format="csc")[:, question].tocsr()
    of_answers = (options["label"] == options["hidden"]).to_numpy() @ terms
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

    tolerance = 1e-3 * (len(asked) + 1)
    return optimize.minimize(loss_and_gradient, start, jac=True, hess=hessian, method="trust-exact", tol=tolerance).x


class Slips:
    """How labels go wrong. Each rule is a mixture of the ways that one could expect, to favour none.

    A stray label is any label, or one chosen by its frequency. A swap leads to a stray label or to a sibling, and a
    drop leaves the parent behind or takes it along. A row's risk grows with the square root of its number of
    labels.
    """

    def __init__(self, labels: SpecificLabels, hierarchy: Hierarchy) -> None:
        given = labels.given[labels.learnt]
        self.mean_size = given.nnz / len(labels.learnt)
        self.shares = given.getnnz(axis=0) / given.nnz
        self.stray = (self.shares + 1 / len(labels)) / 2
        parents = hierarchy.adjacency.T[labels.columns]
        self.parents = parents[:, labels.columns].toarray()
        self.siblings = (parents @ parents.T).sign().toarray() * self.shares
        np.fill_diagonal(self.siblings, 0)
        # The chance that a swap of the line's label leads to the column's, or that its drop leaves that parent.
        self.swap = (self.stray + normalize(self.siblings, "l1")) / 2 + self.parents

    def likeliest_edits(self, options: pd.DataFrame, odds: NDArray) -> pd.DataFrame:
        """Read each option as an edit, which adds a ``gained`` label, takes away a ``lost`` one, or both.

        Returns the additions to each row and the best edit of each of its labels, with their ``suspicion`` and
        ``action`` (0 to add, 1 to remove, 2 to move). A label's suspicion is that of its being wrong, whichever edit
        would mend it.
        """
        lost = options["hidden"]
        is_answer = options["label"] == lost
        gained = options["label"].mask(is_answer, NOTHING)
        as_given = (is_answer * odds).groupby(options["question"]).transform("sum").replace(0, 1)
        true_size = (options["shown"] + (gained != NOTHING)).clip(1)
        # The chance that a slip drops just this label, adds just this one, or swaps just these two.
        route = np.select(
            [lost == NOTHING, is_answer], [1 / true_size, self.stray[lost]], self.swap[gained, lost] / true_size
        )
        risk = RATE * np.sqrt(true_size / self.mean_size)
        edits = options[["row", "place", "question", "label", "feature_lift", "own_score"]].assign(
            gained=gained,
            lost=lost,
            action=np.select([lost == NOTHING, is_answer], [0, 1], 2),
            suspicion=np.where(is_answer, 1, odds) / as_given * route * risk,
        )[~options["is_sampled"]]
        is_addition = edits["lost"] == NOTHING
        by_label = edits[~is_addition].groupby("question")["suspicion"]
        mending = edits.loc[by_label.idxmax()].assign(suspicion=by_label.sum().to_numpy())
        return pd.concat([edits[is_addition], mending])

    def plant(self, given: sparse.csr_matrix, random: np.random.Generator) -> sparse.csr_matrix:
        """Some rows' labels after one slip each. The kinds of slip take turns."""
        Y = given.toarray()
        rows = np.arange(len(Y))
        kind = rows % KINDS_OF_SLIP
        lost = (Y * random.random(Y.shape)).argmax(axis=1)
        sibling = self.siblings[lost] + 1e-9 * self.shares  # A label without siblings is swapped for a common one.
        # The kinds: adding any label or a common one; a drop; a swap for any label, a sibling or a parent.
        weights = kind[:, None].choose([1, self.shares, 0, 1, sibling, self.parents[lost]]) * (1 - Y)
        gained = (weights / random.exponential(size=Y.shape)).argmax(axis=1)
        Y[rows, lost] *= kind < 2
        Y[rows, gained] += weights.any(axis=1)
        return sparse.csr_matrix(Y)

"""A model of which labels a row should have, and the questions that it answers.

A question is "which label is missing here, if any?". It is asked of each row as it is, and with each of its labels
hidden. The labels that might answer a question are its options.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from hmlc_core.diagnostics.wrong_labels.inputs import Features, OwnScores, SpecificLabels

NOTHING = -1
FEATURE_PENALTY = 1.0
LABEL_PENALTY = 8.0
FAINTEST_WORD = 0.02
BEST_OPTIONS = 5
SAMPLED_OPTIONS = 2


class LabelModel:
    """The evidence on a label: ridge regression, single words, the hierarchy's branches, and labelsets.

    It learns from ``rows``, whose features and labels side by side have the ``products`` ZᵀZ. The regression is
    written out because one inverse regresses every label on the features and all other labels.
    """

    def __init__(self, features: Features, labels: SpecificLabels, rows: NDArray, products: NDArray) -> None:
        self.features = features
        self.labels = labels
        given = labels.given[rows]
        counts = given.getnnz(axis=0)
        self.shares = (counts + 0.5) / (len(rows) + 1)

        # Regress the labels on the features.
        ends = np.cumsum([block.shape[1] for block in features.blocks])
        n = ends[-1]
        products[np.diag_indices_from(products)] += np.repeat([FEATURE_PENALTY, LABEL_PENALTY], [n, len(labels)])
        crossed = products[:n, n:]
        weights = linalg.cho_solve(linalg.cho_factor(products[:n, :n], check_finite=False), crossed, check_finite=False)
        self.feature_weights = np.split(np.ascontiguousarray(weights), ends[:-1])

        # The inverse covariance of the residuals tells what an unexpected label says about each other one.
        precision = np.linalg.inv(products[n:, n:] - crossed.T @ weights)
        self.label_weights = np.where(labels.related, 0, -precision / precision.diagonal())
        unexplained = 1 / precision.diagonal() - LABEL_PENALTY
        variances = counts * (1 - counts / len(rows))
        self.predictability = np.clip(1 - (unexplained + 0.5) / (variances + 0.5), 0, 1)

        # The fourth root of a sum of fourth powers is about the largest term, and takes only a matrix product.
        words = features.words[rows]
        word_shares = sparse.diags(1 / (words.getnnz(axis=0) + 1), dtype=np.float32) @ (words.T @ given).tocsr()
        self.word_powers = word_shares.multiply(word_shares > FAINTEST_WORD).power(4)

        # A lift is how much commoner a label is in the rows that have a label in some branch. A label is no evidence
        # for itself, so its own branches count only where another label lies in them.
        in_branch = given @ labels.ancestors
        alone = ((in_branch == 1).T @ given).multiply(labels.ancestors.T)
        together = (in_branch.sign().T @ given - alone).toarray()
        lifts = (together / self.shares + 3) / (in_branch.getnnz(axis=0)[:, None] + 3)
        self.branch_lifts = np.log(lifts, dtype=np.float32)

        # A labelset is known by the sum of its labels' random keys.
        self.keys = np.random.default_rng(0).integers(2**52, size=len(labels))
        self.labelset_counts = pd.Series(given.astype(np.int64) @ self.keys).value_counts()
        self.size_counts = np.bincount(given.getnnz(axis=1), minlength=len(labels) + 2) + 0.5

    def feature_scores(self, rows: NDArray) -> NDArray:
        """Each label's regression on the features alone."""
        blocks = zip(self.features.blocks, self.feature_weights, strict=True)
        return np.sum([block[rows] @ weights for block, weights in blocks], axis=0)

    def ask(self, rows: NDArray, own_scores: OwnScores | None, random: np.random.Generator) -> pd.DataFrame:
        """Ask every question about some rows, and return a line for each option.

        The columns are ``row``; the ``hidden`` label, or NOTHING; a number for the ``question``; the ``label`` on offer
        and whether it ``is_answer``; whether it ``is_sampled`` at random, and how many labels it then ``stands_for``;
        its ``feature_lift`` (how many times its usual share the features give it) and ``own_score``; and one column
        for each kind of evidence, whose name starts with "evidence".
        """
        labels = self.labels
        given = labels.given[rows]
        holders, hidden = given.nonzero()
        # From here on, `row` and `hidden` have an entry for each question.
        row = np.append(range(len(rows)), holders)
        hidden = np.append([NOTHING] * len(rows), hidden)
        taken = sparse.eye(len(labels) + 1, len(labels), dtype=np.float32, format="csr")[hidden]  # NOTHING has no 1.
        shown = given[row] - taken
        is_known = (shown @ sparse.csr_matrix(labels.implies) + labels.unjudged[rows[row]]).astype(bool).toarray()

        by_features = self.feature_scores(rows)
        by_all = (by_features + (given.toarray() - by_features) @ self.label_weights)[row] - taken @ self.label_weights
        by_words = (self.features.words[rows] @ self.word_powers).power(1 / 4).toarray()
        branches = (shown @ labels.ancestors).sign()
        by_branches = branches @ self.branch_lifts
        # How much the features favour a label's family: the label and each of its ancestors.
        family_lifts = (by_features @ labels.ancestors).clip(0) / (self.shares.astype(np.float32) @ labels.ancestors)
        by_family = np.log(family_lifts + 0.2) @ normalize(labels.ancestors, "l1").T
        best_score = by_all.max(axis=1, where=~is_known, initial=0)

        own = own_scores.of(rows) if own_scores else np.full_like(by_words, np.nan)
        promise = by_all + 0.01 * by_branches + 0.3 * (by_words + np.nan_to_num(own))[row]
        is_known[taken.nonzero()] = True
        question, label, is_sampled, stands_for = self._options(promise, is_known, hidden, random)

        option_row = row[question]
        feature_score = by_features[option_row, label]
        word_share = by_words[option_row, label]
        own_score = own[option_row, label]
        score = by_all[question, label]
        log_score = _log(score)
        score = score.clip(-0.2, 1)
        log_share = np.log(self.shares[label])
        predictability = self.predictability[label]
        size = shown.getnnz(axis=1)[question]
        growth = np.log(self.size_counts[size + 1] / self.size_counts[size])
        key = (shown.astype(np.int64) @ self.keys)[question]
        seen_without = self._log_rows_with_labelset(key)
        seen_with = self._log_rows_with_labelset(key + self.keys[label])
        evidence = {
            "score from the features and the other labels": score,
            "log of that score": log_score,
            "score from the features": feature_score.clip(-0.2, 1),
            "log of the score from the features": _log(feature_score),
            "share among the rows with the best word": word_share.clip(max=1),
            "log of the share with the best word": _log(word_share),
            "lift by the row's branches": by_branches[question, label] / np.sqrt(branches.getnnz(axis=1) + 1)[question],
            "lift of the label's family": by_family[option_row, label],
            "log of the label's usual share": log_share,
            "usual share × score": log_share * log_score,
            "share of the label's variance that is explained": predictability,
            "variance explained × score": predictability * log_score,
            "best score of any option": best_score[question].clip(max=1),
            "log of the labels shown": np.log1p(size),
            "no label is shown": size == 0,
            "how much commoner rows with one more label are": growth,
            "one more label × score": growth * score,
            "one more label × log of the score": growth * log_score,
            "rows with just the labels shown": seen_without,
            "rows with those and this label": seen_with,
            "rows without × rows with": seen_without * seen_with,
            "rows without × usual share": seen_without * log_share,
        }
        if own_scores:
            evidence |= {
                "no score from the user": np.isnan(own_score),
                "the user's score": own_score,
                "log of the user's score": _log(own_score),
                "log of what the user's score lacks": np.log(1.02 - own_score),
            }
        options = {
            "row": rows[option_row],
            "hidden": hidden[question],
            "question": rows[0] * 2**32 + question,  # No other call has this first row.
            "label": label,
            "is_answer": label == hidden[question],
            "is_sampled": is_sampled,
            "stands_for": stands_for,
            "feature_lift": feature_score / self.shares[label],
            "own_score": own_score,
        }
        for name, values in evidence.items():
            options[f"evidence: {name}"] = np.nan_to_num(values).astype(np.float32)
        return pd.DataFrame(options)

    def _options(self, promise: NDArray, is_excluded: NDArray, hidden: NDArray, random: np.random.Generator) -> tuple:
        """Offer the hidden label, the most promising others, and a random few that stand for all the rest."""
        n_best = min(BEST_OPTIONS, len(self.labels))
        promise[is_excluded] = -np.inf
        best = np.argpartition(promise, -n_best)[:, -n_best:]
        chances = np.sqrt(self.shares)
        chances /= chances.sum()
        sampled = random.choice(len(chances), (len(hidden), SAMPLED_OPTIONS), p=chances)
        offered = np.column_stack([hidden, best, sampled])
        is_offered = ~np.take_along_axis(is_excluded, offered, axis=1)
        is_offered[:, 0] = hidden != NOTHING
        is_offered[:, -SAMPLED_OPTIONS:] &= (sampled[:, :, None] != best[:, None]).all(axis=2)
        question, place = is_offered.nonzero()
        label = offered[is_offered]
        is_sampled = place > n_best
        return question, label, is_sampled, np.where(is_sampled, 1 / (SAMPLED_OPTIONS * chances[label]), 1)

    def _log_rows_with_labelset(self, keys: NDArray) -> NDArray:
        return np.log(self.labelset_counts.reindex(keys, fill_value=0).to_numpy() + 0.3)


def fold_models(features: Features, labels: SpecificLabels, folds: NDArray) -> Iterator[tuple[NDArray, LabelModel]]:
    """Each fold's rows, with the model of all other rows. The sums over all rows are made once, less each fold's."""
    blocks = [*features.blocks, labels.given]
    products = _products(blocks)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        others = np.flatnonzero(folds != fold)
        yield rows, LabelModel(features, labels, others, products - _products([block[rows] for block in blocks]))


def _products(blocks: list) -> NDArray:
    """ZᵀZ, where Z is the blocks side by side."""
    return np.block([[safe_sparse_dot(left.T, right, dense_output=True) for right in blocks] for left in blocks])


def _log(scores: NDArray) -> NDArray:
    return np.log(scores.clip(0, 1) + 0.02)

"""Asking a model "which label is missing here, if any?", of each row as it is and with each of its labels hidden."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.diagnostics.wrong_labels.label_model import LabelModel

__all__ = ["NOTHING", "Questions", "ask"]

NOTHING = -1
BEST_OPTIONS = 5
SAMPLED_OPTIONS = 2


@dataclass(frozen=True, eq=False)
class Questions:
    """Some questions, and for each the labels that might answer it. Labels go by their place among the judged ones.

    Attributes
    ----------
    row, hidden : for each question, its row and the label that it hides, or NOTHING
    question, label : for each option, its question and the label that it offers
    stands_for : for each option that was drawn at random, how many labels it stands for; otherwise 1
    is_sampled : which options were drawn at random
    evidence : of shape (n_options, n_terms)
    feature_lift : for each option, how many times its usual share the features alone give the label
    """

    row: NDArray[np.intp]
    hidden: NDArray[np.intp]
    question: NDArray[np.intp]
    label: NDArray[np.intp]
    stands_for: NDArray[np.float64]
    is_sampled: NDArray[np.bool_]
    evidence: NDArray[np.float32]
    feature_lift: NDArray[np.float64]

    @property
    def is_answer(self) -> NDArray[np.bool_]:
        """Which options are the hidden label."""
        return self.label == self.hidden[self.question]


def ask(model: LabelModel, rows: NDArray[np.intp], own_scores: Any, random: np.random.Generator) -> Questions:
    """The questions about some rows. ``own_scores`` are the user's for these rows, from 0 to 1 or NaN; or None."""
    labels = model.labels
    held = model.labels.held[rows]
    holders, hidden = held.nonzero()
    row = np.append(np.arange(len(rows)), holders)
    hidden = np.append(np.full(len(rows), NOTHING), hidden)
    hiding = np.flatnonzero(hidden != NOTHING)
    taken = sparse.csr_matrix((np.ones(len(hiding), np.float32), (hiding, hidden[hiding])), (len(row), len(labels)))
    shown = held[row] - taken
    is_known = (shown @ sparse.csr_matrix(labels.implies) + labels.unjudged[rows][row]).astype(bool).toarray()

    by_features = model.feature_scores(rows)
    by_words = model.word_scores(rows)
    by_all = (by_features + (held.toarray() - by_features) @ model.label_weights)[row] - taken @ model.label_weights
    branches = (shown @ labels.ancestors).astype(bool).astype(np.float32)
    by_branches = branches @ model.branch_lifts
    by_family = model.family_lifts(by_features)
    best = by_all.max(axis=1, where=~is_known, initial=0)

    promise = by_all + 0.01 * by_branches
    promise += 0.3 * (by_words if own_scores is None else by_words + np.nan_to_num(own_scores))[row]
    is_known[hiding, hidden[hiding]] = True
    question, label, stands_for, is_sampled = _options(promise, is_known, hidden, model.log_shares, random)

    sizes = shown.getnnz(axis=1)[question]
    at = (row[question], label)
    without, with_label = (np.log(count + 0.3) for count in model.labelset_counts(shown, question, label))
    score, log_score = _plain_and_log(by_all[question, label])
    usual = model.log_shares[label]
    growth = model.growth(sizes)
    predictability = model.predictability[label]
    terms = [
        *(score, log_score, *_plain_and_log(by_features[at]), *_plain_and_log(by_words[at])),
        by_branches[question, label] / np.sqrt(branches.getnnz(axis=1) + 1)[question],
        by_family[at],
        *(usual, usual * log_score, predictability, predictability * log_score, best[question].clip(max=1)),
        *(np.log1p(sizes), sizes == 0, growth, growth * score, growth * log_score),
        *(without, with_label, without * with_label, without * usual),
    ]
    if own_scores is not None:
        own = own_scores[at]
        terms += [np.isnan(own), *np.nan_to_num([*_plain_and_log(own), np.log(1.02 - own)])]
    evidence = np.array(terms, dtype=np.float32).T
    lift = by_features[at] / np.exp(usual)
    return Questions(rows[row], hidden, question, label, stands_for, is_sampled, evidence, lift)


def _options(
    promise: NDArray, is_excluded: NDArray, hidden: NDArray, log_shares: NDArray, random: np.random.Generator
) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Offer the hidden label, the most promising others, and a random few that stand for all the rest."""
    n_questions, n_labels = promise.shape
    count = min(BEST_OPTIONS, n_labels)
    promise[is_excluded] = -np.inf
    best = np.argpartition(promise, -count, axis=1)[:, -count:]
    chances = np.exp(log_shares / 2) / np.exp(log_shares / 2).sum()
    sampled = random.choice(n_labels, (n_questions, SAMPLED_OPTIONS), p=chances)
    offered = np.column_stack([hidden, best, sampled])
    is_offered = ~np.take_along_axis(is_excluded, offered, axis=1)
    is_offered[:, 0] = hidden != NOTHING
    is_offered[:, 1 + count :] &= (sampled[:, :, None] != best[:, None, :]).all(axis=2)
    question, place = is_offered.nonzero()
    label = offered[question, place]
    is_sampled = place > count
    return question, label, np.where(is_sampled, 1 / (SAMPLED_OPTIONS * chances[label]), 1), is_sampled


def _plain_and_log(scores: NDArray) -> tuple[NDArray, NDArray]:
    return scores.clip(-0.2, 1), np.log(scores.clip(0, 1) + 0.02)

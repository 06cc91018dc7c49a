"""Weighing the kinds of evidence by how well each finds hidden labels in this data set."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from hmlc_core.diagnostics.wrong_labels.questions import Questions

__all__ = ["EvidenceWeights"]


class EvidenceWeights:
    """Weights for the evidence. ``half`` is 0 or 1 for each row, and each half is judged by the other's weights."""

    def __init__(self, batches: Sequence[Questions], half: NDArray[np.intp]) -> None:
        evidence = np.vstack([batch.evidence for batch in batches])
        self._half = half
        self._mean = evidence.mean(axis=0)
        self._spread = evidence.std(axis=0) + 1e-3
        starts = np.cumsum([0, *(len(batch.row) for batch in batches[:-1])])
        question = np.concatenate([start + batch.question for start, batch in zip(starts, batches, strict=True)])
        stands_for = np.concatenate([batch.stands_for for batch in batches])
        is_answer = np.concatenate([batch.is_answer for batch in batches])
        halves = half[np.concatenate([batch.row for batch in batches])[question]]
        self._weights = np.column_stack(
            [
                _conditional_logit(self._terms(evidence[other]), question[other], stands_for[other], is_answer[other])
                for other in (halves == 1, halves == 0)
            ]
        )

    def odds(self, questions: Questions) -> NDArray[np.float64]:
        """For each option, how much likelier the question's labels are with it than without."""
        half = self._half[questions.row[questions.question]]
        return np.exp((self._terms(questions.evidence) @ self._weights)[np.arange(len(half)), half].clip(-30, 30))

    def _terms(self, evidence: NDArray) -> NDArray[np.float64]:
        return np.column_stack([(evidence - self._mean) / self._spread, np.ones(len(evidence))])


def _conditional_logit(terms: NDArray, question: NDArray, stands_for: NDArray, is_answer: NDArray) -> NDArray:
    """The weights of a softmax over each question's options and "nothing". scikit-learn has no such model."""
    asked, question = np.unique(question, return_inverse=True)
    options_of = sparse.csr_matrix((np.ones(len(terms)), (question, np.arange(len(terms)))), (len(asked), len(terms)))
    of_answers = terms[is_answer].sum(axis=0)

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

    start = np.zeros(terms.shape[1])
    tolerance = {"gtol": 1e-3 * (len(asked) + 1)}
    return optimize.minimize(
        loss_and_gradient, start, jac=True, hess=hessian, method="trust-exact", options=tolerance
    ).x

"""Borrow the labels of training rows that are unusually like a new row, as a gene's paralogues are."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from hmlc_core.chunks import row_chunks
from hmlc_core.models.hierarchical.strong.features import LearnedFeatures

__all__ = ["NearNeighbours"]

# A training row's vote grows with its cosine, in standard deviations above the new row's mean cosine.
FIRST_VOTE = 2.2
WHOLE_VOTE = 4.2
SHARPNESS = 3


class NearNeighbours:
    """A weighted vote in which the label frequencies have one vote, so a row without neighbours gets just those."""

    def __init__(self, features: LearnedFeatures, X: Any, Y: sparse.csr_matrix) -> None:
        self.features = features
        self.Y = Y
        self.frequencies = Y.getnnz(axis=0) / Y.shape[0]
        self.directions = normalize(features.normal(X))

    def predict(self, X: Any) -> NDArray[np.float64]:
        """How far the vote moves each label from its frequency."""
        votes = sparse.vstack([self._votes(X[rows]) for rows in row_chunks(X.shape[0], len(self.directions))])
        total = np.asarray(votes.sum(axis=1))
        return ((votes @ self.Y).toarray() - total * self.frequencies) / (total + 1)

    def _votes(self, X: Any) -> sparse.csr_matrix:
        cosines = normalize(self.features.normal(X)) @ self.directions.T
        cosines -= cosines.mean(axis=1, keepdims=True)
        cosines /= cosines.std(axis=1, keepdims=True) + 1e-4
        votes = sparse.csr_matrix(np.maximum(cosines - FIRST_VOTE, 0), dtype=float)
        votes.data = np.expm1(SHARPNESS * votes.data) / np.expm1(SHARPNESS * (WHOLE_VOTE - FIRST_VOTE))
        return votes

"""Models of which labels a row should have, each fitted without one fold of the rows."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from hmlc_core.diagnostics.wrong_labels.features import Features
from hmlc_core.diagnostics.wrong_labels.specific_labels import SpecificLabels

__all__ = ["LabelModel", "fold_models"]

FEATURE_PENALTY = 1.0
LABEL_PENALTY = 8.0
FAINTEST_WORD = 0.02


def fold_models(
    features: Features, labels: SpecificLabels, folds: NDArray[np.int64]
) -> Iterator[tuple[NDArray[np.intp], LabelModel]]:
    """Each fold's rows, with the model of all other rows. The sums over all rows are made once, less each fold's."""
    blocks = [*features.blocks, labels.held]
    products = _products(blocks)
    for fold in np.unique(folds):
        rows = np.flatnonzero(folds == fold)
        others = np.flatnonzero(folds != fold)
        yield rows, LabelModel(features, labels, others, products - _products([block[rows] for block in blocks]))


def _products(blocks: list[Any]) -> NDArray[np.float32]:
    """ZᵀZ, where Z is the blocks side by side."""
    return np.block([[safe_sparse_dot(left.T, right, dense_output=True) for right in blocks] for left in blocks])


class LabelModel:
    """The evidence on a label: ridge regression, single words, the hierarchy's branches, and labelsets.

    The regression is written out because one inverse regresses every label on the features and all other labels.

    Attributes
    ----------
    label_weights : of shape (n_judged, n_judged), what an unexpected label says about each other one
    predictability : the share of each label's variance that the regression explains
    log_shares : the log of the share of rows that hold each label
    branch_lifts : of shape (n_above, n_judged), how much commoner a label is in rows with another one in a branch
    """

    def __init__(self, features: Features, labels: SpecificLabels, rows: NDArray[np.intp], products: NDArray) -> None:
        self.features = features
        self.labels = labels
        held = labels.held[rows]
        counts = held.getnnz(axis=0)
        shares = (counts + 0.5) / (len(rows) + 1)
        self.log_shares = np.log(shares)
        self._fit_regression(products, variances=counts * (1 - counts / len(rows)))
        self._fit_words(features.words[rows], held)
        self._fit_branches(held, shares)
        self._label_keys = np.random.default_rng(0).integers(2**52, size=len(labels))
        self._labelset_counts = pd.Series(held.astype(np.int64) @ self._label_keys).value_counts()
        self._size_counts = np.bincount(held.getnnz(axis=1), minlength=len(labels) + 2) + 0.5

    def feature_scores(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        """Each label's regression on the features alone."""
        parts = zip(self.features.blocks, self._weights, strict=True)
        return np.sum([block[rows] @ weights for block, weights in parts], axis=0)

    def family_lifts(self, feature_scores: NDArray[np.float32]) -> NDArray[np.float32]:
        """The log of how much the features favour a label's branch, on average over the label and its ancestors."""
        ancestors = self.labels.ancestors
        usual = np.exp(self.log_shares).astype(np.float32) @ ancestors
        return np.log((feature_scores @ ancestors).clip(0) / usual + 0.2) @ normalize(ancestors, "l1").T

    def word_scores(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        """About the largest share of rows with each label among the rows that have one of this row's words."""
        return (self.features.words[rows] @ self._word_shares).power(1 / 4).toarray()

    def labelset_counts(
        self, labelsets: sparse.csr_matrix, which: NDArray[np.intp], added: NDArray[np.intp]
    ) -> tuple[NDArray, NDArray]:
        """How many rows have exactly the labels of ``labelsets[which]``, and how many those and the added one."""
        keys = (labelsets.astype(np.int64) @ self._label_keys)[which]
        counts = self._labelset_counts
        return counts.reindex(keys, fill_value=0).to_numpy(), (
            counts.reindex(keys + self._label_keys[added], fill_value=0).to_numpy()
        )

    def growth(self, sizes: NDArray[np.intp]) -> NDArray[np.float64]:
        """The log of how much commoner rows with one more label are."""
        return np.log(self._size_counts[sizes + 1] / self._size_counts[sizes])

    def _fit_regression(self, products: NDArray, variances: NDArray) -> None:
        n = len(products) - len(self.labels)
        inputs = products[:n, :n] + FEATURE_PENALTY * np.eye(n, dtype=np.float32)
        crossed = products[:n, n:]
        weights = linalg.cho_solve(linalg.cho_factor(inputs, check_finite=False), crossed, check_finite=False)
        self._weights = np.split(
            np.ascontiguousarray(weights), np.cumsum([b.shape[1] for b in self.features.blocks[:-1]])
        )
        residuals = products[n:, n:] - crossed.T @ weights + LABEL_PENALTY * np.eye(len(self.labels), dtype=np.float32)
        precision = np.linalg.inv(residuals)
        self.label_weights = np.where(self.labels.related, 0, -precision / precision.diagonal())
        self.predictability = (1 - (1 / precision.diagonal() - LABEL_PENALTY + 0.5) / (variances + 0.5)).clip(0, 1)

    def _fit_words(self, words: sparse.csr_matrix, held: sparse.csr_matrix) -> None:
        shares = sparse.diags(1 / (words.getnnz(axis=0) + 1), dtype=np.float32) @ (words.T @ held).tocsr()
        self._word_shares = shares.multiply(shares > FAINTEST_WORD).power(4)

    def _fit_branches(self, held: sparse.csr_matrix, shares: NDArray) -> None:
        supports = held @ self.labels.ancestors
        in_branch = (supports > 0).astype(np.float32)
        # A label is no evidence for itself, so its own branches count only where another label lies in them.
        alone = ((supports == 1).astype(np.float32).T @ held).multiply(self.labels.ancestors.T)
        together = (in_branch.T @ held - alone).toarray()
        shares = shares.astype(np.float32)
        self.branch_lifts = np.log((together / shares + 3) / (in_branch.getnnz(axis=0)[:, None].astype(np.float32) + 3))

"""Imputing and scaling features, with sparse input staying sparse."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler

__all__ = ["FeatureScaler"]


class FeatureScaler:
    """Fill NaN with the training mean, then scale to unit variance ("standard"), to 0–1 ("range") or not (None).

    Sparse features are scaled but not shifted, which a model with an intercept does not notice. Calling the scaler
    gives a new matrix, dense or CSR as the training rows were.

    >>> FeatureScaler(np.array([[1.0], [3.0], [np.nan]]))(np.array([[np.nan], [4.0]])).tolist()
    [[0.0], [2.0]]
    """

    def __init__(self, X: Any, scale: str | None = "standard") -> None:
        self.sparse = sparse.issparse(X)
        shift, spread = np.zeros(X.shape[1]), np.ones(X.shape[1])
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a feature may be all NaN
            moments = StandardScaler(with_mean=False).fit(X)
            if scale == "standard":
                shift, spread = shift if self.sparse else moments.mean_, moments.scale_
            elif scale == "range" and self.sparse:
                spread = MaxAbsScaler().fit(X).scale_
            elif scale == "range":
                extent = MinMaxScaler().fit(X)
                shift, spread = extent.data_min_, 1 / extent.scale_
        # Constant features become zero: left large and unshifted, they would swamp the others in rounding errors.
        varies = moments.scale_ == np.sqrt(moments.var_)
        self.shift, self.factor = np.nan_to_num(shift), np.where(varies, 1 / spread, 0)
        self.fill = (np.nan_to_num(moments.mean_) - self.shift) * self.factor

    def __call__(self, X: Any) -> Any:
        if self.sparse:
            scaled = sparse.csr_matrix(X, dtype=np.float64, copy=True)
            scaled.data *= self.factor[scaled.indices]
            missing = np.isnan(scaled.data)
            scaled.data[missing] = self.fill[scaled.indices[missing]]
            return scaled
        scaled = (X.toarray() if sparse.issparse(X) else X) - self.shift
        scaled *= self.factor
        np.copyto(scaled, self.fill, where=np.isnan(scaled))
        return scaled

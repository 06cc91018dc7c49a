"""cleanlab on multi-label data, as its manual does it."""

import warnings

import numpy as np
from cleanlab.multilabel_classification.rank import get_label_quality_scores
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import StandardScaler

import hmlc_core as hc


def cleanlab_suspicion(data: hc.Dataset) -> NDArray[np.float64]:
    """Minus each row's label quality, from five-fold logistic regression for each label."""
    X = data.X
    Y = data.Y[:, data.counts > 0].toarray()
    if not sparse.issparse(X):
        is_binary = np.isin(X, (0, 1)).all()
        X = sparse.csr_matrix(X) if is_binary else np.nan_to_num(StandardScaler().fit_transform(X))
    probabilities = np.zeros(Y.shape)
    with warnings.catch_warnings(action="ignore"):
        for train, test in KFold(5, shuffle=True, random_state=0).split(Y):
            X_train = X[train]
            X_test = X[test]
            for label, y in enumerate(Y[train].T):
                if y.min() == y.max():
                    probabilities[test, label] = y[0]
                else:
                    probabilities[test, label] = LogisticRegression().fit(X_train, y).predict_proba(X_test)[:, 1]
    return -get_label_quality_scores([np.flatnonzero(row).tolist() for row in Y], probabilities)

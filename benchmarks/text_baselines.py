"""The text data sets, and what a user would otherwise fit on them. Each baseline returns the test rows' scores."""

import tempfile
import warnings
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import LinearSVC

import hmlc_core as hc
from tests.support.debian_tags import debian_tags

DEBIAN = "Debian's tags"
TEXT_SETS = (DEBIAN, "bibtex", "enron", "delicious")


@cache
def load(name: str) -> hc.Dataset:
    """A catalog entry, or Debian's tags from apt's package lists."""
    return hc.load(debian_tags()) if name == DEBIAN else hc.load(name)


def svm(X: Any, Y: Any, X_test: Any) -> NDArray[np.float64]:
    """scikit-learn's ``LinearSVC(C=.5)`` for each label. A label that no row has ranks last."""
    margins = np.full((X_test.shape[0], Y.shape[1]), -9.0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for label, truth in enumerate(Y.T.toarray()):
            if truth.any():
                margins[:, label] = LinearSVC(C=0.5, random_state=0).fit(X, truth).decision_function(X_test)
    return margins


def svm_on_tf_idf(X: Any, Y: Any, X_test: Any) -> NDArray[np.float64]:
    """The same, for features that come as 0 and 1, after the weighting that an experienced user would give them."""
    weighting = TfidfTransformer().fit(X)
    return svm(weighting.transform(X), Y, weighting.transform(X_test))


def label_tree(X: Any, Y: Any, X_test: Any) -> NDArray[np.float64]:
    """napkinXC's probabilistic label tree with its defaults, and each row's best 200 labels."""
    from napkinxc.models import PLT

    scores = np.zeros((X_test.shape[0], Y.shape[1]))
    with tempfile.TemporaryDirectory() as folder:
        model = PLT(folder, threads=1, seed=1)
        model.fit(X.astype(np.float32), [row.indices.tolist() for row in Y])
        for row, best in enumerate(model.predict_proba(X_test.astype(np.float32), top_k=200)):
            for label, score in best:
                scores[row, label] = score
    return scores

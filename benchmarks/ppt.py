"""PPT against scikit-multilearn-ng's label powerset with a linear SVM, and its learner against scikit-learn's."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.timing import Result, seconds
from hmlc_core.evaluation.measures import accuracy
from hmlc_core.models.labelsets.classes import ppt_pruning
from hmlc_core.models.labelsets.softmax import TOLERANCE, ConjugateGradients
from hmlc_core.models.scaling import FeatureScaler, mean_square_length

BASELINE = "scikit-multilearn-ng's label powerset, linear SVM"
X_PRUNED = 2
PAPERS_T = 0.21
STRENGTH = 10


def run() -> Iterator[Result]:
    """CPU time to fit and predict, and the error, which is 1 − accuracy on the test rows."""
    from skmultilearn.problem_transform import LabelPowerset

    for name, baseline_repeats in (("yeast", 3), ("enron", 1)):
        data = hc.load(name)
        powerset = LabelPowerset(SVC(kernel="linear"), require_dense=[not sparse.issparse(data.X), True])
        their_seconds, their_error = _measure(powerset, data, baseline_repeats)
        our_seconds, our_error = _measure(hc.PPTClassifier(x=X_PRUNED, t=PAPERS_T), data, 5)
        work = f"PPT-n-c on {name} at x = {X_PRUNED}"
        yield Result(f"{work}: fit and predict", our_seconds, BASELINE, their_seconds, "CPU s")
        yield Result(f"{work} and the paper's t", our_error, BASELINE, their_error, "error")
    yield from _learners()


def _learners() -> Iterator[Result]:
    """One fit of the same objective."""
    for name in ("medical", "enron", "bibtex"):
        data = hc.load(name)
        targets = ppt_pruning(data.Y[data.train_rows], X_PRUNED).targets()
        used = targets.getnnz(axis=1) > 0
        X = FeatureScaler(data.X)(data.X[data.train_rows][used])
        targets = targets[used]
        rows, classes = targets.nonzero()
        library = LogisticRegression(C=STRENGTH / mean_square_length(X))
        with threadpool_limits(1):
            ours = seconds(partial(_our_fit, X, targets), 1, time.process_time)
            theirs = seconds(partial(library.fit, X[rows], classes), 1, time.process_time)
        yield Result(
            f"Logistic regression on {name}'s {targets.shape[1]} classes", ours, "LogisticRegression", theirs, "CPU s"
        )


def _our_fit(X: Any, targets: sparse.csr_matrix) -> None:
    """At a given strength, without the search for it. X is sparse."""
    mean = (X.T @ targets.getnnz(axis=1) / targets.nnz).astype(np.float32)
    ConjugateGradients(X.astype(np.float32), mean, targets).run(STRENGTH, np.ones(X.shape[0], bool), TOLERANCE)


def _measure(model: Any, data: hc.Dataset, repeats: int) -> tuple[float, float]:
    X = data.X[data.train_rows]
    Y = data.Y[data.train_rows].astype(int)
    X_test = data.X[data.test_rows]
    predictions = []
    with threadpool_limits(1):
        taken = seconds(lambda: predictions.append(model.fit(X, Y).predict(X_test)), repeats, time.process_time)
    return taken, 1 - accuracy(data.Y[data.test_rows], predictions[-1])

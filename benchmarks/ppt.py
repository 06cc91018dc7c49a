"""PPT against scikit-multilearn-ng's label powerset with a linear SVM."""

import time
from collections.abc import Iterator
from typing import Any

from scipy import sparse
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.timing import Result, seconds
from hmlc_core.evaluation.measures import accuracy

BASELINE = "scikit-multilearn-ng's label powerset, linear SVM"
X_PRUNED, PAPERS_T = 2, 0.21


def run() -> Iterator[Result]:
    """CPU time to fit and predict, and the error, which is 1 − accuracy on the test rows."""
    from skmultilearn.problem_transform import LabelPowerset

    for name, baseline_repeats in (("yeast", 5), ("enron", 3), ("bibtex", 1)):
        data = hc.load(name)
        powerset = LabelPowerset(SVC(kernel="linear"), require_dense=[not sparse.issparse(data.X), True])
        their_seconds, their_error = _measure(powerset, data, baseline_repeats)
        our_seconds, our_error = _measure(hc.PPTClassifier(x=X_PRUNED, t=PAPERS_T), data, 5)
        work = f"PPT-n-c on {name} at x = {X_PRUNED}"
        yield Result(f"{work}: fit and predict", our_seconds, BASELINE, their_seconds, "CPU s")
        yield Result(f"{work} and the paper's t", our_error, BASELINE, their_error, "error")

        tried = hc.tune(data, ["ppt-n-c"]).tried.query(f"x == {X_PRUNED}")
        t = tried.t[tried.accuracy.idxmax()]
        _, tuned_error = _measure(hc.PPTClassifier(x=X_PRUNED, t=t), data, 1)
        yield Result(f"{work} and t from validation rows", tuned_error, BASELINE, their_error, "error", f"t = {t:g}")


def _measure(model: Any, data: hc.Dataset, repeats: int) -> tuple[float, float]:
    X, Y, X_test = data.X[data.train_rows], data.Y[data.train_rows].astype(int), data.X[data.test_rows]
    predictions = []
    with threadpool_limits(1):
        taken = seconds(lambda: predictions.append(model.fit(X, Y).predict(X_test)), repeats, time.process_time)
    return taken, 1 - accuracy(data.Y[data.test_rows], predictions[-1])

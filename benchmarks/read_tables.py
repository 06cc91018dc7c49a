"""Read's Table 2, and PPT on a hierarchy, as sections of the papers page."""

from time import process_time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC
from sklearn.utils.extmath import safe_sparse_dot
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.markdown import table, verdict
from hmlc_core.evaluation import measures
from hmlc_core.evaluation.published import published_figure
from hmlc_core.evaluation.significance import mcnemar

FOLDS = 5
PAPERS_SETTINGS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "medical": ({"x": 1}, {"n_models": 20, "k": 27}),
    "scene": ({"x": 4, "split": False}, {"n_models": 15, "k": 4}),
    "enron": ({"x": 5, "t": 0.21}, {"n_models": 80, "k": 21}),
}
LEARNERS = {
    # The same linear SVM, but quicker for being handed all its inner products at once.
    "linear SVM": SVC(kernel=lambda first, second: safe_sparse_dot(first, second.T, dense_output=True)),
    "logistic regression": None,
}


def read_table() -> str:
    """PPT against RAKEL with the paper's settings, on the paper's learner and on our default."""
    figures, verdicts = [], []
    for name, (ppt_settings, rakel_settings) in PAPERS_SETTINGS.items():
        data = hc.load(name)
        paper = {
            method: [
                published_figure(name, method, measure) or np.nan for measure in ("accuracy", "f1", "hamming_loss")
            ]
            for method in ("PPT", "RAKEL")
        }
        figures += [
            [name, method, "published", *(f"{value:.3f}" for value in row), ""] for method, row in paper.items()
        ]
        for learner, estimator in LEARNERS.items():
            ppt, ppt_seconds = _cross_predict(hc.PPTClassifier(estimator, **ppt_settings), data)
            rakel, rakel_seconds = _cross_predict(hc.RAKELClassifier(estimator, **rakel_settings), data)
            for method, predicted, seconds in (("PPT", ppt, ppt_seconds), ("RAKEL", rakel, rakel_seconds)):
                found = (
                    measure(data.Y, predicted) for measure in (measures.accuracy, measures.f1, measures.hamming_loss)
                )
                figures.append([name, method, learner, *(f"{value:.3f}" for value in (*found, seconds))])
            accuracy, speed = measures.accuracy(data.Y, ppt), rakel_seconds / ppt_seconds
            over_paper, over_rakel = accuracy - paper["PPT"][0], accuracy - measures.accuracy(data.Y, rakel)
            verdicts.append(
                [
                    name,
                    learner,
                    verdict(f"{over_paper:+.3f}", over_paper >= -0.01),
                    verdict(f"{accuracy - paper['RAKEL'][0]:+.3f}", accuracy > paper["RAKEL"][0]),
                    verdict(f"{over_rakel:+.3f}", over_rakel > 0),
                    f"{mcnemar(data.Y, ppt, rakel):.3f}",
                    verdict(f"{speed:.1f} ×", speed >= 10),
                ]
            )
    over = ["Over the paper's PPT", "Over the paper's RAKEL", "Over our RAKEL"]
    aims = ["Data set", "Learner", *over, "McNemar's p", "Faster"]
    return f"""## Read's Table 2

Stratified {FOLDS}-fold cross-validation over all rows, with the paper's settings: PPT-n at x = 1 on medical, PPT at
x = 4 on scene and PPT-n-c at x = 5 on enron; RAKEL with 20 models of 27 labels, 15 of 4 and 80 of 21. The paper's
learner is the linear SVM, and logistic regression is our default. Build time is CPU seconds per fold.

{table(["Data set", "Method", "Learner", "Accuracy", "F1", "Hamming loss", "Build"], figures)}

The aims are that PPT's accuracy is at most .01 below the paper's and above RAKEL's, and that it builds 10 times faster.

{table(aims, verdicts)}
"""


def hierarchical_ppt_table() -> str:
    """PPT on a hierarchy against the label frequencies alone."""
    rows = []
    for name in ("cellcycle_FUN", "eisen_GO"):
        data = hc.load(name)
        for x in (2, 15):
            results = hc.compare(data, ["hierarchical-ppt"], x=x).table
            floor, ppt = results.loc["frequencies"], results.loc["hierarchical-ppt"]
            gain = ppt.average_precision - floor.average_precision
            areas = (f"{row.average_precision:.3f}" for row in (floor, ppt))
            consistent = verdict(f"{ppt.inconsistent_rows:.0%}", ppt.inconsistent_rows == 0)
            rows.append(
                [name, x, *areas, verdict(f"{gain:+.3f}", gain >= 0.025), consistent, f"{ppt.build_seconds:.2f}"]
            )
    return f"""## PPT on a hierarchy

Average precision on the test rows. The aims are a gain of .025 over the frequencies, and no inconsistent row.

{table(["Data set", "x", "Frequencies alone", "PPT", "Gain", "Inconsistent rows", "Build, CPU s"], rows)}
"""


def _cross_predict(model: Any, data: hc.Dataset) -> tuple[NDArray[np.bool_], float]:
    """Each row's prediction by a model that did not train on it, and the median CPU time of a fit."""
    folds, predicted, seconds = hc.stratified_folds(data.Y, FOLDS), np.zeros(data.Y.shape, dtype=bool), []
    with threadpool_limits(1):
        for fold in range(FOLDS):
            X, Y, started = data.X[folds != fold], data.Y[folds != fold], process_time()
            model.fit(X, Y)
            seconds.append(process_time() - started)
            predicted[folds == fold] = model.predict(data.X[folds == fold])
    return predicted, float(np.median(seconds))

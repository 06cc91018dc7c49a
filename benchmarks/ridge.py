"""The ridge pipeline against a random forest, and what a new x or m costs the dashboard."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from sklearn.ensemble import RandomForestRegressor
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.timing import Result, seconds

# The regressor, as scikit-learn's forest classifier is slower still on many labels.
FOREST = 'scikit-learn\'s RandomForestRegressor(50, max_features="sqrt") on all labels'


def run() -> Iterator[Result]:
    """Fit on the training rows and predict the test rows, each method in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1) as pool:
        for name in ("cellcycle_FUN", "eisen_GO"):
            (our_time, our_peak), (their_time, their_peak) = pool.map(_fit_and_predict, [name] * 2, [False, True])
            yield Result(f"Ridge on {name}: fit and predict", our_time, FOREST, their_time, "CPU s")
            yield Result(f"Ridge on {name}: peak memory of the process", our_peak, FOREST, their_peak, "MiB")

    data = hc.load("eisen_GO")
    model, row = hc.HeldOut(data).model(), data.X[data.test_rows[:1]]
    refit = seconds(lambda: hc.HeldOut(data).model())
    new_x, new_m = seconds(lambda: hc.HeldOut(data, x=5).model()), seconds(lambda: model.kept_scores(row, 20))
    yield Result("Ridge on eisen_GO, 200 components: a fit at x = 5", new_x, "a fit at x = 0", refit)
    yield Result("Ridge on eisen_GO: one row's scores at a new m", new_m, "a refit", refit)


def _fit_and_predict(name: str, forest: bool) -> tuple[float, float]:
    data = hc.load(name)
    X, Y, X_test = data.X[data.train_rows], data.Y[data.train_rows], data.X[data.test_rows]
    model = hc.HierarchicalClassifier(data.hierarchy)
    if forest:
        model, Y = RandomForestRegressor(50, max_features="sqrt", random_state=0), Y.toarray()
    with threadpool_limits(1):
        taken = seconds(lambda: model.fit(X, Y).predict(X_test), 1 if forest else 5, time.process_time)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsRegressor

import hmlc_core as hc
from hmlc_core.models.validation import THRESHOLDS, Folds, best_threshold


@pytest.mark.parametrize("n_rows", [12, 200, 5000])
def test_folds_keep_groups_whole_and_hold_no_row_twice(n_rows):
    rng = np.random.default_rng(0)
    groups = rng.integers(n_rows // 2, size=n_rows)
    folds = Folds.of(sparse.csr_matrix(rng.random((n_rows, 4)) < 0.3), groups)
    assert len(set(folds.rows)) == len(folds.rows) >= min(0.8 * n_rows, 300)
    for held in folds.held:
        assert not set(groups[held]) & set(groups[folds.others(held)])


def test_the_threshold_has_the_best_f1():
    rng = np.random.default_rng(0)
    scores = rng.random((40, 3)) ** 2
    Y = rng.random((40, 3)) < scores
    t = best_threshold(sparse.csr_matrix(Y), scores)
    assert f1_score(Y.ravel(), scores.ravel() > t) == max(f1_score(Y.ravel(), scores.ravel() > u) for u in THRESHOLDS)


@pytest.mark.parametrize("alike", ["copies", "groups"])
def test_rows_that_are_alike_do_not_flatter_the_threshold(alike):
    # The labels are noise, so an honest threshold predicts them all. A remembered twin would set it near .5.
    rng = np.random.default_rng(0)
    X, Y = np.tile(rng.normal(size=(150, 5)), (4, 1)), np.tile(rng.random((150, 4)) < 0.4, (4, 1))
    groups = None
    if alike == "groups":
        X, groups = X + 1e-3 * rng.normal(size=X.shape), np.tile(np.arange(150), 4)
    model = hc.HierarchicalClassifier(regressor=KNeighborsRegressor(6)).fit(X, Y, groups=groups)
    assert model.t_ < 0.2

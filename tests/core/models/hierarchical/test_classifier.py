import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import calibration_curve
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import f1_score, jaccard_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

import hmlc_core as hc
from hmlc_core import chunks


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("rule", ["and", "or"])
@pytest.mark.parametrize("x", [0, 14])
def test_predictions_respect_the_whole_hierarchy(planted, seed, rule, x):
    X, Y, hierarchy = planted(seed, rule=rule)
    model = hc.HierarchicalClassifier(hierarchy, m=4, x=x, L=6, rule=rule).fit(X, Y)
    predicted = model.predict(3 * X)
    assert hierarchy.orphans(predicted, rule).nnz == 0
    assert hierarchy.orphans(model.predict_proba(3 * X) > 0.3, rule).nnz == 0
    assert (predicted.sum(axis=1) >= 6).all()
    assert not predicted[:, Y.sum(axis=0) <= x].any()


def test_under_or_a_label_goes_with_its_last_parent():
    hierarchy = hc.Hierarchy.from_edges([("A", "D"), ("B", "D"), ("D", "E")], labels=list("ABCDE"))
    Y = np.array([[1, 0, 1, 1, 1], [0, 1, 1, 1, 1]])
    model = hc.HierarchicalClassifier(hierarchy, x=1, rule="or").fit([[0], [1]], Y)
    assert model.hierarchy_.labels == ["C"]


def test_scores_are_the_pipeline_done_by_hand(planted):
    X, Y, hierarchy = planted(n_rows=600)
    X[::7, 2] = np.nan
    model = hc.HierarchicalClassifier(hierarchy, m=3, L=4, regressor=LinearRegression())
    model.fit(X, hierarchy.most_specific(Y))
    pca = PCA(3).fit(Y)
    scores = pca.inverse_transform(
        make_pipeline(SimpleImputer(), LinearRegression()).fit(X, pca.transform(Y)).predict(X)
    )
    np.testing.assert_allclose(model.decision_function(X), scores, atol=1e-9)
    np.testing.assert_allclose(model.predict_proba(X), hc.consistent_scores(scores, hierarchy).clip(0, 1), atol=1e-6)
    np.testing.assert_array_equal(model.predict(X), hc.select(scores, hierarchy, L=4) > 0)


@pytest.mark.parametrize("projection", ["closed", "ancestor"])
def test_one_fit_serves_every_smaller_m(planted, projection):
    X, Y, hierarchy = planted()
    large, small = (hc.HierarchicalClassifier(hierarchy, m=m, projection=projection).fit(X, Y) for m in (200, 3))
    assert large.m_ == np.linalg.matrix_rank(Y - Y.mean(axis=0))
    np.testing.assert_allclose(large.kept_scores(X, 3), small.kept_scores(X), atol=1e-9)


def test_sparse_input_and_chunks_change_nothing(planted, monkeypatch):
    X, Y, hierarchy = planted()
    X[X < 0], X[::5, 1] = 0, np.nan
    dense = hc.HierarchicalClassifier(hierarchy).fit(X, Y)
    scores, predicted = dense.decision_function(X), dense.predict(X)
    monkeypatch.setattr(chunks, "CHUNK_CELLS", 140)
    model = hc.HierarchicalClassifier(hierarchy, sparse_output=True).fit(sparse.csr_array(X), sparse.coo_array(Y))
    np.testing.assert_allclose(model.decision_function(X), scores, atol=1e-9)
    np.testing.assert_allclose(dense.decision_function(sparse.csc_matrix(X)), scores, atol=1e-9)
    np.testing.assert_array_equal(model.predict(sparse.csr_matrix(X)).toarray(), predicted)


def test_a_large_constant_feature_changes_nothing(planted):
    X, Y, hierarchy = planted()
    stamped = sparse.csr_matrix(np.column_stack([X, np.full(len(X), 1.7e9 + 0.1)]))
    plain, other = (hc.HierarchicalClassifier(hierarchy).fit(each, Y).kept_scores(each) for each in (X, stamped))
    np.testing.assert_allclose(other, plain, atol=1e-9)


def test_pruned_labels_rank_below_negative_scores(planted):
    X, Y, hierarchy = planted()
    model = hc.HierarchicalClassifier(hierarchy, x=15, L=1000).fit(X, Y)
    np.testing.assert_array_equal(model.kept_, Y.sum(axis=0) > 15)
    for scores in (model.decision_function(50 * X), model.ranking(50 * X)):
        assert (scores[:, ~model.kept_].max(axis=1) < scores[:, model.kept_].min(axis=1)).all()
    assert (model.predict(50 * X) == model.kept_).all()


@pytest.mark.parametrize("stop", [{}, {"L": 3}, {"t": 0.4}, {"L": 5, "t": 0.4}])
def test_selected_scores_are_the_confidences_of_the_predicted_labels(planted, stop):
    X, Y, hierarchy = planted()
    model = hc.HierarchicalClassifier(hierarchy, x=10, **stop).fit(X, Y)
    np.testing.assert_allclose(model.selected_scores(X), model.predict_proba(X) * model.predict(X))


@pytest.mark.parametrize("regressor", ["ridge", "linear", LinearRegression()])
def test_the_learnt_t_beats_the_mean_label_count(planted, regressor):
    X, Y, hierarchy = planted(n_rows=900)
    model = hc.HierarchicalClassifier(hierarchy, regressor=regressor).fit(X[:600], Y[:600])
    by_t = model.predict(X[600:])
    np.testing.assert_array_equal(by_t, model.ranking(X[600:]) > model.t_)
    by_L = model.set_params(L=model.L_).predict(X[600:])
    assert f1_score(Y[600:], by_t, average="micro") > f1_score(Y[600:], by_L, average="micro") + 0.02


def test_linear_scores_are_probabilities(planted):
    X, Y, _ = planted(n_rows=3000)
    scores = hc.HierarchicalClassifier(regressor="linear").fit(X[:1500], Y[:1500]).predict_proba(X[1500:])
    observed, predicted = calibration_curve(Y[1500:].ravel(), scores.ravel(), n_bins=5)
    np.testing.assert_allclose(observed, predicted, atol=0.08)


def test_l_and_t_need_no_refit(planted):
    X, Y, _ = planted()
    model = hc.HierarchicalClassifier().fit(X, Y)
    assert (model.set_params(L=3).predict(X).sum(axis=1) == 3).all()
    predicted = model.set_params(L=None, t=0.5).predict(X)
    np.testing.assert_array_equal(predicted, model.decision_function(X) > 0.5)
    assert model.score(X, Y) == pytest.approx(jaccard_score(Y, predicted, average="samples", zero_division=1))


@pytest.mark.parametrize("m", [1, 4])
def test_a_single_output_regressor_learns(planted, m):
    X, Y, hierarchy = planted()
    scores = hc.HierarchicalClassifier(hierarchy, m=m, regressor=SVR()).fit(X, Y).predict_proba(X)
    assert ((scores - Y) ** 2).mean() < 0.9 * Y.var(axis=0).mean()


def test_a_search_over_a_pipeline_moves_off_a_bad_l(planted):
    X, Y, hierarchy = planted()
    pipeline = make_pipeline(SimpleImputer(), hc.HierarchicalClassifier(hierarchy, L=20))
    search = GridSearchCV(pipeline, {"hierarchicalclassifier__L": [20, 1, 7]}, cv=3, error_score="raise").fit(X, Y)
    assert search.best_params_ == {"hierarchicalclassifier__L": 7}


@pytest.mark.parametrize("regressor", ["ridge", "linear", "strong", SVR()])
@pytest.mark.parametrize("n_rows", [1, 2, 30])
def test_rows_that_all_agree_are_learned(regressor, n_rows):
    X, Y = np.ones((n_rows, 2)), np.tile([1, 0, 1], (n_rows, 1))
    assert hc.HierarchicalClassifier(regressor=regressor).fit(X, Y).predict([[0, 9]]).tolist() == [[1, 0, 1]]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"m": 0}, "m must"),
        ({"x": -1}, "x must"),
        ({"x": 2}, "largest x that works is 1"),
        ({"L": 1.5}, "L must"),
        ({"t": np.nan}, "t must"),
        ({"rule": "xor"}, "rule must"),
        ({"projection": "pca"}, "projection must"),
        ({"regressor": "lasso"}, "regressor must"),
        ({"hierarchy": [("A", "B")]}, "hierarchy must"),
        ({"hierarchy": hc.Hierarchy("ABC")}, "2 columns"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(hc.InputError, match=message):
        hc.HierarchicalClassifier(**settings).fit([[0], [1]], [[1, 0], [1, 1]])


@pytest.mark.parametrize(
    ("X", "Y", "message"),
    [
        (None, [[1, 0]], "needs features"),
        ([[np.inf]], [[1, 0]], "infinity"),
        ([[0]], [[2, 0]], "only 0 and 1"),
        ([[0], [1]], ["B", "A"], "0/1 matrix"),
        ([[0]], [[0, 0]], "No training row has a label"),
        ([[0]], pd.DataFrame({"B": [0], "A": [1]}), "another order"),
    ],
)
def test_bad_data_is_named(X, Y, message):
    with pytest.raises(hc.InputError, match=message):
        hc.HierarchicalClassifier(hc.Hierarchy("AB")).fit(X, Y)


def test_the_linear_scores_are_probabilities():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(4000, 4))
    chances = 1 / (1 + np.exp(1 - X / 3))
    model = hc.HierarchicalClassifier(regressor="linear").fit(X, rng.random(X.shape) < chances)
    assert np.abs(model.predict_proba(X) - chances).mean() < 0.03

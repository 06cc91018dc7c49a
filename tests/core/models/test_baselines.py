import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

import hmlc_core as hc
from hmlc_core.models.baselines.clus import ClusHMC, ClusHMCForest, depth_weights
from hmlc_core.models.baselines.frequency import FrequencyClassifier
from hmlc_core.models.baselines.hsvm import HierarchicalSVM
from hmlc_core.models.hierarchical.classifier import TopLClassifier


@pytest.mark.parametrize("method", [HierarchicalSVM, ClusHMC, ClusHMCForest])
@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_baselines_are_consistent_and_beat_frequencies(planted, method, container):
    X, Y, hierarchy = planted(n_rows=300, tree=True)
    X[::9, 0] = np.nan
    train, test = (container(X[:200]), Y[:200]), container(X[200:])
    model, floor = method(hierarchy).fit(*train), FrequencyClassifier(hierarchy).fit(*train)
    assert hierarchy.orphans(model.predict(test)).nnz == 0
    ours, theirs = (average_precision_score(Y[200:], each.ranking(test), average="micro") for each in (model, floor))
    assert ours > theirs + 0.05


def test_top_l_takes_the_highest_scores_and_breaks_the_hierarchy(planted):
    X, Y, hierarchy = planted()
    model = TopLClassifier(hierarchy, L=8).fit(X, Y)
    scores, predicted = model.decision_function(3 * X), model.predict(3 * X)
    assert (predicted.sum(axis=1) == 8).all()
    np.testing.assert_allclose((scores * predicted).sum(axis=1), np.sort(scores)[:, -8:].sum(axis=1), atol=1e-6)
    assert hierarchy.orphans(predicted).nnz > 0


def test_an_svm_learns_from_its_parents_rows():
    rng = np.random.default_rng(0)
    X = scale(rng.normal(size=(200, 2)))
    parent, child = X[:, 0] > 0, (X > 0).all(axis=1)
    model = HierarchicalSVM(hc.Hierarchy.from_edges([("A", "B")]), C=1).fit(X, np.column_stack([parent, child]))
    top, below = (LinearSVC(intercept_scaling=10).fit(*rows) for rows in [(X, parent), (X[parent], child[parent])])
    margins = np.minimum(top.decision_function(X), below.decision_function(X))
    np.testing.assert_array_equal(model.predict(X)[:, 1], margins > np.log(model.t_ / (1 - model.t_)))


def test_h_svm_refuses_a_dag(planted):
    X, Y, hierarchy = planted()
    with pytest.raises(hc.InputError, match="needs a tree"):
        HierarchicalSVM(hierarchy).fit(X, Y)


def test_a_label_weighs_three_quarters_of_its_parents_mean():
    hierarchy = hc.Hierarchy.from_edges([("A", "B"), ("A", "C"), ("B", "C")])
    np.testing.assert_allclose(depth_weights(hierarchy), [0.75, 0.75**2, 0.75 * (0.75 + 0.75**2) / 2])


def test_clus_is_a_regression_tree_on_weighted_labels(planted):
    X, Y, hierarchy = planted(n_rows=300)
    model, weights = ClusHMC(hierarchy).fit(X, Y), np.sqrt(depth_weights(hierarchy))
    tree = DecisionTreeRegressor(max_leaf_nodes=model.n_leaves_, min_samples_leaf=5, random_state=0).fit(X, Y * weights)
    np.testing.assert_allclose(model.predict_proba(X), tree.predict(X) / weights, atol=1e-9)


def test_clus_stays_small_on_noise(planted):
    X, Y, hierarchy = planted(n_rows=600)
    assert ClusHMC(hierarchy).fit(X[::-1], Y).n_leaves_ <= 6 < ClusHMC(hierarchy).fit(X, Y).n_leaves_


@pytest.mark.filterwarnings("ignore:overflow")
def test_clus_splits_off_numbers_beyond_single_precision():
    X = np.tile([[1.0], [1e99]], (20, 1))
    assert (hc.ClusHMC().fit(X, np.c_[X > 1, X == 1]).predict(X) == np.c_[X > 1, X == 1]).all()

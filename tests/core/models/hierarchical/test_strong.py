from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.metrics import log_loss

import hmlc_core as hc
from hmlc_core.models.hierarchical.strong import measurements, network
from hmlc_core.progress import silent


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(network, "MOST_STEPS", 150)
    monkeypatch.setattr(network, "HIDDEN", (32, 32))


def strong(hierarchy=None, **settings):
    return hc.HierarchicalClassifier(hierarchy, regressor="strong", **settings)


def test_it_learns_what_a_line_cannot(monkeypatch):
    monkeypatch.undo()  # the networks as the product trains them
    X = np.random.default_rng(0).normal(size=(500, 5))
    Y = np.column_stack([X[:, 0] * X[:, 1] > 0, np.abs(X[:, 2]) > 0.7])
    X[::11, 3] = np.nan
    ours, ridge = (
        model.set_params(t=0.5).fit(X[:400], Y[:400]).score(X[400:], Y[400:])
        for model in (strong(), hc.HierarchicalClassifier())
    )
    assert ours > 0.85 > 0.6 > ridge


def test_labels_with_the_same_rows_tie(planted):
    X, Y, _ = planted(n_labels=11)
    scores = strong().fit(X, np.tile(Y, 3)).decision_function(X)
    np.testing.assert_allclose(scores, np.tile(scores[:, :11], 3), rtol=0, atol=1e-12)


def test_progress_only_rises(planted):
    X, Y, hierarchy = planted()
    shares = []
    strong(hierarchy).fit(X, Y, progress=lambda share, work: shares.append(share))
    assert shares == sorted(shares)
    assert np.diff([0, *shares, 1]).max() < 0.3


def test_only_with_its_neighbours_does_it_give_a_near_copy_the_labels_of_a_training_row():
    rng = np.random.default_rng(0)
    X = np.tile(rng.normal(size=(150, 100)), (3, 1)) + 0.3 * rng.normal(size=(450, 100))
    Y = np.tile(rng.random((150, 30)) < 0.3, (3, 1))
    alone, borrowing = (strong(keep_rows=keep).fit(X[:300], Y[:300]) for keep in (False, True))
    assert borrowing.score(X[300:], Y[300:]) > 0.95 > alone.score(X[300:], Y[300:])
    scorer = borrowing.scorer_
    strangers = scorer.features.normal(rng.normal(size=(100, 100)))
    assert np.abs(scorer.neighbours.predict(strangers)).mean() < 0.03


@pytest.mark.parametrize("projection", ["closed", "ancestor"])
def test_one_fit_serves_every_smaller_m(planted, projection, monkeypatch):
    monkeypatch.setattr(measurements, "NETWORK_LABELS", 8)  # the others are reached through the components
    X, Y, hierarchy = planted()
    large, small = (strong(hierarchy, m=m, projection=projection).fit(X, Y) for m in (200, 3))
    np.testing.assert_allclose(large.kept_scores(X, 3), small.kept_scores(X), atol=1e-6)
    assert np.abs(large.kept_scores(X) - small.kept_scores(X)).max() > 0.05


@pytest.mark.parametrize("n_rows", [2, 3, 20, 21])
@pytest.mark.parametrize("features", ["constant", "missing", "one", "sparse and wide", "huge"])
def test_awkward_data_gives_consistent_predictions(n_rows, features):
    hierarchy, rng = hc.Hierarchy.from_edges([("A", "B")], labels="ABC"), np.random.default_rng(0)
    X = {
        "constant": np.ones((n_rows, 2)),
        "missing": np.full((n_rows, 2), np.nan),
        "one": rng.normal(size=(n_rows, 1)),
        "sparse and wide": sparse.random(n_rows, 1100, 0.01, "csr", rng=rng),
        "huge": rng.normal(size=(n_rows, 2)) * 1e60,
    }[features]
    Y = np.array([[1, 1, 0]] + [[0, 0, 1]] * (n_rows - 1))
    predicted = strong(hierarchy, L=1).fit(X, Y).predict(X)
    assert hierarchy.orphans(predicted).nnz == 0
    assert predicted.any(axis=1).all()


def test_gradients_match_finite_differences(planted):
    X, Y, _ = planted()
    fitted = network.Network(X.astype(np.float32), Y, np.ones(6, np.float32), network.AUGMENTATIONS[0], 0, silent)
    Y = Y[:, np.unique(fitted.outputs, return_index=True)[1]]
    layers = [layer.astype(float) for layer in fitted.layers]
    half = SimpleNamespace(largest=2, like=lambda layer: 2.0 * (np.arange(layer.shape[1]) % 2))

    def loss():
        return log_loss(Y.ravel(), expit(network.forward(X, layers, half)[-1]).ravel(), normalize=False)

    for layer, (values, errors) in zip(layers, network._backward(X, Y, layers, half), strict=True):
        gradient = np.vstack([values.T @ errors, errors.sum(axis=0)])
        before = loss()
        step = 1e-8 * np.random.default_rng(0).normal(size=layer.shape)
        layer += step
        assert loss() - before == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_on_words_it_learns_pairs_that_a_line_cannot():
    rng = np.random.default_rng(0)
    X = rng.random((1500, 400)) < 0.01
    X[:, :2] = rng.random((1500, 2)) < 0.5
    X, Y = sparse.csr_matrix(X, dtype=float), np.column_stack([X[:, 0] ^ X[:, 1], X[:, 0]])
    ours, linear = (
        model.fit(X[:1200], Y[:1200]).score(X[1200:], Y[1200:])
        for model in (strong(), hc.HierarchicalClassifier(regressor="linear"))
    )
    assert ours > 0.85 > 0.8 > linear


def test_random_state_decides_the_fit(planted):
    X, Y, _ = planted(n_rows=30)
    first, same, other = (strong(random_state=seed).fit(X, Y).decision_function(X) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first, same)
    assert np.abs(first - other).max() > 0.01


def test_ridge_takes_over_from_networks_that_have_learnt_nothing(planted, monkeypatch):
    monkeypatch.setattr(network, "MOST_STEPS", 1)
    X, Y, _ = planted(n_rows=300)
    ridge = hc.HierarchicalClassifier().fit(X, Y).decision_function(X)
    assert np.abs(strong().fit(X, Y).decision_function(X) - ridge).mean() < 0.4 * np.abs(Y.mean(axis=0) - ridge).mean()

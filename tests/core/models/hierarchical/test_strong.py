from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss

import hmlc_core as hc
from hmlc_core.models.hierarchical.strong import kernel, network
from hmlc_core.models.hierarchical.strong.features import KernelInputs, LearnedFeatures
from hmlc_core.models.hierarchical.strong.neighbours import NearNeighbours
from hmlc_core.models.validation import sample_rows


@pytest.fixture(autouse=True)
def short_training(monkeypatch):
    monkeypatch.setattr(network, "MOST_STEPS", 120)
    monkeypatch.setattr(network, "HIDDEN", (32, 32))


def strong(hierarchy=None, **settings):
    return hc.HierarchicalClassifier(hierarchy, regressor="strong", **settings)


def test_it_learns_what_a_line_cannot():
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


def test_progress_only_rises(planted, monkeypatch):
    monkeypatch.setattr(kernel, "MOST_LANDMARKS", 50)
    X, Y, hierarchy = planted()
    shares = []
    strong(hierarchy).fit(X, Y, progress=lambda share, work: shares.append(share))
    assert shares == sorted(shares)
    assert np.diff([0, *shares, 1]).max() < 0.3


def test_a_near_copy_of_a_training_row_gets_its_labels():
    rng = np.random.default_rng(0)
    X, Y = rng.normal(size=(200, 100)), rng.random((200, 8)) < 0.3
    neighbours = NearNeighbours(LearnedFeatures(X, Y * 1.0, 5), X, sparse.csr_matrix(Y))
    near, far = neighbours.predict(X + 0.3 * rng.normal(size=X.shape)), neighbours.predict(rng.normal(size=X.shape))
    np.testing.assert_allclose(near + Y.mean(axis=0), Y, atol=0.01)
    assert np.abs(far).mean() < 0.02


@pytest.mark.parametrize("projection", ["closed", "ancestor"])
def test_one_fit_serves_every_smaller_m(planted, projection):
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


def test_the_kernel_is_half_gaussian_and_half_meetings():
    rng = np.random.default_rng(0)
    a, b = (
        KernelInputs(rng.random((n, 3), np.float32), rng.integers(4, size=(n, 9), dtype=np.uint16)) for n in (5, 70)
    )
    gaussian = np.exp(-kernel.GAMMA * cdist(a.points, b.points, "sqeuclidean"))
    meetings = 1 - cdist(a.leaves, b.leaves, "hamming")
    np.testing.assert_allclose(kernel.similarity(a, b), (gaussian + meetings) / 2, atol=1e-5)


@pytest.mark.parametrize("landmarks", [300, 100])
def test_kernel_ridge_is_ridge_on_the_landmarks_features(planted, monkeypatch, landmarks):
    monkeypatch.setattr(kernel, "MOST_LANDMARKS", landmarks)
    X, Y, _ = planted(n_rows=300)
    Z, chosen = Y - Y.mean(axis=0), sample_rows(300, landmarks)
    learned = LearnedFeatures(X, Z, 30)
    gram = kernel.similarity(learned.kernel_inputs(X), learned.kernel_inputs(X)).astype(float)[:, chosen]
    features = gram @ np.linalg.inv(np.linalg.cholesky(gram[chosen])).T
    expected = Ridge(2, fit_intercept=False).fit(features, Z).predict(features)
    np.testing.assert_allclose(kernel.KernelRidge(learned, X, Z, 2).predict(X), expected, atol=0.01)


def test_gradients_match_finite_differences(planted):
    X, Y, _ = planted()
    fitted = network.Network(X.astype(np.float32), Y, np.ones(6, np.float32), network.AUGMENTATIONS[0])
    Y = Y[:, np.unique(fitted.outputs, return_index=True)[1]]
    for parameters in (fitted.weights, fitted.biases):
        parameters[:] = [parameter.astype(float) for parameter in parameters]
    half = SimpleNamespace(largest=2, like=lambda layer: 2.0 * (np.arange(layer.shape[1]) % 2))

    def loss():
        return log_loss(Y.ravel(), fitted._forward(X, half)[-1].ravel(), normalize=False)

    for parameter, gradient in zip(fitted.weights + fitted.biases, fitted.gradients(X, Y, half), strict=True):
        before, step = loss(), 1e-8 * np.random.default_rng(0).normal(size=parameter.shape)
        parameter += step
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

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge, RidgeCV

from hmlc_core.models import ridge
from hmlc_core.models.scaling import FeatureScaler


def problem(n_rows, n_features, density):
    rng = np.random.default_rng(0)
    X = rng.normal(1, size=(n_rows, n_features)) * (rng.random((n_rows, n_features)) < density)
    return X, X @ rng.normal(size=(n_features, 4)) + rng.normal(size=(n_rows, 4)) * [1, 3, 6, 20] + 5


@pytest.mark.parametrize("shape", [(80, 12), (30, 70)])
@pytest.mark.parametrize(("container", "density"), [(np.array, 1), (sparse.csr_matrix, 0.5), (sparse.csr_matrix, 0.08)])
def test_equals_scikit_learn(shape, container, density):
    X, Z = problem(*shape, density)
    ours = ridge.LeaveOneOutRidge().fit(container(X), Z)
    theirs = RidgeCV(ridge.PENALTIES, alpha_per_target=True).fit(X, Z)
    np.testing.assert_allclose(ours.alpha_, theirs.alpha_)
    np.testing.assert_allclose(ours.predict(container(X + 1)), theirs.predict(X + 1), atol=1e-7)


def test_large_problems_are_solved_iteratively_on_all_rows(monkeypatch):
    monkeypatch.setattr(ridge, "LARGEST_DECOMPOSITION", 50)
    X, Z = problem(300, 60, 0.2)
    ours = ridge.LeaveOneOutRidge().fit(sparse.csr_matrix(X), Z)
    np.testing.assert_allclose(ours.predict(X), Ridge(ours.alpha_).fit(X, Z).predict(X), atol=0.01)


@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_scaling_imputes_and_ignores_empty_features(container):
    X = container(np.array([[0, np.nan, 7], [4, np.nan, 7], [np.nan, np.nan, 7]]))
    scaled = sparse.csr_matrix(FeatureScaler(X)(X)).toarray()
    np.testing.assert_allclose(scaled - scaled.mean(axis=0), [[-1, 0, 0], [1, 0, 0], [0, 0, 0]], atol=1e-12)
    assert np.isnan(X[2, 0])

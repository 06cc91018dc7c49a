import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import StandardScaler, normalize

import hmlc_core as hc
from hmlc_core.errors import InputError
from hmlc_core.models.scaling import FeatureScaler


def one_hot(values, n_values):
    return np.eye(n_values)[values]


@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_missing_values_are_filled_and_empty_features_ignored(container):
    X = container(np.array([[2, np.nan, 7], [4, np.nan, 7], [np.nan, np.nan, 7]]))
    scaled = sparse.csr_matrix(FeatureScaler(X)(X)).toarray()
    np.testing.assert_allclose(scaled, [[-1, 0, 0], [1, 0, 0], [0, 0, 0]], atol=1e-12)
    assert np.isnan(X[2, 0])


@pytest.mark.parametrize("container", [np.array, sparse.csr_matrix])
def test_each_kind_is_found_in_a_bare_matrix(container):
    rng = np.random.default_rng(0)
    measurements, telling, idle = rng.normal(2000, 9, (900, 4)), rng.integers(30, size=900), rng.integers(200, size=900)
    words = normalize(sparse.random(900, 400, 0.03, rng=rng).toarray())
    X = container(np.hstack([one_hot(idle, 200), one_hot(telling, 30), words, measurements]))
    Y = sparse.csr_matrix(one_hot(telling % 5, 5), dtype=bool)
    expected = [np.zeros((900, 200)), 2 * one_hot(telling, 30), 2 * words, StandardScaler().fit_transform(measurements)]
    scaled = sparse.csr_matrix(FeatureScaler(X, Y=Y)(X)).toarray()
    np.testing.assert_allclose(scaled, np.hstack(expected), atol=1e-9)


@pytest.mark.parametrize("regressor", ["ridge", "linear", KNeighborsRegressor(15)])
def test_a_useless_category_costs_nothing(planted, regressor):
    X, Y, hierarchy = planted(n_rows=1500)
    sellers = sparse.csr_matrix(one_hot(np.random.default_rng(1).integers(800, size=1500), 800))
    quality = []
    for features in (X, sparse.hstack([sparse.csr_matrix(X), sellers], format="csr")):
        model = hc.HierarchicalClassifier(hierarchy, regressor=regressor).fit(features[:1000], Y[:1000])
        quality.append(average_precision_score(Y[1000:], model.ranking(features[1000:]), average="micro"))
    assert quality[1] == pytest.approx(quality[0], abs=0.005)


def test_a_number_whose_square_overflows_is_refused():
    with pytest.raises(InputError, match="Feature 2 holds"):
        FeatureScaler(np.array([[1, 2], [3, -1.79e308]]))

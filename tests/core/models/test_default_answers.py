"""What every method predicts when neither L nor t is set."""

import io

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.experiments.fitting import adjusted, fit
from hmlc_core.experiments.methods import Settings

METHODS = [name for name in hc.METHODS if "strong" not in name]
RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(400, 12))
NOISY = X + 0.6 * RANDOM.normal(size=X.shape)


def fitted(data, method):
    return fit(data, np.arange(200), hc.METHODS[method], Settings())


@pytest.mark.parametrize("method", METHODS[1:])
def test_no_method_loses_to_the_baseline_where_no_label_is_likely(method):
    data = hc.Dataset(X=X, Y=np.argsort(np.argsort(-NOISY)) < 1 + (X[:, :1] > 1), labels=list("abcdefghijkl"))
    ours, baseline = (fitted(data, name).estimator for name in (method, "frequencies"))
    assert ours.score(X[200:], data.Y[200:]) > baseline.score(X[200:], data.Y[200:])
    assert ours.predict(X).any(axis=1).all()


@pytest.mark.parametrize("method", ["cssag", "linear", "clus-forest", "hierarchical-ppt"])
def test_rows_get_one_path_as_the_training_rows_have_unless_t_is_set(method):
    tree = hc.Hierarchy("abcdefAB", [(6 + leaf % 2, leaf) for leaf in range(6)])
    data = hc.Dataset(X=X, Y=np.eye(8)[NOISY[:, :6].argmax(axis=1)], labels=tree.labels, hierarchy=tree)
    fitted(data, method).save(file := io.BytesIO())
    model = hc.load_model(hc.Upload("model.hmlc", file.getvalue()))
    predicted = model.estimator.predict(X)
    assert (predicted[:, :6].sum(axis=1) == 1).all() and (predicted.sum(axis=1) == 2).all()
    np.testing.assert_array_equal(
        model.estimator.selected_scores(X)[predicted], model.estimator.predict_proba(X)[predicted]
    )
    assert not adjusted(model, t=9).estimator.predict(X).any()


@pytest.mark.parametrize("n_groups", [2, 3, 4])
def test_a_threshold_is_learnt_from_a_few_large_groups(n_groups):
    rows = RANDOM.normal(size=(3400, 3))
    assert 0.3 < hc.HierarchicalClassifier().fit(rows, rows > 0, groups=np.arange(3400) % n_groups).t_ < 0.7

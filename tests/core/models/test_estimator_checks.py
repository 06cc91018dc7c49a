"""scikit-learn's own checks, on every estimator."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.utils.estimator_checks import estimator_checks_generator

import hmlc_core as hc
from hmlc_core.models.hierarchical.strong import measurements, network

# These can give a confidence of exactly 0 or 1, which one check forbids.
MAY_BE_CERTAIN = [
    hc.HierarchicalClassifier(),
    hc.HierarchicalClassifier(regressor=Ridge()),
    hc.HierarchicalClassifier(regressor="strong"),
    hc.TopLClassifier(),
    hc.ClusHMC(),
    hc.ClusHMCForest(n_estimators=3),
    hc.RAKELClassifier(n_models=2, k=9),
]
OTHERS = [
    hc.FrequencyClassifier(),
    hc.HierarchicalClassifier(regressor="linear"),
    hc.HierarchicalSVM(),
    hc.PPTClassifier(),
    hc.PT1Classifier(),
    hc.PT2Classifier(t=0.5),
    hc.PT3Classifier(),
]


def in_double_precision(fitted, inputs, predict=network.Network.predict):
    layers = [layer.astype(float) for layer in fitted.layers]
    return predict(SimpleNamespace(layers=layers, outputs=fitted.outputs), inputs)


def applicable_checks():
    for estimator in MAY_BE_CERTAIN + OTHERS:
        for instance, check in estimator_checks_generator(estimator):
            name = check.func.__name__
            lacks_method = name.endswith("format_decision_function") and not hasattr(estimator, "decision_function")
            if not lacks_method and not (name.endswith("format_predict_proba") and estimator in MAY_BE_CERTAIN):
                yield pytest.param(instance, check, id=f"{type(estimator).__name__}-{name}")


@pytest.mark.parametrize(("estimator", "check"), list(applicable_checks()))
def test_scikit_learn_conventions(estimator, check, monkeypatch):
    # The checks fit some hundred times, so the strong model is made small.
    monkeypatch.setattr(network, "HIDDEN", (8, 8))
    monkeypatch.setattr(network, "MOST_STEPS", 5)
    monkeypatch.setattr(measurements, "N_TREES", 2)
    monkeypatch.setattr(measurements, "TRIAL_TREES", 2)
    # They also ask that a row's place change its scores by under 1e-7, which is finer than single precision.
    monkeypatch.setattr(network.Network, "predict", in_double_precision)
    check(estimator)


@pytest.mark.parametrize("estimator", [hc.PPTClassifier(), hc.HierarchicalClassifier(), hc.ClusHMC()], ids=repr)
def test_two_labels_are_not_taken_for_two_classes(estimator):
    X = np.random.default_rng(0).normal(size=(90, 2))
    model = clone(estimator).fit(X, y=X > 0)
    assert get_scorer("roc_auc")(model, X, X > 0) == pytest.approx(roc_auc_score(X > 0, model.ranking(X)), abs=0.01)
    assert cross_val_predict(estimator, X, X > 0, cv=2, method="predict_proba").shape == (90, 2)


def test_a_projection_clones():
    assert clone(hc.LabelProjection(3, "ancestor")).get_params() == {"m": 3, "kind": "ancestor", "hierarchy": None}

"""scikit-learn's own checks, on every estimator."""

import pytest
from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import estimator_checks_generator

import hmlc_core as hc

# These can give a confidence of exactly 0 or 1, which one check forbids.
MAY_BE_CERTAIN = [
    hc.HierarchicalClassifier(),
    hc.HierarchicalClassifier(regressor=Ridge()),
    hc.ClusHMC(),
    hc.ClusHMCForest(n_estimators=3),
    hc.RAKELClassifier(n_models=2, k=9),
]
OTHERS = [
    hc.FrequencyClassifier(),
    hc.HierarchicalSVM(),
    hc.PPTClassifier(),
    hc.PT1Classifier(),
    hc.PT2Classifier(t=0.5),
    hc.PT3Classifier(),
]


def applicable_checks():
    for estimator in MAY_BE_CERTAIN + OTHERS:
        for instance, check in estimator_checks_generator(estimator):
            name = check.func.__name__
            lacks_method = name.endswith("format_decision_function") and not hasattr(estimator, "decision_function")
            if not lacks_method and not (name.endswith("format_predict_proba") and estimator in MAY_BE_CERTAIN):
                yield pytest.param(instance, check, id=f"{type(estimator).__name__}-{name}")


@pytest.mark.parametrize(("estimator", "check"), list(applicable_checks()))
def test_scikit_learn_conventions(estimator, check):
    check(estimator)

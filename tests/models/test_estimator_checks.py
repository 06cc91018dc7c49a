from sklearn.linear_model import Ridge
from sklearn.utils.estimator_checks import parametrize_with_checks

from hmlc_core.models.clus import ClusHMC, ClusHMCForest
from hmlc_core.models.frequency import FrequencyClassifier
from hmlc_core.models.hierarchical import HierarchicalClassifier
from hmlc_core.models.hsvm import HierarchicalSVM


@parametrize_with_checks(
    [
        HierarchicalClassifier(),
        HierarchicalClassifier(regressor=Ridge()),
        FrequencyClassifier(),
        HierarchicalSVM(),
        ClusHMC(),
        ClusHMCForest(n_estimators=3),
    ],
    expected_failed_checks=lambda estimator: {
        "check_classifiers_multilabel_output_format_predict_proba": "A confidence may be exactly 0 or 1."
    },
    xfail_strict=False,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)

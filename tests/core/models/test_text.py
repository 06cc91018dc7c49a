"""On real text, the default stays near a linear SVM for each label, and the other two pass it."""

import numpy as np
from sklearn.metrics import average_precision_score, f1_score
from sklearn.svm import LinearSVC

import hmlc_core as hc


def test_the_models_hold_their_own_against_an_svm():
    data = hc.load("GO_definitions")
    X, X_test = data.X[data.train_rows], data.X[data.test_rows]
    Y, Y_test = data.Y[data.train_rows].toarray(), data.Y[data.test_rows].toarray()
    margins = np.column_stack([LinearSVC(C=0.5).fit(X, truth).decision_function(X_test) for truth in Y.T])
    svm = average_precision_score(Y_test, margins, average="micro")
    svm_f1 = f1_score(Y_test, margins > -0.2, average="micro")
    for regressor, lead in {"ridge": -0.03, "linear": 0, "strong": 0.01}.items():
        model = hc.HierarchicalClassifier(data.hierarchy, regressor=regressor).fit(X, Y)
        assert average_precision_score(Y_test, model.ranking(X_test), average="micro") > svm + lead, regressor
        assert f1_score(Y_test, model.predict(X_test), average="micro") > svm_f1 - 0.02, regressor

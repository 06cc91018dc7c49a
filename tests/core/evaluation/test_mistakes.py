from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.metrics import precision_recall_fscore_support

from hmlc_core import Hierarchy
from hmlc_core.evaluation.cafa import find_namespaces
from hmlc_core.evaluation.mistakes import Mistakes, label_report

TREE = Hierarchy.from_edges([("animal", "cat"), ("animal", "dog"), ("plant", "oak"), ("plant", "elm")])


def sets(*rows):
    return TREE.close([[label in row.split() for label in TREE.labels] for row in rows])


def test_confusions_fold_along_the_hierarchy_and_lead_to_their_rows():
    true, predicted = sets("cat", "cat", "dog", "cat", "oak", "cat"), sets("dog", "dog", "oak", "elm", "oak", "animal")
    mistakes = Mistakes(true, predicted, np.arange(10, 16), TREE.labels, TREE)
    assert mistakes.confusions().iloc[:, :4].to_numpy().tolist() == [
        ["cat", "dog", 2, 4],
        ["cat", "elm", 1, 4],
        ["dog", "oak", 1, 1],
    ]
    assert mistakes.confusions(1).iloc[:, :4].to_numpy().tolist() == [["animal", "plant", 2, 5]]
    assert mistakes.confused_rows(TREE.column["animal"], TREE.column["plant"], 1).row.tolist() == [12, 13]
    assert mistakes.confused_rows(TREE.column["cat"], TREE.column["dog"]).row.tolist() == [10, 11]
    apart = replace(mistakes, namespaces=find_namespaces(TREE.labels, TREE, ["fauna"] * 3 + ["flora"] * 3))
    assert apart.confusions().predicted.tolist() == ["dog"]
    assert label_report(mistakes).taken_for[["cat", "dog", "oak"]].tolist() == ["dog", "oak", ""]


def test_the_report_on_each_label_is_scikit_learns_with_the_worst_first():
    true, predicted = np.random.default_rng(0).random((2, 50, 6)) < 0.3
    true[:, :2] = predicted[:, 1:3] = False
    report = label_report(Mistakes(sparse.csr_matrix(true), sparse.csr_matrix(predicted), np.arange(50), TREE.labels))
    expected = precision_recall_fscore_support(true, predicted, zero_division=np.nan)
    np.testing.assert_allclose(report.loc[list(TREE.labels), ["precision", "recall", "f1", "rows"]].T, expected)
    assert report.f1[:4].is_monotonic_increasing and report.rows[4:].tolist() == [0, 0]

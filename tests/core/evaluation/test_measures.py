import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats
from sklearn import metrics

from hmlc_core import Hierarchy, InputError
from hmlc_core.evaluation import measures, ranking, significance
from hmlc_core.evaluation.lead_interval import Resampling, mean_of
from hmlc_core.evaluation.thresholds import counts_by_row

DAG = Hierarchy.from_edges([("a", "c"), ("b", "c"), ("b", "d"), ("c", "e"), ("d", "e"), ("a", "f")], list("abcdef"))


@pytest.fixture(params=range(6))
def example(request):
    """True labels, with an empty row, and noisy scores; even seeds have many ties."""
    random = np.random.default_rng(request.param)
    Y = random.random((30, 6)) < 0.3
    Y[0] = False
    scores = 0.7 * random.random(Y.shape) + 0.3 * Y
    scores[0] = 0
    return Y, scores if request.param % 2 else scores.round(1)


def test_set_measures_equal_scikit_learn(example):
    Y, predicted = example[0], example[1] > 0.5
    true = sparse.csr_matrix(Y)
    jaccard = metrics.jaccard_score(Y, predicted, average="samples", zero_division=1)
    assert measures.accuracy(true, predicted) == pytest.approx(jaccard)
    assert measures.set_statistics(true, predicted)["accuracy"].value == pytest.approx(jaccard)
    assert measures.exact_match(true, predicted) == pytest.approx(metrics.accuracy_score(Y, predicted))
    assert measures.hamming_loss(true, predicted) == pytest.approx(metrics.hamming_loss(Y, predicted))
    for ours, theirs in [("rows", "samples"), ("micro", "micro"), ("macro", "macro")]:
        expected = metrics.f1_score(Y, predicted, average=theirs, zero_division=1)
        assert measures.f1(true, predicted, average=ours) == pytest.approx(expected)


def test_hierarchical_measures_equal_an_enumeration(example):
    Y, predicted = example[0], example[1] > 0.5
    graph = DAG.to_networkx()

    def closed(rows):
        below = [[DAG.column[label] for label in nx.descendants(graph, top) | {top}] for top in DAG.labels]
        return np.column_stack([rows[:, columns].any(axis=1) for columns in below])

    expected = metrics.precision_recall_fscore_support(closed(Y), closed(predicted), average="micro")[:3]
    assert measures.hierarchical_prf(Y, predicted, DAG) == pytest.approx(expected)
    assert measures.inconsistent_share(predicted, DAG) == (closed(predicted) != predicted).any(axis=1).mean()


def test_areas_equal_scikit_learn(example, monkeypatch):
    monkeypatch.setattr("hmlc_core.chunks.CHUNK_CELLS", 50)
    Y, scores = example
    expected = metrics.average_precision_score(Y, scores, average="micro")
    assert ranking.average_precision(Y, scores) == pytest.approx(expected)
    assert ranking.average_precision(Y, sparse.csr_matrix(scores)) == pytest.approx(expected)
    some = metrics.average_precision_score(Y[:, 2:], scores[:, 2:], average="micro")
    assert ranking.average_precision(Y, scores, np.arange(6) >= 2) == pytest.approx(some)
    per_label = metrics.average_precision_score(Y, scores, average=None)
    assert ranking.label_average_precision(Y, scores) == pytest.approx(per_label)
    for sign in (1, -1):
        precision, recall, _ = metrics.precision_recall_curve(Y.ravel(), sign * scores.ravel())
        precision[-1] = precision[-2]
        assert ranking.auprc(Y, sign * scores) == pytest.approx(metrics.auc(recall, precision))


def test_cafa_measures_equal_their_definitions(example):
    Y, scores = DAG.close(example[0]).toarray(), example[1]
    information = ranking.information_accretion(Y, DAG)
    for column in range(6):
        under_parents = Y[Y[:, DAG.parents(column)].all(axis=1), column]
        assert information[column] == pytest.approx(-np.log2(np.append(under_parents, True).mean()))
    labelled = [(true, row) for true, row in zip(Y, scores, strict=True) if true.any()]
    best_f, best_s = 0, np.inf
    for percent in range(1, 100):
        pairs = [(true, row >= scores.max() * percent / 100) for true, row in labelled]
        precision = np.mean([true[chosen].mean() for true, chosen in pairs if chosen.any()] or [0])
        recall = np.mean([chosen[true].mean() for true, chosen in pairs])
        best_f = max(best_f, 2 * precision * recall / (precision + recall or 1))
        missed = np.mean([information[true & ~chosen].sum() for true, chosen in pairs])
        false = np.mean([information[chosen & ~true].sum() for true, chosen in pairs])
        best_s = min(best_s, np.hypot(missed, false))
    assert ranking.fmax(Y, scores) == pytest.approx(best_f)
    assert ranking.smin(Y, scores, information) == pytest.approx(best_s)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_counts_at_every_threshold_equal_one_comparison_for_each(example, strict, form):
    (Y, scores), thresholds, weights = example, np.array([0.1, 0.3, 0.5, 0.9]), np.arange(6)
    chosen = scores[..., None] > thresholds if strict else scores[..., None] >= thresholds
    counts = counts_by_row(Y, form(scores), thresholds, weights=weights, strict=strict)
    np.testing.assert_array_equal(counts.predicted, weights @ chosen)
    np.testing.assert_array_equal(counts.hits, weights @ (chosen & Y[..., None]))


def test_only_the_gene_ontologys_top_terms_go_unscored():
    assert ranking.scored_columns(["GO0003674", "GO:0008150", "GO:0005515", "01"]).tolist() == [0, 0, 1, 1]


def test_mcnemar_is_a_sign_test_on_the_rows_that_differ():
    Y = np.ones((20, 2), dtype=bool)
    first, second = Y.copy(), Y.copy()
    first[:5, 0], second[3:14, 1] = False, False
    assert significance.mcnemar(Y, first, second) == pytest.approx(stats.binomtest(3, 12).pvalue)
    assert significance.mcnemar(Y, first, first) == 1


def test_bootstrap_intervals_agree_with_scipy():
    random = np.random.default_rng(0)
    Y = random.random((150, 8)) < 0.3
    scores = random.random(Y.shape) + 0.3 * Y

    def by_scipy(statistic):
        found = stats.bootstrap((np.arange(150),), statistic, n_resamples=500, method="percentile", rng=0)
        return pytest.approx(tuple(found.confidence_interval), abs=0.008)

    draws = Resampling(np.arange(150))
    assert mean_of(scores[:, 0]).estimate(draws).interval() == by_scipy(lambda rows: scores[rows, 0].mean())
    expected = by_scipy(lambda rows: ranking.average_precision(Y[rows], scores[rows]))
    assert ranking.area_statistic(Y, scores, ranking.pr_curve(Y, scores)).estimate(draws).interval() == expected


def test_what_cannot_be_measured_is_refused_or_nan():
    with pytest.raises(InputError, match="shape"):
        measures.accuracy([[1, 0]], [[1, 0, 0]])
    with pytest.raises(InputError, match="NaN"):
        ranking.average_precision([[1, 0]], [[np.nan, 0]])
    assert np.isnan([ranking.auprc([[0, 0]], [[1, 0]]), ranking.fmax([[0, 0]], [[1, 0]])]).all()

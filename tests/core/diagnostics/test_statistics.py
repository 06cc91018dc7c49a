from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.metrics import jaccard_score

import hmlc_core as hc
from hmlc_core.diagnostics.overlap import association, frequent_labels, intersections, labelset_table
from hmlc_core.diagnostics.pruning import prune
from hmlc_core.diagnostics.statistics import label_table, labels_per_row, level_table
from hmlc_core.diagnostics.suggestions import label_spectrum, suggest


def random_data(seed=0, rows=200, width=8):
    rng = np.random.default_rng(seed)
    Y = rng.random((rows, width)) < rng.uniform(0.03, 0.5, width)
    return hc.Dataset(Y=Y, labels=[f"l{column}" for column in range(width)], X=rng.normal(size=(rows, 3)))


def rows_of(*sets, labels, **more):
    return hc.Dataset(Y=[[label in held for label in labels] for held in sets], labels=list(labels), **more)


@pytest.fixture
def diamond():
    hierarchy = hc.Hierarchy.from_edges(map(tuple, ["AC", "AD", "BD", "DE"]), "ABCDE")
    return rows_of("D", "ABD", "AC", "B", "", labels="ABCDE", hierarchy=hierarchy, X=np.arange(5.0)[:, None])


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("emotions", [593, 6, 27, 1.86847, 1.47807, 0.01095, 9.36426]),
        ("birds", [645, 19, 133, 1.01395, 5.40700, 0.03303, 13.39547]),
        ("medical", [978, 45, 94, 1.24540, 89.50136, 0.04706, 15.62859]),
        ("enron", [1702, 53, 753, 3.37838, 73.95279, 0.30277, 17.50311]),
    ],
)
def test_describe_matches_mldr(public, name, published):
    summary = hc.describe(public(name))[["rows", "labels", "labelsets", "cardinality", "mean_ir", "scumble", "tcs"]]
    assert summary.tolist() == pytest.approx(published, abs=6e-6)


@pytest.mark.parametrize("seed", range(5))
def test_measures_follow_their_definitions(seed):
    data = random_data(seed)
    Y = data.Y.toarray()
    ratios = Y.sum(axis=0).max() / Y.sum(axis=0)
    scumble = np.array([1 - stats.gmean(ratios[row]) / ratios[row].mean() if row.any() else 0 for row in Y])
    sets = np.unique(Y, axis=0, return_counts=True)[1]
    expected = {
        "density": Y.mean(),
        "pdist": len(sets) / 200,
        "single_labelsets": (sets == 1).sum(),
        "cvir": stats.variation(ratios, ddof=1),
        "scumble": scumble.mean(),
        "entropy": stats.bernoulli(Y.mean(axis=0)).entropy().mean() / np.log(2),
        "labelset_entropy": stats.entropy(sets, base=2),
    }
    assert hc.describe(data)[list(expected)].to_dict() == pytest.approx(expected)
    table = label_table(data)
    assert table["irlbl"].to_numpy() == pytest.approx(ratios)
    assert table["scumble"].tolist() == pytest.approx([scumble[column].mean() for column in Y.T])


def test_hierarchy_measures(diamond):
    expected = {"depth": 3, "top_labels": 2, "leaves": 2, "branching": 4 / 3, "multi_parent_share": 0.2}
    expected |= {"rows_closed": 1, "specific_cardinality": 0.8, "labels_used": 4, "mean_ir": (1 + 1 + 3 + 1.5) / 4}
    assert hc.describe(diamond)[list(expected)].to_dict() == pytest.approx(expected)
    levels = level_table(diamond)[["level", "labels", "labels_used", "assignments", "rows_reaching"]]
    assert levels.to_numpy().tolist() == [[1, 2, 2, 6, 4], [2, 2, 2, 3, 3], [3, 1, 0, 0, 0]]
    assert labels_per_row(diamond).to_numpy().tolist() == [[0, 1, 1], [1, 1, 4], [2, 1, 0], [3, 2, 0]]
    assert labelset_table(diamond)["labelset"].tolist() == ["D", "(no label)", "C", "B"]
    assert frequent_labels(diamond, 5, level=2).tolist() == [3, 2]


@pytest.mark.filterwarnings("error")
def test_what_the_data_does_not_define_is_nan():
    summary = hc.describe(rows_of("", "", labels="ab"))
    assert summary.index[summary.isna()].tolist() == ["mean_ir", "max_ir", "cvir", "tcs"]
    with pytest.raises(hc.InputError, match="no hierarchy"):
        level_table(random_data())


def test_association_measures():
    data = random_data()
    Y = data.Y.toarray()
    references = {
        "count": lambda a, b: (a & b).sum(),
        "jaccard": jaccard_score,
        "phi": lambda a, b: np.corrcoef(a, b)[0, 1],
        "conditional": lambda a, b: b[a].mean(),
    }
    for measure, reference in references.items():
        table = association(data, measure=measure).loc[data.labels[:4], data.labels[:4]]
        assert table.to_numpy() == pytest.approx(np.array([[reference(a, b) for b in Y.T[:4]] for a in Y.T[:4]]))
    with pytest.raises(hc.InputError, match="jaccard"):
        association(data, measure="cosine")


def test_clustering_puts_alike_labels_side_by_side():
    rng = np.random.default_rng(0)
    Y = np.tile(rng.random((300, 3)) < 0.3, 3) ^ (rng.random((300, 9)) < 0.05)
    order = association(hc.Dataset(Y=Y, labels=[f"{group}{copy}" for copy in "123" for group in "abc"])).index
    assert [len({label[0] for label in order[start : start + 3]}) for start in (0, 3, 6)] == [1, 1, 1]


def test_intersections_count_every_row_once():
    data = random_data()
    patterns, counts = np.unique(data.Y.toarray()[:, [5, 0, 2]], axis=0, return_counts=True)
    assert intersections(data, [5, 0, 2]).to_dict() == dict(zip(map(tuple, patterns), counts, strict=True))


def test_spectrum_and_m_agree_with_pca():
    data = random_data(width=30)
    pca = PCA().fit(data.Y[data.train_rows].toarray().astype(float))
    assert label_spectrum(data)["variance"].to_numpy() == pytest.approx(pca.explained_variance_ratio_)
    assert suggest(data).loc["m", "value"] == np.argmax(pca.explained_variance_ratio_.cumsum() >= 0.95) + 1


def test_x_is_the_largest_that_keeps_the_coverage():
    sets = ["a"] * 40 + ["b"] * 30 + ["ab"] * 2 + ["c"] * 3 + ["d"] * 9
    data = rows_of(*sets, "abcd", labels="abcd", split=np.array(["train"] * len(sets) + ["test"]))
    # x = 3 loses 3 of the 86 assignments, and x = 9 would lose 12.
    assert suggest(data)["value"].to_dict() == {"x": 3, "m": 3, "L": 1}
    assert "97% of the label assignments" in suggest(data).loc["x", "reason"]
    tree = replace(data, hierarchy=hc.Hierarchy.from_edges([("a", "d")], "abcd"))
    assert suggest(tree).loc["x", "reason"].startswith("Leaves 3 of 4 labels and keeps 97%")


def test_suggestions_ignore_the_test_rows():
    data = random_data()
    Y = data.Y.toarray()
    Y[data.test_rows] = True
    assert suggest(replace(data, Y=Y, given=None, split=data.parts)).equals(suggest(data))


def test_pruning_a_hierarchy_keeps_every_row(diamond):
    pruned = prune(diamond, 1)
    assert pruned.labels == ["A", "B", "D"]
    assert sorted(pruned.hierarchy.to_networkx().edges) == [("A", "D"), ("B", "D")]
    assert (diamond.Y[:, [0, 1, 3]] != pruned.Y).nnz == 0
    with pytest.raises(hc.InputError, match="smaller x"):
        prune(diamond, 3)


def test_pruning_flat_data_splits_or_drops_rare_labelsets():
    data = rows_of("a", "a", "b", "b", "abc", "c", labels="abc", X=np.arange(6.0)[:, None])
    pruned = prune(data, 1)
    assert pruned.labels == ["a", "b"]
    assert pruned.X.ravel().tolist() == [0, 1, 2, 3, 4, 4]
    assert pruned.Y.indices.tolist() == [0, 0, 1, 1, 0, 1]
    assert pruned.row_names[-2:] == ["row 5", "row 5 #2"]
    assert pruned.notes == ["Pruned at x = 1: 4 rows were kept, 1 split into 2, 1 dropped."]
    assert prune(data, 1, split=False).X.ravel().tolist() == [0, 1, 2, 3]


def test_pruned_medical_keeps_the_published_share(public):
    assert len(prune(public("medical"), 2, split=False)) / 978 == pytest.approx(0.911, abs=5e-4)

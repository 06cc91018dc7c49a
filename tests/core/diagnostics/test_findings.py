"""Each check speaks when its defect is planted in a clean data set, and only then."""

from dataclasses import replace
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import hmlc_core as hc
from hmlc_core.diagnostics.checks.scan import scan_features
from hmlc_core.diagnostics.findings import diagnose, findings_table

FEATURES = {
    "normal": lambda rng, shape: rng.normal(size=shape),
    "rounded": lambda rng, shape: rng.normal(size=shape).round(),
    "binary": lambda rng, shape: rng.integers(2, size=shape).astype(float),
    "counts": lambda rng, shape: rng.poisson(rng.uniform(1, 5000, shape[1]), shape).astype(float),
    "gaps": lambda rng, shape: np.where(rng.random(shape) < 0.2, np.nan, rng.exponential(size=shape)),
    "sparse": lambda rng, shape: sparse.csr_matrix((rng.random(shape) < 0.1).astype(float)),
}
EDGES = [("a", "a1"), ("a", "a2"), ("b", "b1"), ("b", "b2"), ("a1", "d"), ("b1", "d")]


def clean(seed=0, rows=900, width=8, features="normal", shape="flat", split=True):
    """Rows that hold one or two leaves, independently of their features and parts."""
    rng = np.random.default_rng(seed)
    hierarchy = None if shape == "flat" else hc.Hierarchy.from_edges(EDGES if shape == "dag" else EDGES[:-1])
    labels = hierarchy.labels if hierarchy else list("pqrstu")
    leaves = [column for column in range(len(labels)) if not hierarchy or not len(hierarchy.children(column))]
    Y = np.zeros((rows, len(labels)), dtype=bool)
    for _ in range(2):
        Y[np.arange(rows), rng.choice(leaves, rows)] = True
    return hc.Dataset(
        Y=hierarchy.close(Y) if hierarchy else Y,
        labels=labels,
        hierarchy=hierarchy,
        X=FEATURES[features](rng, (rows, width)),
        split=rng.choice(["train", "valid", "test"], rows, p=[0.5, 0.2, 0.3]) if split else None,
    )


def with_labels(data, **columns):
    Y = np.column_stack([data.Y.toarray(), *columns.values()])
    return replace(data, Y=Y, given=None, labels=[*data.labels, *columns], names=[])


def with_feature(data, values, name="planted"):
    return replace(data, X=np.column_stack([data.X, values]), feature_names=[*data.feature_names, name])


def marks(data, rows):
    return np.isin(np.arange(len(data)), rows)


def holds(data, label):
    return data.Y.toarray()[:, data.labels.index(label)]


def found(data, kind):
    return next((finding for finding in diagnose(data) if finding.kind == kind), None)


def only(data, kind):
    findings = diagnose(data)
    assert [finding.kind for finding in findings] == [kind]
    return findings[0]


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("shape", ["flat", "tree", "dag"])
def test_clean_data_raises_no_alarm(features, shape):
    for seed, (rows, width) in enumerate([(300, 1), (300, 200), (600, 3), (600, 20), (3000, 12), (1000, 40)]):
        assert diagnose(clean(seed, rows, width, features, shape, split=seed != 3)) == []


def test_rare_labels_are_counted_in_the_training_rows():
    data = clean()
    few, enough = [*data.train_rows[:5], *data.test_rows[:4]], data.train_rows[5:11]
    finding = only(with_labels(data, few=marks(data, few), enough=marks(data, enough)), "rare_labels")
    assert finding.table[["label", "rows"]].to_numpy().tolist() == [["few", 5]]
    assert diagnose(with_labels(replace(data, split=None), few=marks(data, few))) == []


def test_unused_and_universal_labels():
    data = clean()
    assert only(with_labels(data, never=marks(data, [])), "unused_labels").table["label"].tolist() == ["never"]
    assert only(with_labels(data, ever=~marks(data, [])), "universal_labels").table["label"].tolist() == ["ever"]


def test_a_hierarchys_top_may_be_in_every_row():
    data = with_labels(clean(), top=np.ones(900))
    assert diagnose(replace(data, hierarchy=hc.Hierarchy.from_edges([("top", "p")], data.labels))) == []


def test_rows_without_labels():
    data = clean()
    Y = data.Y.toarray()
    Y[[3, 70]] = False
    assert only(replace(data, Y=Y, given=None), "empty_rows").table["row"].tolist() == ["row 4", "row 71"]


def test_label_only_in_test():
    data = clean()
    finding = only(with_labels(data, late=marks(data, data.test_rows[:2])), "unseen_labels")
    assert finding.table[["label", "test"]].to_numpy().tolist() == [["late", 2]]


@pytest.mark.parametrize("sets", [[(0, 1, 2)] * 14, [(a, b, c) for a in range(6) for b in range(a) for c in range(b)]])
def test_labelsets_only_in_test(sets):
    data = clean()
    Y = data.Y.toarray()
    for row, columns in zip(data.test_rows, sets, strict=False):
        Y[row] = np.isin(np.arange(6), columns)
    finding = only(replace(data, Y=Y, given=None), "unseen_labelsets")
    assert (finding.severity, len(finding.table), finding.table["test"].sum()) == ("warning", len(set(sets)), len(sets))
    assert "p + q + r" in finding.table["labelset"].tolist()


def test_label_drift():
    data, chance = clean(), np.random.default_rng(1).random(900)
    drifting = with_labels(data, new=chance < np.where(data.split == "test", 0.5, 0.15))
    assert found(drifting, "label_drift").table[["label", "part"]].to_numpy().tolist() == [["new", "test"]]
    assert found(with_labels(data, new=chance < 0.3), "label_drift") is None


@pytest.mark.parametrize("change", [lambda v: v + 1, lambda v: v * 10, lambda v: np.where(v > 0.2, np.nan, v)])
def test_feature_drift(change):
    data = clean()
    data.X[data.test_rows, 2] = change(data.X[data.test_rows, 2])
    assert only(data, "feature_drift").table[["feature", "part"]].to_numpy().tolist() == [["feature 3", "test"]]


@pytest.mark.parametrize("as_sparse", [False, True])
def test_the_scan_agrees_with_scipy_and_pandas(as_sparse):
    rng = np.random.default_rng(0)
    X = rng.integers(-2, 3, (200, 60)) * (rng.random((200, 60)) < np.linspace(0, 1, 60)) * 1.0
    X[:, ::3], X[:, 1::9] = np.abs(X[:, ::3]), -np.abs(X[:, 1::9])
    X[rng.random(X.shape) < np.tile([0, 0.1], 30)] = np.nan
    X[150:] = X[:50]
    data = replace(clean(rows=200, width=60), X=sparse.csr_matrix(X) if as_sparse else X)
    scan, last = scan_features(data), np.nan_to_num(X, nan=9)
    distances = stats.ks_2samp(last[data.split == "train"], last[data.split == "test"], method="asymp").statistic
    assert scan.features["test"].to_numpy() == pytest.approx(distances, abs=1e-9)
    assert scan.features["distinct"].tolist() == pd.DataFrame(X).nunique().tolist()
    assert scan.features["missing"].to_numpy() == pytest.approx(np.isnan(X).mean(axis=0))
    assert pd.factorize(scan.row_keys)[0].tolist() == pd.factorize(pd.Series(map(bytes, last + 0.0)))[0].tolist()


def copied(data, sources, targets, labels_too=True):
    X, Y = data.X.toarray() if sparse.issparse(data.X) else data.X.copy(), data.Y.toarray()
    X[targets] = X[sources]
    Y[targets] = Y[sources] if labels_too else np.roll(Y[sources], 1, axis=1)
    return replace(data, X=sparse.csr_matrix(X) if sparse.issparse(data.X) else X, Y=Y, given=None)


@pytest.mark.parametrize(("features", "width"), [("normal", 3), ("gaps", 8), ("binary", 25), ("sparse", 200)])
def test_copies_that_leak(features, width):
    data = clean(features=features, width=width)
    sources, targets = data.train_rows[:10], data.test_rows[-10:]
    finding = only(copied(data, sources, targets), "leaking_rows")
    assert sorted(finding.table.index) == sorted([*sources, *targets])
    assert finding.title == "10 test rows have a copy in another part"
    assert finding.severity == "serious"


def test_copies_within_a_part_are_no_leak_but_may_disagree():
    data = clean()
    sources, targets = data.test_rows[:3], data.test_rows[3:6]
    assert diagnose(copied(data, sources, targets)) == []
    finding = only(copied(data, sources, targets, labels_too=False), "conflicting_rows")
    assert sorted(finding.table.index) == data.test_rows[:6].tolist()
    assert "at least 3 rows" in finding.evidence


def test_copies_before_any_split():
    assert only(copied(clean(split=False), [0], [500]), "repeated_rows").table.index.tolist() == [0, 500]


def test_texts_that_differ_only_in_rare_words_are_no_copies():
    random = np.random.default_rng(0)
    texts = [" ".join(f"word{number}" for number in random.integers(100, size=12)) for _ in range(200)]
    texts[:4] = [f"{texts[0]} aardvark", f"{texts[0]} zebra", texts[2], f"{texts[2].upper()}!"]
    split = ["test"] * 50 + ["train"] * 150
    data = hc.load(pd.DataFrame({"text": texts, "labels": ["a;b", "a", "a", "b"] * 50, "split": split}))
    assert not (data.X[0] != data.X[1]).nnz
    (repeated,) = (finding for finding in diagnose(data) if finding.kind == "conflicting_rows")
    assert sorted(repeated.rows) == [2, 3]


def test_an_identifier_does_not_hide_copies():
    data = clean()
    data = with_feature(copied(data, data.train_rows[:1], data.test_rows[:1]), np.arange(900))
    assert {finding.kind for finding in diagnose(data)} == {"leaking_rows", "identifier_features"}


def test_identical_labels():
    data = clean()
    assert only(with_labels(data, twin=holds(data, "q")), "identical_labels").table["label"].tolist() == ["q", "twin"]
    almost = holds(data, "q") ^ marks(data, [np.argmax(holds(data, "q")), np.argmin(holds(data, "q"))])
    assert diagnose(with_labels(data, twin=almost)) == []


def test_two_parents_of_the_same_children_are_not_identical_labels():
    data = with_labels(clean(), left=np.zeros(900), right=np.zeros(900))
    edges = [(parent, child) for parent in ("left", "right") for child in "pq"]
    assert found(replace(data, hierarchy=hc.Hierarchy.from_edges(edges, data.labels)), "identical_labels") is None


def test_a_label_that_implies_another():
    data = clean()
    inside = marks(data, np.flatnonzero(holds(data, "q"))[:60])
    planted = with_labels(data, inside=inside)
    table = only(planted, "implied_labels").table
    assert table[["label", "implied_label", "rows"]].to_numpy().tolist() == [["inside", "q", 60]]
    assert diagnose(replace(planted, hierarchy=hc.Hierarchy.from_edges([("q", "inside")], planted.labels))) == []
    inside[np.argmin(holds(data, "q"))] = True
    assert found(with_labels(data, inside=inside), "implied_labels") is None


def test_a_missing_edge_is_named_once_and_not_for_each_relative():
    data = clean(shape="tree", rows=3000)
    inside = np.flatnonzero(holds(data, "b2"))
    edges = [*EDGES[:-1], ("c", "c1")]
    flat = with_labels(replace(data, hierarchy=None), c=marks(data, inside[:300]), c1=marks(data, inside[:150]))
    finding = found(replace(flat, hierarchy=hc.Hierarchy.from_edges(edges, flat.labels)), "implied_labels")
    assert finding.table[["label", "implied_label"]].to_numpy().tolist() == [["c", "b2"]]


@pytest.mark.parametrize("seed", range(3))
def test_implications_equal_enumeration(seed):
    rng = np.random.default_rng(seed)
    Y = (rng.random((12, 15)) < 0.2)[rng.integers(12, size=4000)]
    pairs = {(a, b) for a, b in permutations(range(15), 2) if 0 < Y[:, a].sum() < Y[:, b].sum() and Y[Y[:, a], b].all()}
    table = found(hc.Dataset(Y=Y, labels=list(map(str, range(15)))), "implied_labels").table
    assert set(zip(table.index, table["implied_label"].astype(int), strict=True)) == pairs


def test_rows_that_break_the_hierarchy():
    data = clean(shape="tree")
    Y, rows = data.Y.toarray(), np.flatnonzero(holds(data, "b2") & ~holds(data, "b1"))[:4]
    Y[rows, data.labels.index("b")] = False
    finding = only(replace(data, Y=Y, given=None), "broken_rows")
    assert (finding.severity, finding.title) == ("warning", "4 rows break the hierarchy")
    assert finding.table.to_numpy().tolist() == [["b2", "b2", 4, data.row_names[rows[0]]]]
    assert only(replace(data, Y=data.hierarchy.most_specific(data.Y), given=None), "broken_rows").severity == "note"


def test_redundant_edge():
    data = clean(shape="dag")
    data = replace(data, hierarchy=hc.Hierarchy.from_edges([*EDGES, ("b", "d")], data.labels))
    table = only(data, "redundant_edges").table
    assert table[["parent_label", "via_label", "child_label"]].to_numpy().tolist() == [["b", "b1", "d"]]
    assert diagnose(replace(data, rule="or")) == []


@pytest.mark.parametrize("seed", range(10))
def test_redundant_edges_are_those_that_transitive_reduction_drops(seed):
    edges = np.argwhere(np.triu(np.random.default_rng(seed).random((25, 25)) < 0.2, 1))
    hierarchy = hc.Hierarchy(map(str, range(25)), edges)
    data = hc.Dataset(Y=np.zeros((1, 25)), labels=hierarchy.labels, hierarchy=hierarchy, has_truth=False)
    table, graph = only(data, "redundant_edges").table, hierarchy.to_networkx()
    dropped = graph.edges - nx.transitive_reduction(graph).edges
    assert sorted(zip(table["parent_label"], table["child_label"], strict=True)) == sorted(dropped)
    assert all(nx.has_path(graph, line.parent_label, line.via_label) for line in table.itertuples())


@pytest.mark.parametrize(
    ("kind", "name", "values"),
    [
        ("constant_features", "planted", np.full(900, 7.0)),
        ("constant_features", "planted", np.zeros(900)),
        ("constant_features", "planted", np.tile([2, 2, np.nan], 300)),
        ("missing_features", "planted", np.tile([1, 2, np.nan, np.nan, np.nan], 180)),
        ("missing_features", "planted", np.full(900, np.nan)),
        ("identifier_features", "planted", np.random.default_rng(0).permutation(900) + 5000),
        ("identifier_features", "planted", np.arange(900) * 0.37),
        ("identifier_features", "patientId", np.random.default_rng(0).permutation(50_000)[:900]),
        ("identifier_features", "planted", np.random.default_rng(0).integers(10**8, 10**9, 900)),
    ],
)
def test_useless_features(kind, name, values):
    assert only(with_feature(clean(), values, name), kind).table["feature"].tolist() == [name]


@pytest.mark.parametrize("name", ["weight", "amino acid"])
def test_a_measurement_in_whole_numbers_is_no_identifier(name):
    assert diagnose(with_feature(clean(), np.random.default_rng(0).permutation(50_000)[:900], name)) == []


LEAKS = {
    "copy": lambda y, noise: y,
    "negation": lambda y, noise: ~y,
    "negative": lambda y, noise: -1.0 * y,
    "noisy": lambda y, noise: y + noise / 10,
    "a few slips": lambda y, noise: y ^ (noise > 2.5),
    "missing": lambda y, noise: np.where(y, np.nan, noise),
}


@pytest.mark.parametrize("leak", LEAKS)
@pytest.mark.parametrize(("shape", "label"), [("flat", "r"), ("tree", "b")])
def test_a_feature_that_gives_a_label_away(leak, shape, label):
    data = clean(shape=shape)
    planted = with_feature(data, LEAKS[leak](holds(data, label), np.random.default_rng(5).normal(size=900)))
    for X in (planted.X, sparse.csr_matrix(planted.X)):
        table = found(replace(planted, X=X), "giveaway_features").table
        assert table[["feature", "label"]].to_numpy().tolist() == [["planted", label]]


def test_a_good_feature_is_no_giveaway():
    data = clean()
    assert diagnose(with_feature(data, 2.5 * holds(data, "r") + np.random.default_rng(5).normal(size=900))) == []


def test_the_worst_comes_first():
    data = clean()
    data = with_labels(with_feature(data, holds(data, "p")), never=marks(data, []), few=marks(data, data.train_rows[0]))
    assert findings_table(diagnose(data))[["severity", "kind"]].to_numpy().tolist() == [
        ["serious", "giveaway_features"],
        ["warning", "rare_labels"],
        ["note", "unused_labels"],
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(40))
def test_any_small_data_set_gets_an_answer(seed):
    rng = np.random.default_rng(seed)
    rows, width = rng.choice([1, 2, 12, 60]), rng.choice([1, 2, 9])
    labels = list(map(str, range(width)))
    hierarchy = hc.Hierarchy(labels, np.argwhere(np.triu(rng.random((width, width)) < 0.3, 1)))
    data = hc.Dataset(
        Y=rng.random((rows, width)) < rng.choice([0, 0.2, 1], width),
        labels=labels,
        hierarchy=hierarchy if seed % 3 else None,
        rule="or" if seed % 5 == 0 else "and",
        X=rng.choice([0, 1, np.nan, 1e300], (rows, seed % 4)),
        split=rng.choice(["test", "valid", "train"][: rng.integers(1, 4)], rows),
    )
    assert all(len(finding.table) and 0 <= finding.reach <= 1 for finding in diagnose(data))


def test_a_very_deep_chain_stays_linear():
    labels = list(map(str, range(100_000)))
    hierarchy = hc.Hierarchy(labels, np.column_stack([np.arange(99_999), np.arange(1, 100_000)]))
    Y = sparse.csr_matrix((np.ones(12), (np.arange(12), [99_999] * 8 + [5] * 4)))
    assert only(hc.Dataset(Y=Y, labels=labels, hierarchy=hierarchy), "broken_rows").severity == "note"


def test_public_sets(public):
    assert diagnose(public("emotions")) == []
    birds = public("birds")
    assert len(found(birds, "empty_rows").table) == np.count_nonzero(~birds.Y.toarray().any(axis=1)) == 294
    assert found(birds, "constant_features") is None
    assert found(with_feature(birds, np.ones(645)), "constant_features").table["feature"].iloc[-1] == "planted"
    assert found(public("enron_tree"), "feature_drift").table["feature"].iloc[0] == "2001"

import json
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import jaccard_score

import hmlc_core as hc
from hmlc_core.diagnostics.ppt_tables import accuracy_by_threshold, labelset_fates
from hmlc_core.hierarchy import label_matrix
from hmlc_core.models.labelsets.classes import ppt_pruning
from hmlc_dashboard.cooccurrence.confidences import OFF, Vote
from hmlc_dashboard.cooccurrence.drawing import draw_graph
from hmlc_dashboard.cooccurrence.excerpt import graph_excerpt
from hmlc_dashboard.cooccurrence.graph_scene import graph_scene, x_stops
from hmlc_dashboard.cooccurrence.labelset_lists import labelset_lists
from hmlc_dashboard.cooccurrence.prediction_scene import prediction_scene


def assert_nothing_overlaps(excerpt):
    dots, names = excerpt.placement
    centres = np.vstack([dots, names])
    halves = np.vstack([np.outer(excerpt.radii, [1, 1]), excerpt.name_sizes / 2])
    assert (centres - halves >= 0).all()
    assert (centres + halves <= excerpt.frame).all()
    touching = (np.abs(centres[:, None] - centres) < halves[:, None] + halves).all(axis=2)
    assert not np.triu(touching, 1).any()


@pytest.mark.parametrize("seed", range(24))
def test_any_data_is_drawn_without_overlap(seed):
    random = np.random.default_rng(seed)
    n = [1, 2, 3, 12, 45, 200][seed % 6]
    Y = random.random((random.choice([1, 5, 300]), n)) < random.choice([0.01, 0.2, 1])
    Y[0, 0] = True
    longest = random.choice([3, 25, 120])
    names = ["".join(random.choice(list("il W漢-abc"), random.integers(longest))) for _ in range(n)]
    data = hc.Dataset(Y=Y, labels=list(map(str, range(n))), names=names)
    excerpt = graph_excerpt(data)
    assert_nothing_overlaps(excerpt)
    assert json.loads(graph_scene(data, excerpt, x_stops(excerpt)).json)["sliders"][0]["stops"][:3] == [0, 1, 2]


@pytest.mark.parametrize("name", ["medical", "human_compartments", "human_EC", "human_GO", "eisen_GO", "delicious"])
def test_real_graphs_are_readable_and_true(public, name):
    data = public(name)
    excerpt = graph_excerpt(data)
    assert_nothing_overlaps(excerpt)
    Y = data.Y[:, excerpt.columns].toarray()
    for a, b in excerpt.edges:
        assert excerpt.shared[a, b] == np.count_nonzero(Y[:, a] & Y[:, b])
    assert np.count_nonzero(excerpt.shared[tuple(excerpt.edges.T)] > 2) <= 5 * len(excerpt.columns)
    assert excerpt.coverage["edges"].get(x_stops(excerpt)[-1], 0) == 0


def test_a_rare_label_is_drawn_among_the_labels_that_it_meets():
    data = hc.load("human_GO")
    rare = int(data.counts.argmin())
    excerpt = graph_excerpt(data, centre=rare)
    graph = hc.cooccurrence_graph(data, 0)
    assert excerpt.columns[0] == rare
    assert {data.labels[column] for column in excerpt.columns[1:]} <= set(graph[data.labels[rare]])
    assert excerpt.neighbours[0].nnz == graph.degree[data.labels[rare]]


def test_names_stay_text_in_every_figure():
    labels = ["<img src=x>", "<a href=y>z</a>", "<script>"]
    data = hc.Dataset(Y=[[1, 1, 0]] * 3 + [[1, 1, 1], [0, 0, 1]], labels=labels)
    excerpt, pruning = graph_excerpt(data), ppt_pruning(data.Y, 1)
    graph = graph_scene(data, excerpt, x_stops(excerpt))
    for _, spot in graph.canvases[0].spots:
        assert spot.pop("label") in labels  # the player sets this one as text
    vote = Vote(np.ones(1), pruning.classes, np.ones(3, dtype=bool))
    prediction = prediction_scene(data, vote, pruning.classes, [0.5] * 100)
    for text in (graph.json, prediction.json, labelset_lists(pruning, labels, split=True)):
        assert "&lt;img" in text
        assert not any(tag in text for tag in ("<img", "<a ", "<script"))


def test_a_vote_is_reads_third_figure():
    classes = label_matrix([np.isin(range(8), held) for held in ([2, 5], [2, 7], [0, 5, 7], [1], [0, 1])])
    vote = Vote(np.array([0.9, 0.8, 0.4, 0, 0]), classes, np.zeros(8, dtype=bool))
    assert np.flatnonzero(vote.predicted(0.5)).tolist() == [2, 5, 7]
    assert np.flatnonzero(vote.predicted(OFF)).tolist() == [2, 5]


def test_accuracy_by_threshold_equals_scikit_learns():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 5))
    Y = X + random.normal(size=X.shape) > 1
    model, thresholds = hc.PPTClassifier().fit(X, Y), [0.01, 0.21, 0.5, 0.99]
    expected = [jaccard_score(Y, model.predict_proba(X) > t, average="samples", zero_division=1) for t in thresholds]
    assert accuracy_by_threshold(model, X, Y, thresholds) == pytest.approx(expected)


def test_each_labelset_has_its_fate():
    rows = ["ab", "ab", "c", "c", *map("".join, combinations("abcd", 3))]
    pruning = ppt_pruning([[label in row for label in "abcd"] for row in rows], 1)
    assert labelset_fates(pruning, "abcd").to_numpy().tolist() == [
        ["a + b", 2, "kept", "{a + b}"],
        ["c", 2, "kept", "{c}"],
        ["a + b + c", 1, "split", "{a + b} {c}"],
        ["a + b + d", 1, "split", "{a + b}"],
        ["a + c + d", 1, "split", "{c}"],
        ["b + c + d", 1, "split", "{c}"],
    ]


def test_every_step_of_x_thins_a_dense_picture():
    data = hc.load("human_GO")
    excerpt = graph_excerpt(data)
    stops = x_stops(excerpt)
    lines = [trace for trace in draw_graph(data, excerpt, stops).layers[0] if trace.style["name"] in ("kept", "spokes")]
    last_seen = {when["x"][1] for trace in lines for when, _ in trace.pieces if "x" in when}
    assert {stop - 1 for stop in stops[1:] if stop <= 800} <= last_seen
    graph, drawn = hc.cooccurrence_graph(data, 0), np.bincount(excerpt.edges.ravel())
    degrees = [graph.degree[data.labels[column]] for column in excerpt.columns]
    assert [len(counts) for counts in excerpt.hidden] == (degrees - drawn).tolist()

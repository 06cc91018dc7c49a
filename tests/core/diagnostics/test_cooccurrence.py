import io
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity

import hmlc_core as hc
from hmlc_core.diagnostics.cooccurrence import Cooccurrence, graphml, label_communities, pruning_coverage
from hmlc_core.diagnostics.ties import largest_in_rows, tie_strengths


def random_data(seed):
    random = np.random.default_rng(seed)
    n = int(random.integers(1, 10))
    labels = [f"l{column}" for column in range(n)]
    edges = [pair for pair in combinations(random.permutation(labels).tolist(), 2) if random.random() < 0.2]
    return hc.Dataset(
        Y=random.random((int(random.integers(1, 30)), n)) < 0.25,
        labels=labels,
        hierarchy=hc.Hierarchy.from_edges(edges, labels) if seed % 4 else None,
        rule="or" if seed % 3 == 0 else "and",
    )


@pytest.mark.parametrize("seed", range(40))
def test_the_graph_and_its_coverage_equal_enumeration(seed):
    data = random_data(seed)
    depth = np.ones(len(data.labels)) if data.hierarchy is None else data.hierarchy.depth
    above = nx.transitive_closure_dag(data.hierarchy.to_networkx()).to_undirected() if data.hierarchy else nx.Graph()
    for ancestor_pairs, level in [(False, None), (True, None), (False, int(depth.max()))]:
        columns = [column for column in range(len(depth)) if level in (None, depth[column])]
        rows = [tuple(data.labels[column] for column in columns if row[column]) for row in data.Y.toarray()]
        pairs = [[p for p in combinations(row, 2) if ancestor_pairs or not above.has_edge(*p)] for row in rows]
        shared, seen = Counter(pair for row in pairs for pair in row), Counter(rows)
        coverage = pruning_coverage(data, ancestor_pairs=ancestor_pairs, level=level)
        assert len(coverage) == max([*shared.values(), *seen.values()]) + 1
        for x in coverage.index[:4]:
            kept = {pair: count for pair, count in shared.items() if count > x}
            graph = hc.cooccurrence_graph(data, x, ancestor_pairs=ancestor_pairs, level=level)
            assert {(a, b): count for a, b, count in graph.edges(data="count")} == kept
            assert dict(graph.nodes(data="count")) == {data.labels[c]: data.Y[:, c].nnz for c in columns}
            assert coverage.loc[x].tolist() == pytest.approx(
                [
                    len(kept),
                    np.mean([all(pair in kept for pair in row) for row in pairs]),
                    np.mean([seen[row] > x for row in rows]),
                    sum(count > x for count in seen.values()),
                ]
            )


def test_shared_rows_and_strengths_of_some_labels_are_their_products_and_cosines():
    Y, columns = (np.random.default_rng(0).random((60, 12)) < 0.3).astype(int), [7, 3, 10, 0]
    data = hc.Dataset(Y=Y, labels=list("abcdefghijkl"))
    shared, apart = Cooccurrence(data).shared(columns), 1 - np.eye(4)
    assert np.array_equal(shared.toarray(), Y[:, columns].T @ Y[:, columns] * apart)
    strengths = tie_strengths(shared, data.counts[columns])
    assert strengths.toarray() == pytest.approx(cosine_similarity(Y[:, columns].T) * apart)
    for row, entries in zip(strengths.toarray(), largest_in_rows(strengths, 2), strict=True):
        assert strengths.data[entries].tolist() == sorted(row, reverse=True)[:2]


def test_medical_has_the_graph_of_reads_first_figure(public):
    data = public("medical")
    assert [hc.cooccurrence_graph(data, x).number_of_edges() for x in range(3)] == [63, 38, 16]
    coverage = pruning_coverage(data).loc[:2].round(3)
    assert coverage["edges"].tolist() == [63, 38, 16]
    assert coverage["rows_with_pairs"].tolist() == [1, 0.975, 0.933]
    assert coverage["rows_with_labelset"].tolist() == [1, 0.966, 0.911]


@pytest.mark.parametrize(("name", "edges"), [("bibtex", 4173), ("delicious", 173_508)])
def test_large_graphs_have_their_known_edges(public, name, edges):
    assert hc.cooccurrence_graph(public(name), 0).number_of_edges() == edges


def test_communities_find_planted_groups_despite_a_label_that_is_everywhere():
    random = np.random.default_rng(0)
    group = np.repeat(np.arange(3), 4)
    Y = random.random((300, 12)) < np.where(random.integers(3, size=(300, 1)) == group, 0.7, 0.03)
    data = hc.Dataset(Y=np.column_stack([Y, np.ones(300), np.zeros(300)]), labels=list("abcdefghijklmn"))
    community = label_communities(hc.cooccurrence_graph(data, 0))
    found = np.array([community[label] for label in data.labels[:12]])
    assert np.array_equal(found[:, None] == found, group[:, None] == group)
    assert "n" not in community


def test_graphml_loads_back_equal_with_awkward_names():
    labels = ["<b>&amp;", 'say "é"', "two\nlines", "=1+1"]
    graph = hc.cooccurrence_graph(hc.Dataset(Y=[[1, 1, 1, 0], [1, 1, 0, 0]], labels=labels), 0)
    back = nx.read_graphml(io.BytesIO(graphml(graph)))
    assert dict(back.nodes) == dict(graph.nodes)
    assert dict(back.edges) == dict(graph.edges)


def test_graphml_stays_valid_with_control_characters():
    graph = hc.cooccurrence_graph(hc.Dataset(Y=[[1, 1]], labels=["a\x01", "a\x02"]), 0)
    assert list(nx.read_graphml(io.BytesIO(graphml(graph))).edges) == [(r"a\x01", r"a\x02")]


@pytest.mark.parametrize(
    ("options", "cause"), [({"x": -1}, "x must"), ({"x": 0.5}, "x must"), ({"level": 2}, "1 to 1")]
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.cooccurrence_graph(hc.Dataset(Y=[[1, 1]], labels=["a", "b"]), **options)


def test_a_row_with_too_many_pairs_is_refused():
    with pytest.raises(hc.InputError, match="4,999,950,000 pairs"):
        pruning_coverage(hc.Dataset(Y=np.ones((1, 100_000)), labels=list(map(str, range(100_000)))))

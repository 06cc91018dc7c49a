import networkx as nx
import numpy as np
import pytest

import hmlc_core as hc
from tests.support.reference_cssag import is_consistent, random_hierarchy


def test_order_depth_and_closure_agree_with_networkx():
    for seed in range(40):
        rng = np.random.default_rng(seed)
        h = random_hierarchy(rng, 15, 3)
        graph = nx.relabel_nodes(h.to_networkx(), h.column)
        assert h.order.tolist() == list(nx.lexicographical_topological_sort(graph))
        for level, columns in enumerate(nx.topological_generations(graph), start=1):
            assert set(h.depth[columns]) == {level}
        Y = rng.random((6, 15)) < 0.2
        for row, closed, loosely in zip(Y, h.close(Y).toarray(), h.close(Y, "or").toarray(), strict=True):
            given = set(np.flatnonzero(row))
            assert set(np.flatnonzero(closed)) == given.union(*(nx.ancestors(graph, label) for label in given))
            assert is_consistent(loosely, h, "or")
            assert (loosely == row).all() == is_consistent(row, h, "or")
            for rule in ("and", "or"):
                assert (h.orphans([row], rule).nnz == 0) == is_consistent(row, h, rule)
            leaves = {label for label in np.flatnonzero(closed) if not closed[list(graph[label])].any()}
            assert set(h.most_specific([closed]).indices) == leaves


@pytest.mark.parametrize(
    ("edges", "labels", "cause"),
    [
        ([("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")], None, "cycle: a → b → c → a"),
        ([("a", "a")], None, "cycle: a → a"),
        ([("a", "b")], ["a"], "'b', which is not among"),
        ([("a", "b")], ["a", "b", "a"], "'a' is listed more than once"),
        (["ab"], None, "pair"),
    ],
)
def test_a_bad_hierarchy_is_refused_with_its_cause(edges, labels, cause):
    with pytest.raises(hc.InputError, match=cause):
        hc.Hierarchy.from_edges(edges, labels)


def test_a_data_set_closes_its_rows_and_remembers_what_came():
    h = hc.Hierarchy.from_edges([("a", "b")])
    data = hc.Dataset(Y=[[0, 1], [0, 0]], labels=h.labels, hierarchy=h)
    assert (data.Y.toarray().tolist(), data.given.nnz) == ([[True, True], [False, False]], 1)
    assert data.fingerprint != hc.Dataset(Y=[[1, 1], [0, 0]], labels=h.labels, hierarchy=h).fingerprint
    with pytest.raises(hc.InputError, match="3 rows of features"):
        hc.Dataset(Y=data.Y, labels=h.labels, X=np.zeros((3, 1)))

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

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


def test_the_split_is_seeded_and_shares_labels_out_better_than_chance():
    rng = np.random.default_rng(0)
    Y = sparse.csr_matrix(rng.random((900, 60)) < np.geomspace(0.004, 0.2, 60))

    def error(is_test):
        return np.abs(Y[is_test].sum(axis=0) / Y.sum(axis=0) - 1 / 3).mean()

    is_test = hc.stratified_split(Y) == "test"
    assert is_test.sum() == pytest.approx(300, abs=1)
    assert error(is_test) < 0.5 * np.mean([error(rng.permutation(is_test)) for _ in range(10)])
    assert (is_test == (hc.stratified_split(Y) == "test")).all()
    assert (is_test != (hc.stratified_split(Y, seed=1) == "test")).any()


def test_rows_with_unique_labels_do_not_all_go_to_training():
    rng = np.random.default_rng(0)
    rich = np.arange(600) < 300
    Y = np.hstack([rng.random((600, 200)) < np.where(rich, 0.3, 0.02)[:, None], np.eye(600, 300)])
    is_test = hc.stratified_split(Y) == "test"
    assert Y[is_test].sum(axis=1).mean() == pytest.approx(Y[~is_test].sum(axis=1).mean(), rel=0.15)


@pytest.mark.parametrize("n_rows", range(2, 8))
def test_a_tiny_set_gets_both_parts(n_rows):
    for Y in (np.ones((n_rows, 1)), np.eye(n_rows), np.zeros((n_rows, 2))):
        assert set(hc.stratified_split(Y)) == {"train", "test"}

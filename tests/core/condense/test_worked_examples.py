import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.condense.exact import relaxed_total


def example(edges, **scores):
    return np.array(list(scores.values())), hc.Hierarchy.from_edges(map(tuple, edges), labels=list(scores))


TREE = example([("a", "a1"), ("a", "a2"), ("b", "b1")], a=0.2, b=0.5, c=0.4, a1=0.9, a2=0.7, b1=0.3)
DIAMOND = example(["AD", "BD"], A=0.4, B=0.2, C=0.6, D=0.9)
AND_TRAP = example(["BC", "AD", "CD"], A=14, B=2, C=15, D=19, E=13)
OR_TRAP = example(["AB", "BD", "CD", "BE", "DE"], A=9, B=6, C=4, D=19, E=14)


def story(steps):
    return [f"{step.kind} {step.results if step.kind == 'condense' else step.picked}" for step in steps]


def test_tree():
    assert story(hc.trace(*TREE)) == [
        "condense [{a, a1} = 0.55]",
        "condense [{a, a1, a2} = 0.6]",
        "select {a, a1, a2} = 0.6",
        "select {b} = 0.5",
        "select {c} = 0.4",
        "select {b1} = 0.3",
    ]
    assert [hc.select(*TREE, L=L) @ TREE[0] for L in range(1, 7)] == pytest.approx([0.6, 1.2, 1.8, 2.3, 2.7, 3.0])
    assert hc.select(*TREE, L=2) == pytest.approx([2 / 3, 0, 0, 2 / 3, 2 / 3, 0])
    assert hc.consistent_scores(*TREE).tolist() == [0.6, 0.5, 0.4, 0.6, 0.6, 0.3]


def test_diamond_under_and():
    assert story(hc.trace(*DIAMOND)) == [
        "condense [{B, D} = 0.55]",
        "select {C} = 0.6",
        "condense [{A, B, D} = 0.5]",
        "select {A, B, D} = 0.5",
    ]


def test_diamond_under_or():
    steps = hc.trace(*DIAMOND, rule="or")
    assert story(steps) == [
        "condense [{A, D} = 0.65, {B, D} = 0.55]",
        "select {A, D} = 0.65",
        "select {C} = 0.6",
        "select {B} = 0.2",
    ]
    assert [s.labels for s in steps[1].dissolved] == [("B", "D")]
    assert [s.labels for s in steps[1].results] == [("B",)]


def test_greedy_is_not_optimal_under_and():
    scores, h = AND_TRAP
    assert story(hc.trace(scores, h)) == [
        "condense [{A, D} = 16.5]",
        "condense [{A, C, D} = 16]",
        "condense [{A, B, C, D} = 12.5]",
        "select {E} = 13",
        "select {A, B, C, D} = 12.5",
    ]
    budgets = range(1, 6)
    assert [hc.select(scores, h, L) @ scores for L in budgets] == pytest.approx([13, 25.5, 38, 50.5, 63])
    assert [relaxed_total(scores, h, L) for L in budgets] == pytest.approx([14, 27, 39, 51, 63])
    assert [hc.optimum(scores, h, L) @ scores for L in budgets] == [14, 27, 31, 50, 63]


def test_greedy_is_not_optimal_under_or():
    assert hc.select(*OR_TRAP, L=4, rule="or").tolist() == [1, 0, 1, 1, 1]
    assert hc.optimum(*OR_TRAP, L=4, rule="or").tolist() == [1, 1, 0, 1, 1]


def test_t_keeps_only_what_is_above_it_and_the_first_stop_wins():
    assert hc.select(*TREE, t=0.5).tolist() == [1, 0, 0, 1, 1, 0]
    assert hc.select(*TREE, t=0.6).sum() == 0
    assert hc.select(*TREE, L=5, t=0.45).sum() == 4
    assert hc.select(*TREE, L=3, t=0.1).sum() == 3
    assert len(hc.trace(*TREE, t=0.5)) == len(hc.trace(*TREE, L=2)) == 3

from fractions import Fraction

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.condense.exact import solve
from tests.support.reference_cssag import best_by_enumeration, is_consistent, random_case, random_hierarchy


@pytest.mark.parametrize("rule", ["and", "or"])
def test_optimum_equals_enumeration(rule):
    for seed in range(150):
        h, _, scores = random_case(seed, largest=9)
        L = 1 + seed % len(h)
        chosen = hc.optimum(scores, h, L, rule)
        assert chosen.sum() == L
        assert is_consistent(chosen, h, rule)
        assert chosen @ scores == pytest.approx(best_by_enumeration(scores, h, L, rule))


def test_a_solve_that_runs_out_of_time_is_not_called_optimal():
    rng = np.random.default_rng(0)
    h = random_hierarchy(rng, 1500, 3)
    scores = rng.random(1500) * h.depth
    solution = solve(scores, h, 60, time_limit=1e-6)
    assert not solution.proven
    assert solution.chosen.sum() == 60
    assert is_consistent(solution.chosen, h, "and")
    with pytest.raises(TimeoutError, match="time limit"):
        hc.optimum(scores, h, 60, time_limit=1e-6)


@pytest.mark.parametrize("rule", ["and", "or"])
def test_optimum_is_exact_among_many_ties_and_over_many_orders_of_magnitude(rule):
    for seed in range(150):
        rng = np.random.default_rng(seed)
        h, L = random_hierarchy(rng, 9, 2), 1 + seed % 5
        tied = rng.normal(size=9) * (rng.random(9) < 0.4)
        spread = rng.uniform(1, 2, 9) * 10.0 ** rng.choice([0, -15, -30, -200], 9)
        for scores in (tied, spread):
            chosen, exact = hc.optimum(scores, h, L, rule) > 0, np.array([*map(Fraction, scores)])
            assert is_consistent(chosen, h, rule)
            assert (chosen.sum(), exact[chosen].sum()) == (L, best_by_enumeration(exact, h, L, rule))


@pytest.mark.parametrize("rule", ["and", "or"])
def test_zeros_that_lead_to_no_scored_label_do_not_slow_the_search(rule):
    rng = np.random.default_rng(0)
    children = np.r_[1:30_000, 100:30_000:3]
    h = hc.Hierarchy(map(str, range(30_000)), np.c_[(rng.random(len(children)) * children / 4).astype(int), children])
    scores = np.zeros(30_000)
    scores[rng.choice(30_000, 100, replace=False)] = rng.random(100)
    chosen = hc.optimum(scores, h, 20, rule, time_limit=20)
    useful = np.isin(np.arange(30_000), h.with_ancestors(np.flatnonzero(scores)))
    distinct = scores[useful] + np.linspace(0, 1e-6, useful.sum())
    assert chosen.sum() == 20
    assert chosen @ scores == pytest.approx(hc.optimum(distinct, h.subset(useful), 20, rule) @ distinct, abs=1e-4)

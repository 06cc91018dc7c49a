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

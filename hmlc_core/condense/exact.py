"""The best consistent set, by integer programming with HiGHS."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from hmlc_core.condense.run import score_array
from hmlc_core.condense.selection import select
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Solution", "optimum", "relaxed_total", "solve"]


@dataclass(frozen=True)
class Solution:
    """A consistent set and its summed score. It is only known to be the best one if ``proven``."""

    chosen: NDArray[np.bool_]
    total: float
    proven: bool


def optimum(
    scores: Any, hierarchy: Hierarchy, L: int, rule: str = "and", *, time_limit: float = 60
) -> NDArray[np.float64]:
    """The consistent 0/1 set of exactly L labels with the largest summed score, for one row or a matrix.

    Raises ``TimeoutError`` if a row is not settled in ``time_limit`` seconds; ``solve`` returns the best set found.

    >>> h = Hierarchy.from_edges([("parent", "child")], labels=["parent", "child", "other"])
    >>> optimum([0.2, 0.9, 0.5], h, L=1).tolist()
    [0.0, 0.0, 1.0]
    """
    array = score_array(scores, hierarchy)
    chosen = np.zeros(array.shape)
    for row, out in zip(np.atleast_2d(array), np.atleast_2d(chosen), strict=True):
        solution = solve(row, hierarchy, L, rule, time_limit=time_limit)
        if not solution.proven:
            raise TimeoutError(f"The solver reached its time limit of {time_limit:g} s before it proved a set optimal.")
        out[:] = solution.chosen
    return chosen


def solve(row: Any, hierarchy: Hierarchy, L: int, rule: str = "and", *, time_limit: float = 60) -> Solution:
    """Search one row for its best consistent set of L labels, starting from the greedy one."""
    scores = score_array(row, hierarchy)
    psi = select(scores, hierarchy, L, rule=rule)
    L = min(int(L), len(scores))
    # In topological order, any start of the last supernode is consistent too.
    chosen = np.zeros(len(scores), dtype=bool)
    chosen[np.lexsort((hierarchy.rank, -psi))[:L]] = True
    best = np.sort(scores)[::-1][:L]
    slack = best.sum() - np.sort(scores[chosen])[::-1].sum()
    if slack <= 0:
        return Solution(chosen, float(scores[chosen].sum()), proven=True)

    # A label further than the slack below the L-th score cannot be part of a better set.
    hopeful = np.flatnonzero((scores >= best[-1] - slack * (1 + 1e-9)) | chosen)
    gain = scores[hopeful] - best[-1]
    result = milp(
        -gain * (1e5 / np.abs(gain).max()),  # far above the solver's absolute tolerances
        constraints=_constraints(hierarchy, hopeful, L, rule),
        integrality=np.ones(len(hopeful)),
        bounds=Bounds(0, 1),
        options={"time_limit": time_limit, "mip_rel_gap": 0},
    )
    if result.x is not None and gain[result.x > 0.5].sum() > gain[chosen[hopeful]].sum() + 1e-10 * np.abs(gain).max():
        chosen[:] = False
        chosen[hopeful[result.x > 0.5]] = True
    return Solution(chosen, float(scores[chosen].sum()), proven=result.status == 0)


def relaxed_total(row: Any, hierarchy: Hierarchy, L: int, rule: str = "and") -> float:
    """The largest Σ ψ·score when ψ may be fractional: the linear program of Bi and Kwok's theorems."""
    scores = score_array(row, hierarchy)
    constraints = _constraints(hierarchy, np.arange(len(scores)), min(L, len(scores)), rule)
    return -float(milp(-scores, constraints=constraints, bounds=Bounds(0, 1)).fun)


def _constraints(hierarchy: Hierarchy, columns: NDArray[np.intp], L: int, rule: str) -> list[LinearConstraint]:
    """L labels in all; and a label at most each of its parents ("and"), or their sum ("or")."""
    parent, child = hierarchy.edges.T
    children, line = (child, np.arange(len(child))) if rule == "and" else np.unique(child, return_inverse=True)
    shape = (len(children), len(hierarchy))
    below = sparse.csr_array((np.ones(len(children)), (np.arange(len(children)), children)), shape=shape)
    above = sparse.csr_array((np.ones(len(parent)), (line, parent)), shape=shape)
    excess = (below - above)[np.isin(children, columns)][:, columns]
    return [LinearConstraint(excess, ub=0), LinearConstraint(np.ones((1, len(columns))), L, L)]

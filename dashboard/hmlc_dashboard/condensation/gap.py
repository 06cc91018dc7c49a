"""The greedy result beside the true optimum."""

from dataclasses import dataclass

import numpy as np

from hmlc_core.wording import counted
from hmlc_dashboard.condensation.scored_row import ScoredRow, number

TIME_LIMIT = 10


@dataclass(frozen=True)
class Gap:
    """The rounded-up greedy set at L and t, and the best consistent set of the same size that the solver found."""

    L: int | None
    t: float | None
    greedy: frozenset[int]
    best: frozenset[int]
    proven: bool

    def describe(self, scored: ScoredRow) -> str:
        """The comparison, as HTML."""
        greedy, best = (float(scored.scores[sorted(columns)].sum()) for columns in (self.greedy, self.best))
        size = counted(len(self.greedy), "label")
        limit = f"<b>The solver reached its {TIME_LIMIT} s limit</b>, so a better set may exist."
        if self.best == self.greedy:
            if self.proven:
                return f"<b>Greedy is optimal here:</b> no consistent set of {size} sums to more than {number(greedy)}."
            return f"{limit} It found no set of {size} that sums to more than {number(greedy)}."
        subject = "<b>The optimum</b>" if self.proven else f"{limit} <b>Its best set</b>"
        return (
            f"{subject} of {size} sums to {number(best)}, "
            f"greedy to {number(greedy)}: <b>a gap of {number(best - greedy)}</b>. "
            f"It takes {scored.listed(sorted(self.best - self.greedy), 4)} "
            f"in place of {scored.listed(sorted(self.greedy - self.best), 4)}."
        )


def measure_gap(scored: ScoredRow, L: int | None, t: float | None = None) -> Gap:
    """Solve for the optimum at the size that the greedy run ends with."""
    from hmlc_core.condense.exact import solve

    greedy = np.flatnonzero(scored.selection(L, t)).tolist()
    solution = solve(scored.scores, scored.hierarchy, len(greedy), scored.rule, time_limit=TIME_LIMIT)
    return Gap(L, t, frozenset(greedy), frozenset(np.flatnonzero(solution.chosen).tolist()), solution.proven)

"""The kernel's log, read back as steps."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from hmlc_core.condense.kernels.record import CONDENSE, DISSOLVE, FREE, MERGE, SELECT
from hmlc_core.condense.run import Run, score_array
from hmlc_core.display import summary_html
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.wording import counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Supernode:
    """A set of labels that are selected together. ``value`` is its SNV, their mean score."""

    hierarchy: Hierarchy
    first: int  # the column that comes first in topological order; under OR, the top
    value: float
    # Members are gathered on demand, so that a long run of merges stays linear in memory.
    parts: tuple[Supernode, ...] = ()

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """The members' columns, in ascending order."""
        found = set()
        seen = set()
        pending = [self]
        while pending:
            part = pending.pop()
            found.update(vars(part).get("columns", (part.first,)))
            if "columns" not in vars(part) and id(part) not in seen:
                seen.add(id(part))
                pending.extend(part.parts)
        return tuple(sorted(found))

    @property
    def labels(self) -> tuple[str, ...]:
        """The members' identifiers, in column order."""
        return tuple(self.hierarchy.labels[column] for column in self.columns)

    def __len__(self) -> int:
        return len(self.columns) if self.parts else 1

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Supernode) and (self.value, self.labels) == (other.value, other.labels)

    def __hash__(self) -> int:
        return hash((self.first, self.value))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(str, self.labels))}}} = {self.value:.4g}"


@dataclass
class Step:
    """One iteration of CSSAG.

    Attributes
    ----------
    kind : "condense" or "select"
    picked : the waiting supernode with the largest SNV
    partners : the parents it merged with: one under AND, maybe several under OR, none in a selection
    results : the new supernodes: one for each partner, or the labels that a dissolution set free
    dissolved : the supernodes that shared a label with the selected one (OR only)
    assigned : Γ, the number of labels selected so far, this step included
    """

    kind: str
    picked: Supernode
    assigned: int
    partners: list[Supernode] = field(default_factory=list)
    results: list[Supernode] = field(default_factory=list)
    dissolved: list[Supernode] = field(default_factory=list)


class Trace(list[Step]):
    """The steps of one run. In a notebook it shows as a table."""

    def _repr_html_(self) -> str:
        return summary_html(f"CSSAG in {counted(len(self), 'step')}", trace_table(self).set_index("step"))


def trace(
    row: Any,
    hierarchy: Hierarchy,
    L: int | None = None,
    t: float | None = None,
    rule: str = "and",
    *,
    most_steps: int | None = None,
) -> Trace:
    """Run CSSAG on one row, as ``select`` does, and return its iterations; to the end if neither L nor t is given.

    Returns
    -------
    a list of ``Step``, at most ``most_steps`` long

    Examples
    --------
    >>> h = Hierarchy.from_edges([("A", "D"), ("B", "D")], labels=["A", "B", "C", "D"])
    >>> [(step.kind, step.picked) for step in trace([0.4, 0.2, 0.6, 0.9], h)]
    [('condense', {D} = 0.9), ('select', {C} = 0.6), ('condense', {B, D} = 0.55), ('select', {A, B, D} = 0.5)]
    """
    scores = score_array(row, hierarchy)
    log = Run(row, hierarchy, L, t, rule).log()
    steps = Trace()
    merged: dict[int, Supernode] = {}
    assigned = 0

    def take(first: int) -> Supernode:
        return merged.pop(first) if first in merged else Supernode(hierarchy, first, float(scores[first]))

    for (event, first, result), value in zip(log[:, :3].astype(int).tolist(), log[:, 3].tolist(), strict=True):
        if event in (SELECT, CONDENSE):
            if len(steps) == most_steps:
                break
            picked = take(first)
            assigned += len(picked) if event == SELECT else 0
            steps.append(Step("select" if event == SELECT else "condense", picked, assigned))
        elif event == MERGE:
            partner = take(first)
            merged[result] = Supernode(hierarchy, result, value, (steps[-1].picked, partner))
            steps[-1].partners.append(partner)
            steps[-1].results.append(merged[result])
        elif event == DISSOLVE:
            steps[-1].dissolved.append(take(first))
        elif event == FREE:
            steps[-1].results.append(take(first))
    for step in steps:
        for involved in (step.partners, step.results, step.dissolved):
            involved.sort(key=lambda supernode: hierarchy.rank[supernode.first])
    return steps


def count_steps(row: Any, hierarchy: Hierarchy, L: int | None = None, t: float | None = None, rule: str = "and") -> int:
    """The length of the trace, without building it."""
    return int(np.count_nonzero(Run(row, hierarchy, L, t, rule).log()[:, 0] <= CONDENSE))


def trace_table(steps: Sequence[Step], names: Sequence[str] | None = None) -> pd.DataFrame:
    """One line for each step, for a worksheet. ``names`` replaces the labels' identifiers.

    Examples
    --------
    >>> trace_table(trace([0.2, 0.9], Hierarchy.from_edges([("A", "B")])))["action"].tolist()
    ['condense', 'select']
    """
    import pandas as pd

    def spell(supernodes: Iterable[Supernode]) -> str:
        members = ((names[c] for c in s.columns) if names else map(str, s.labels) for s in supernodes)
        return " ".join("{" + ", ".join(group) + "}" for group in members)

    lines = [
        (
            number,
            spell([step.picked]),
            step.picked.value,
            step.kind,
            spell(step.partners),
            spell(step.results),
            " ".join(f"{result.value:.6g}" for result in step.results),
            spell(step.dissolved),
            step.assigned,
        )
        for number, step in enumerate(steps, start=1)
    ]
    headings = ["step", "picked", "SNV", "action", "partners", "new supernodes", "new SNVs", "dissolved", "Γ"]
    return pd.DataFrame(lines, columns=headings)

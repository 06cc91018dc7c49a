"""One plain sentence for each step: what happened, and why."""

from hmlc_core.condense.steps import Supernode
from hmlc_core.wording import counted
from hmlc_dashboard.condensation.replay import Moment
from hmlc_dashboard.condensation.scored_row import ScoredRow, number

__all__ = ["OPENING", "is_tie", "narrate", "reason", "valued"]

OPENING = (
    "Each step picks the best score. A label that still lacks a parent <b>condenses</b> with it into a "
    "<b>supernode</b>, whose value (SNV) is their mean score."
)


def valued(scored: ScoredRow, supernode: Supernode) -> str:
    """A supernode's name and SNV."""
    return f"<b>{scored.spell(supernode)}</b> ({number(supernode.value)})"


def is_tie(one: Supernode, other: Supernode) -> bool:
    """Whether two SNVs differ by rounding at most."""
    return abs(one.value - other.value) <= 1e-10 * abs(one.value)


def narrate(scored: ScoredRow, moment: Moment) -> str:
    """The sentence for a step, as HTML."""
    step = moment.step
    tied = len(moment.queue) > 1 and is_tie(step.picked, moment.queue[1])
    opening = f"{valued(scored, step.picked)} {'comes first in a tie for' if tied else 'has'} the best SNV"
    if step.kind == "select":
        return f"{opening}, and {reason(scored, moment)}, so it is <b>selected</b>.{_dissolution(scored, moment)}"
    if len(step.results) == 1:
        merge = f"so they <b>condense</b> into one supernode with mean {number(step.results[0].value)}"
    else:
        means = ", ".join(number(result.value) for result in step.results[:4])
        if len(step.results) > 4:
            means += ", …"
        merge = f"so a replica of it <b>condenses</b> with each of {len(step.results)} supernodes, with means {means}"
    return f"{opening}, but {reason(scored, moment)}, {merge}."


def reason(scored: ScoredRow, moment: Moment, *, name_partner: bool = True) -> str:
    """The clause on the picked supernode's parents that decides the step."""
    step = moment.step
    waiting = moment.waiting_parents
    selected = moment.selected_parents
    if step.kind == "select":
        if not selected:
            return "it is at the top level"
        if len(selected) > 1 and not waiting:
            return f"{'both' if len(selected) == 2 else 'all'} its parents are selected"
        clause = f"its parent {scored.name(selected[0])} is selected"
        return f"{clause}, which is enough under OR" if waiting else clause
    if not name_partner:
        return "a parent is still waiting" if scored.rule == "and" else "no parent is selected"
    if len(waiting) == 1:
        return f"its parent {valued(scored, step.partners[0])} is still waiting"
    if scored.rule == "or":
        return "none of its parents is selected"
    return f"{len(waiting)} of its parents are waiting; the weakest is {valued(scored, step.partners[0])}"


def _dissolution(scored: ScoredRow, moment: Moment) -> str:
    dissolved = moment.step.dissolved
    freed = [result.first for result in moment.step.results]
    if not dissolved:
        return ""
    which = scored.spell(dissolved[0]) if len(dissolved) == 1 else counted(len(dissolved), "supernode")
    verb = "dissolves" if len(dissolved) == 1 else "dissolve"
    return f" {which} shared a label with it and <b>{verb}</b>" + (
        f", freeing {scored.listed(freed, 2)}." if freed else "."
    )

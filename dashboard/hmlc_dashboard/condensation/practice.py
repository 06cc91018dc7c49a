"""What practice mode asks before a step. Answers and explanations come from the trace."""

from collections.abc import Container, Iterable

from hmlc_core.condense.steps import Supernode
from hmlc_dashboard.condensation.narration import is_tie, reason, valued
from hmlc_dashboard.condensation.replay import Moment
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.player.scene import Choice, Question

__all__ = ["questions"]

_TIE_RULE = "and a tie goes to the label that comes first in the hierarchy"


def questions(scored: ScoredRow, moment: Moment, drawn: Container[int]) -> list[Question]:
    """Which supernode is picked, what happens to it, and with which parent. Nothing is asked about hidden labels."""
    step = moment.step
    if any(part.first not in drawn for part in (step.picked, *step.partners)):
        return []
    rivals = [waiting for waiting in moment.queue[1:] if waiting.first in drawn]
    asked = [
        ("Which supernode is picked next?", _picks(scored, step.picked, rivals[:3])),
        (f"What happens to {valued(scored, step.picked)}?", _actions(scored, moment)),
        ("With which parent?", _partners(scored, moment, rivals) if step.partners else []),
    ]
    return [Question({"step": moment.number - 1}, prompt, choices) for prompt, choices in asked if len(choices) > 1]


def _unranked(scored: ScoredRow, supernodes: Iterable[Supernode]) -> list[Supernode]:
    """In an order that does not give the answer away."""
    return sorted(supernodes, key=lambda supernode: scored.names[supernode.first].casefold())


def _picks(scored: ScoredRow, picked: Supernode, rivals: list[Supernode]) -> list[Choice]:
    def feedback(choice: Supernode) -> str:
        if choice is picked:
            return f"No waiting supernode beats its SNV of {number(picked.value)}."
        if is_tie(choice, picked):
            return f"It ties with {valued(scored, picked)}, {_TIE_RULE}."
        return (
            f"Its SNV is {number(choice.value)}; {valued(scored, picked)} is higher. Parents play no part in the pick."
        )

    return [Choice(scored.spell(s), s is picked, feedback(s)) for s in _unranked(scored, [picked, *rivals])]


def _actions(scored: ScoredRow, moment: Moment) -> list[Choice]:
    selected = moment.step.kind == "select"
    why = f"It {'is selected' if selected else 'cannot be selected yet'}: {reason(scored, moment, name_partner=False)}."
    return [Choice("It is selected", selected, why), Choice("It condenses with a parent", not selected, why)]


def _partners(scored: ScoredRow, moment: Moment, rivals: list[Supernode]) -> list[Choice]:
    step = moment.step
    partner = step.partners[0]
    several = len(step.partners) > 1
    parents = [partner, *(parent for parent in moment.waiting_parents if parent.first != partner.first)][:3]
    above = {parent.first for parent in moment.waiting_parents}
    strangers = [rival for rival in rivals if rival.first not in above][: 3 - len(parents)]
    each = "Under OR any parent will do, so a replica condenses with every one."

    def feedback(choice: Supernode) -> str:
        if choice.first not in above:
            return f"It holds no parent of {scored.spell(step.picked)}; {valued(scored, partner)} does."
        if several:
            return each
        if choice is partner:
            which = "only waiting parent" if len(above) == 1 else "waiting parent with the smallest SNV"
            return f"It is the {which}. Together they have the mean {number(step.results[0].value)}."
        if is_tie(choice, partner):
            return f"It ties with {valued(scored, partner)}, {_TIE_RULE}."
        return f"Its SNV is {number(choice.value)}, and the weakest parent goes first: {valued(scored, partner)}."

    offered = _unranked(scored, parents + strangers)
    choices = [Choice(scored.spell(s), s is partner and not several, feedback(s)) for s in offered]
    if len(above) > 1:
        why = each if several else f"That is the OR rule. Under AND only the weakest does: {valued(scored, partner)}."
        choices.append(Choice("With every waiting parent", several, why))
    return choices

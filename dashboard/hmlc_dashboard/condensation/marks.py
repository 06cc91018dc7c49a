"""Put a run, plain top-L or a fixed set on a drawing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from hmlc_core.condense.steps import Supernode
from hmlc_dashboard.condensation.hierarchy_drawing import HierarchyDrawing
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.drawing.layered import Layout
from hmlc_dashboard.player.scene import When

__all__ = ["blank_drawing", "fractional_budgets", "mark_run", "mark_set", "mark_top_L", "top_L_spans"]


def blank_drawing(name: str, scored: ScoredRow, layout: Layout, **scales: float) -> HierarchyDrawing:
    """The labels with their scores, and no marks yet."""
    return HierarchyDrawing(name, layout, scored.written_scores(layout.cards), **scales)


def mark_run(drawing: HierarchyDrawing, replay: Replay) -> None:
    """Every label's state, the supernodes and the verdicts, frame by frame."""
    _mark_states(drawing, replay)
    _mark_supernodes(drawing, replay)
    truth = replay.scored.truth
    for column in drawing.layout.cards if truth is not None else ():
        step = replay.selected_at.get(column, len(replay) + 1)
        drawing.verdict("hit" if column in (truth or ()) else "false alarm", column, {"step": (step, None)})
        if column in (truth or ()):
            drawing.verdict("miss", column, {"step": (None, step - 1)})


def fractional_budgets(replay: Replay, step: int) -> range:
    """The values of L at which a step's supernode does not fit whole."""
    return range(replay.assigned[step - 1] + 1, replay.assigned[step])


def top_L_spans(scored: ScoredRow, largest_L: int) -> Iterator[tuple[int, int, int]]:
    """For each of the best labels: its column, the first L that picks it, and the first L that supports it."""
    place = {column: L for L, column in enumerate(scored.ranking[:largest_L], start=1)}
    needed = max if scored.rule == "and" else min
    for column, L in place.items():
        parents = [place.get(parent, largest_L + 1) for parent in scored.hierarchy.parents(column).tolist()]
        yield column, L, max(L, needed(parents, default=0))


def mark_top_L(drawing: HierarchyDrawing, scored: ScoredRow, largest_L: int, *, as_states: bool = False) -> None:
    """What plain top-L picks at each L: small flags at the end of a run, or the cards' own state."""
    spans = list(top_L_spans(scored, largest_L))
    picked_at = {column: L for column, L, _ in spans}
    mark, sound, broken = (
        (drawing.state, "selected", "orphan") if as_states else (drawing.flag, "top-L", "top-L orphan")
    )
    moment: When = {} if as_states else {"ended": 1}
    for column, L, supported in spans:
        mark(sound, column, moment | {"L": (supported, None)})
        if supported > L:
            mark(broken, column, moment | {"L": (L, supported - 1)})
            for parent in scored.hierarchy.parents(column).tolist():
                if (mended := min(supported, picked_at.get(parent, supported))) > L:
                    drawing.edge("broken edge", (parent, column), moment | {"L": (L, mended - 1)})
    for column in drawing.layout.cards if as_states else ():
        drawing.state("waiting", column, {"L": (None, picked_at.get(column, largest_L + 1) - 1)})


def mark_set(drawing: HierarchyDrawing, chosen: Collection[int], when: When, fractional: Collection[int] = ()) -> None:
    """One finished selection."""
    for column in drawing.layout.cards:
        drawing.state(
            "fractional" if column in fractional else "selected" if column in chosen else "waiting", column, when
        )


def _mark_states(drawing: HierarchyDrawing, replay: Replay) -> None:
    frames: dict[tuple[str, int], set[int]] = defaultdict(set)
    for moment in replay.moments:
        step = moment.step
        picked = drawing.layout.cards.keys() & step.picked.columns
        partners = drawing.layout.cards.keys() & {c for partner in step.partners for c in partner.columns} - picked
        for column in picked:
            frames["picked" if step.kind == "condense" else "now", column].add(moment.number)
        for column in partners:
            frames["partner", column].add(moment.number)
        drawing.gaze(picked | partners, {"step": moment.number})
    if replay.moments:
        drawing.gaze([replay.moments[0].step.picked.first], {"step": 0})
    for (kind, column), steps in frames.items():
        (drawing.ring if kind == "now" else drawing.state)(kind, column, {"step": steps})
    for column in drawing.layout.cards:
        step_number = replay.selected_at.get(column, len(replay) + 1)
        busy = frames["picked", column] | frames["partner", column]
        for first, last in _spans(sorted(set(range(step_number)) - busy)):
            drawing.state("waiting", column, {"step": (first, last)})
        if column in replay.selected_at:
            drawing.state("selected", column, {"step": (step_number, None), "L": (replay.assigned[step_number], None)})
            if short := fractional_budgets(replay, step_number):
                drawing.state("fractional", column, {"step": step_number, "L": (short[0], short[-1])})


def _mark_supernodes(drawing: HierarchyDrawing, replay: Replay) -> None:
    frames: dict[tuple[str, int | tuple[int, int]], set[int]] = defaultdict(set)
    replicas: dict[int, set[int]] = defaultdict(set)
    for supernode, first, last in replay.lives:
        life = set(range(first, last + 1))
        for member in _members(drawing, supernode):
            if isinstance(member, int) and (twice := frames["supernode", member] & life):
                replicas[member] |= twice
            frames["supernode", member] |= life
        drawing.tag("supernode", supernode.first, f"SNV {number(supernode.value)}", {"step": (first, last)})
    for moment in replay.moments:
        step = moment.step
        for member in (member for supernode in step.dissolved for member in _members(drawing, supernode)):
            frames["dissolved", member].add(moment.number)
        if step.kind == "select" and step.picked.parts:
            since = {"step": (moment.number, None)}
            for member in _members(drawing, step.picked):
                drawing.band("selected supernode", member, since)
            label = f"SNV {number(step.picked.value)}"
            drawing.tag("selected supernode", step.picked.first, label, since | {"L": (step.assigned, None)})
            for L in fractional_budgets(replay, moment.number):
                share = (L - replay.assigned[moment.number - 1]) / len(step.picked)
                drawing.tag("selected supernode", step.picked.first, f"ψ {share:.2f}", since | {"L": L})
    for (kind, member), steps in frames.items():
        drawing.band(kind, member, {"step": steps})
    for column, steps in replicas.items():
        drawing.replica(column, {"step": steps})


def _members(drawing: HierarchyDrawing, supernode: Supernode) -> list[int | tuple[int, int]]:
    """A supernode's drawn labels, and the edges between them."""
    columns = drawing.layout.cards.keys() & supernode.columns
    return [*columns, *(edge for edge in drawing.layout.edges if edge[1] in columns and edge[0] in columns)]


def _spans(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Sorted numbers as inclusive ranges."""
    present = set(numbers)
    starts, ends = ([n for n in numbers if n + side not in present] for side in (-1, 1))
    return list(zip(starts, ends, strict=True))

"""Put a run, plain top-L or a fixed set on a board."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from dashboard.figures.board import Board
from dashboard.figures.layered import Layout
from dashboard.player.scene import When
from dashboard.story.case import Case, number
from dashboard.story.replay import Replay
from hmlc_core.condense.steps import Supernode

__all__ = ["blank_board", "fractional_budgets", "mark_run", "mark_set", "mark_top_L", "top_L_spans"]


def blank_board(name: str, case: Case, layout: Layout, **scales: float) -> Board:
    """The labels with their scores, and no marks yet."""
    return Board(name, layout, case.written_scores(layout.cards), **scales)


def mark_run(board: Board, replay: Replay) -> None:
    """Every label's state, the supernodes and the verdicts, frame by frame."""
    _mark_states(board, replay)
    _mark_supernodes(board, replay)
    truth = replay.case.truth
    for column in board.layout.cards if truth is not None else ():
        step = replay.selected_at.get(column, len(replay) + 1)
        board.verdict("hit" if column in (truth or ()) else "false alarm", column, {"step": (step, None)})
        if column in (truth or ()):
            board.verdict("miss", column, {"step": (None, step - 1)})


def fractional_budgets(replay: Replay, step: int) -> range:
    """The values of L at which a step's supernode does not fit whole."""
    return range(replay.assigned[step - 1] + 1, replay.assigned[step])


def top_L_spans(case: Case, largest_L: int) -> Iterator[tuple[int, int, int]]:
    """For each of the best labels: its column, the first L that picks it, and the first L that supports it."""
    place = {column: L for L, column in enumerate(case.ranking[:largest_L], start=1)}
    needed = max if case.rule == "and" else min
    for column, L in place.items():
        parents = [place.get(parent, largest_L + 1) for parent in case.hierarchy.parents(column).tolist()]
        yield column, L, max(L, needed(parents, default=0))


def mark_top_L(board: Board, case: Case, largest_L: int, *, as_states: bool = False) -> None:
    """What plain top-L picks at each L: small flags at the end of a run, or the cards' own state."""
    spans = list(top_L_spans(case, largest_L))
    picked_at = {column: L for column, L, _ in spans}
    mark, sound, broken = (board.state, "selected", "orphan") if as_states else (board.flag, "top-L", "top-L orphan")
    moment: When = {} if as_states else {"ended": 1}
    for column, L, supported in spans:
        mark(sound, column, moment | {"L": (supported, None)})
        if supported > L:
            mark(broken, column, moment | {"L": (L, supported - 1)})
            for parent in case.hierarchy.parents(column).tolist():
                if (mended := min(supported, picked_at.get(parent, supported))) > L:
                    board.edge("broken edge", (parent, column), moment | {"L": (L, mended - 1)})
    for column in board.layout.cards if as_states else ():
        board.state("waiting", column, {"L": (None, picked_at.get(column, largest_L + 1) - 1)})


def mark_set(board: Board, chosen: Collection[int], when: When, fractional: Collection[int] = ()) -> None:
    """One finished selection."""
    for column in board.layout.cards:
        board.state(
            "fractional" if column in fractional else "selected" if column in chosen else "waiting", column, when
        )


def _mark_states(board: Board, replay: Replay) -> None:
    frames: dict[tuple[str, int], set[int]] = defaultdict(set)
    for moment in replay.moments:
        step = moment.step
        picked = board.layout.cards.keys() & step.picked.columns
        partners = board.layout.cards.keys() & {c for partner in step.partners for c in partner.columns} - picked
        for column in picked:
            frames["picked" if step.kind == "condense" else "now", column].add(moment.number)
        for column in partners:
            frames["partner", column].add(moment.number)
        board.gaze(picked | partners, {"step": moment.number})
    if replay.moments:
        board.gaze([replay.moments[0].step.picked.first], {"step": 0})
    for (kind, column), steps in frames.items():
        (board.ring if kind == "now" else board.state)(kind, column, {"step": steps})
    for column in board.layout.cards:
        step_number = replay.selected_at.get(column, len(replay) + 1)
        busy = frames["picked", column] | frames["partner", column]
        for first, last in _spans(sorted(set(range(step_number)) - busy)):
            board.state("waiting", column, {"step": (first, last)})
        if column in replay.selected_at:
            board.state("selected", column, {"step": (step_number, None), "L": (replay.assigned[step_number], None)})
            if short := fractional_budgets(replay, step_number):
                board.state("fractional", column, {"step": step_number, "L": (short[0], short[-1])})


def _mark_supernodes(board: Board, replay: Replay) -> None:
    frames: dict[tuple[str, int | tuple[int, int]], set[int]] = defaultdict(set)
    replicas: dict[int, set[int]] = defaultdict(set)
    for supernode, first, last in replay.lives:
        life = set(range(first, last + 1))
        for member in _members(board, supernode):
            if isinstance(member, int) and (twice := frames["supernode", member] & life):
                replicas[member] |= twice
            frames["supernode", member] |= life
        board.tag("supernode", supernode.first, f"SNV {number(supernode.value)}", {"step": (first, last)})
    for moment in replay.moments:
        step = moment.step
        for member in (member for supernode in step.dissolved for member in _members(board, supernode)):
            frames["dissolved", member].add(moment.number)
        if step.kind == "select" and step.picked.parts:
            since = {"step": (moment.number, None)}
            for member in _members(board, step.picked):
                board.band("selected supernode", member, since)
            label = f"SNV {number(step.picked.value)}"
            board.tag("selected supernode", step.picked.first, label, since | {"L": (step.assigned, None)})
            for L in fractional_budgets(replay, moment.number):
                share = (L - replay.assigned[moment.number - 1]) / len(step.picked)
                board.tag("selected supernode", step.picked.first, f"ψ {share:.2f}", since | {"L": L})
    for (kind, member), steps in frames.items():
        board.band(kind, member, {"step": steps})
    for column, steps in replicas.items():
        board.replica(column, {"step": steps})


def _members(board: Board, supernode: Supernode) -> list[int | tuple[int, int]]:
    """A supernode's drawn labels, and the edges between them."""
    columns = board.layout.cards.keys() & supernode.columns
    return [*columns, *(edge for edge in board.layout.edges if edge[1] in columns and edge[0] in columns)]


def _spans(numbers: Sequence[int]) -> list[tuple[int, int]]:
    """Sorted numbers as inclusive ranges."""
    present = set(numbers)
    starts, ends = ([n for n in numbers if n + side not in present] for side in (-1, 1))
    return list(zip(starts, ends, strict=True))

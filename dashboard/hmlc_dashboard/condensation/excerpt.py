"""Which part of a large hierarchy to draw, and its layout."""

from collections.abc import Iterable, Sequence

from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.drawing.escaping import shorten
from hmlc_dashboard.drawing.layered import Caption, Layout, lay_out

__all__ = ["MOST_DRAWN", "ROOM", "arrange", "choose_labels", "grow"]

MOST_DRAWN = 150
_ALWAYS_TRUE = 4  # places for true labels, even if the run has used the budget up
ROOM = (860, 520)  # the figure's box on a laptop


def choose_labels(replay: Replay, last_step: int, budget: int, wanted: Sequence[int] = ()) -> list[int]:
    """What the visitor asked for and what the run touches; then, within the budget, true labels and later steps."""
    scored = replay.scored
    drawn = grow(scored, set(), [*wanted, *replay.touched(last_step)], MOST_DRAWN)
    drawn = grow(
        scored,
        drawn,
        sorted(scored.truth or (), key=lambda column: -scored.scores[column]),
        min(max(budget, len(drawn) + _ALWAYS_TRUE), MOST_DRAWN),
    )
    return sorted(grow(scored, drawn, [*replay.touched(len(replay)), *scored.ranking[:budget]], budget))


def grow(scored: ScoredRow, drawn: set[int], columns: Iterable[int], limit: int) -> set[int]:
    """Add each label with its ancestors, if the drawing stays within the limit."""
    for column in columns:
        added, climbing = set[int](), [column]
        while climbing and len(drawn) + len(added) <= limit:
            if (label := climbing.pop()) not in drawn and label not in added:
                added.add(label)
                climbing += scored.hierarchy.parents(label).tolist()
        # A first label with too many ancestors is drawn with the nearest of them.
        if len(drawn) + len(added) <= limit or not drawn:
            drawn = drawn | added
    return drawn


def arrange(scored: ScoredRow, columns: Sequence[int], room: tuple[float, float] = ROOM) -> Layout:
    """Lay some labels out, with the edges between them."""
    drawn, depth = set(columns), scored.hierarchy.depth
    # Every score gets the same room, so that new scores for the same labels move nothing.
    length = max(map(len, scored.written_scores(drawn).values()))
    length = 6 if length == 5 else length
    captions = (
        (c, Caption(scored.names[c], shorten(scored.code(c), 20), length, bool(depth[c] == 1))) for c in columns
    )
    edges = ((parent, c) for c in columns for parent in scored.hierarchy.parents(c).tolist() if parent in drawn)
    return lay_out(tuple(captions), tuple(edges), room)

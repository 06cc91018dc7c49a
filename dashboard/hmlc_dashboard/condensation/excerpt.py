"""Which part of a large hierarchy to draw."""

from collections.abc import Iterable, Sequence

from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scored_row import ScoredRow

MOST_DRAWN = 150


def choose_labels(replay: Replay, last_step: int, budget: int, wanted: Sequence[int] = ()) -> list[int]:
    """What the visitor asked for and what the run touches; then, within the budget, true labels and later steps."""
    scored = replay.scored
    drawn = grow(scored, set(), [*wanted, *replay.touched(last_step)], MOST_DRAWN)
    spare = [*scored.best_first(scored.truth or ()), *replay.touched(len(replay)), *scored.ranking[:budget]]
    return sorted(grow(scored, drawn, spare, budget))


def grow(scored: ScoredRow, drawn: set[int], columns: Iterable[int], limit: int) -> set[int]:
    """Add each label with its ancestors, if the drawing stays within the limit."""
    for column in columns:
        added = set[int]()
        climbing = [column]
        while climbing and len(drawn) + len(added) <= limit:
            if (label := climbing.pop()) not in drawn and label not in added:
                added.add(label)
                climbing += scored.parents(label)
        # A first label with too many ancestors is drawn with the nearest of them.
        if len(drawn) + len(added) <= limit or not drawn:
            drawn = drawn | added
    return drawn

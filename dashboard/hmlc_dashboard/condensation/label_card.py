"""The card that describes a clicked label."""

from hmlc_dashboard.condensation.hierarchy_drawing import HierarchyDrawing
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.drawing.escaping import html_text, shorten
from hmlc_dashboard.player.markup import slot
from hmlc_dashboard.player.scene import Scene, When

__all__ = ["label_card"]

_CLOSE = '<button class="hp-link" data-focus="-1" aria-label="Close">✕</button>'


def label_card(scene: Scene, replay: Replay, drawing: HierarchyDrawing, *, link_to_rows: bool) -> str:
    """Describe each drawn label while it is the focus, starting with whether the sliders let the run select it.

    With ``link_to_rows``, each card has a button that requests the label's column from the page.
    """
    scored = replay.scored
    for column, box in drawing.layout.boxes.items():
        focused = {"focus": column}
        drawing.state("focused", column, focused)
        drawing.gaze([box], focused)
        name = f"{html_text(shorten(scored.names[column], 200))} <small>{html_text(scored.code(column))}</small>"
        scene.say("details", focused, f"<h4><b>{name}</b>{_CLOSE}</h4>")
        for when, verdict in _verdicts(replay, column):
            scene.say("details", focused | when, f'<p class="hp-verdict hp-spoiler">{verdict}</p>')
        scene.say("details", focused, _facts(scored, column))
        if link_to_rows:
            scene.say("details", focused, f'<button class="hp-link" data-request="{column}">Show its rows</button>')
    missing = f'<span class="hp-fallback">That label is not drawn yet. {_CLOSE}</span>'
    scene.say("details", {"focus": (0, None)}, missing)
    return slot("details", "hp-card hp-note hp-details")


def _verdicts(replay: Replay, column: int) -> list[tuple[When, str]]:
    step = replay.selected_at.get(column)
    if step is None:
        held = replay.assigned[-1]
        return [
            ({"last": (None, len(replay) - 1)}, "<b>Not selected</b> at this L and t."),
            ({"last": len(replay), "L": (None, held)}, "<b>Not selected</b> at this L and t."),
            ({"last": len(replay), "L": (held + 1, None)}, "<b>Not selected</b> in the steps that the player holds."),
        ]
    smallest_L = replay.assigned[step - 1] + 1
    whole_L = replay.assigned[step]
    lowest = min(moment.step.picked.value for moment in replay.moments[:step])
    needs = f"It needs L of {smallest_L} or more, and t below {number(lowest)}."
    reached = {"last": (step, None)}
    return [
        ({"last": (None, step - 1)}, f"<b>Not selected</b> at this L and t. {needs}"),
        (reached | {"L": (whole_L, None)}, f"<b>Selected</b> at this L and t, in step {step}."),
        (reached | {"L": (None, whole_L - 1)}, f"<b>Selected in part</b> at this L and t, in step {step}."),
    ]


def _facts(scored: ScoredRow, column: int) -> str:
    parents = scored.hierarchy.parents(column).tolist()
    children = scored.hierarchy.children(column).tolist()
    facts = {
        "Score": scored.both_scores(column),
        "Parents": scored.listed(parents) or "none: it is at the top level",
        "Children": scored.listed(scored.best_first(children)) or "none",
    }
    if scored.truth is not None:
        facts["True for this row"] = "yes" if column in scored.truth else "no"
    if scored.counts is not None:
        facts["Training rows"] = f"{scored.counts[column]:,}"
    return "".join(f"<div><b>{what}:</b> {fact}</div>" for what, fact in facts.items())

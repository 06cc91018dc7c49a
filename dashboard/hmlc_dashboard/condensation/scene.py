"""Assemble a run's scene: the drawing, the sliders, the sentences and the cards."""

import math
from collections.abc import Sequence

from hmlc_core.wording import counted
from hmlc_dashboard.condensation import panels
from hmlc_dashboard.condensation.gap import Gap
from hmlc_dashboard.condensation.hierarchy_drawing import HierarchyDrawing
from hmlc_dashboard.condensation.marks import blank_drawing, mark_run, mark_top_L
from hmlc_dashboard.condensation.narration import OPENING, narrate
from hmlc_dashboard.condensation.practice import questions
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.symbols import legend_entries
from hmlc_dashboard.drawing.layered import Layout
from hmlc_dashboard.player import markup
from hmlc_dashboard.player.markup import box, slot
from hmlc_dashboard.player.scene import ALWAYS, Scene, Slider, When

__all__ = ["L_slider", "full_scene", "legend", "t_slider", "t_stops", "tell"]

T_OFF = -1e308


def L_slider(largest: int, default: int, replay: Replay | None = None) -> Slider:
    """L, which ends the run, if there is one."""
    stops = range(1, largest + 1)
    ends = None if replay is None else [replay.last_step_for_L(L) for L in stops]
    return Slider("L", "stop at this many labels", stops, default, last_steps=ends)


def t_stops(replay: Replay) -> list[float]:
    """About a hundred round numbers at most, across the scores that matter."""
    scores = replay.scored.scores
    low, high = min(0.0, *(moment.step.picked.value for moment in replay.moments)), max(0.0, float(scores.max()))
    if low > -0.5 and 0.1 < high < 2:
        low, high = 0, 1
    digits = -math.ceil(math.log10(max(high / 100 - low / 100, 1e-300)) - 1e-9) if high > low else 2
    grid = range(math.floor(low * 10.0**digits), math.ceil(high * 10.0**digits) + 1)
    return [round(tick / 10.0**digits, digits) for tick in grid]


def t_slider(replay: Replay, also: float | None = None) -> Slider:
    """t: off, the round numbers, and ``also``."""
    stops = sorted({*t_stops(replay), *([] if also is None else [also])})
    labels = ["off", *(f"{stop:.12g}" for stop in stops)]
    ends = [len(replay), *map(replay.last_step_for_t, stops)]
    return Slider("t", "stop when no SNV is above this", [T_OFF, *stops], T_OFF, labels, ends)


def tell(scene: Scene, replay: Replay, layout: Layout, name: str = "hierarchy", **scales: float) -> HierarchyDrawing:
    """Add a run's drawing to a scene, and its sentences to the slot of the same name."""
    drawing = blank_drawing(name, replay.scored, layout, **scales)
    mark_run(drawing, replay)
    scene.canvases.append(drawing.canvas)
    scene.steps = max(scene.steps, len(replay))
    for moment in replay.moments:
        scene.say(name, {"step": moment.number}, narrate(replay.scored, moment))
    return drawing


def legend(*drawings: HierarchyDrawing) -> str:
    """One legend for some drawings."""
    return markup.legend(legend_entries(set[str]().union(*(drawing.used for drawing in drawings))))


def full_scene(
    replay: Replay,
    layout: Layout,
    sliders: Sequence[Slider],
    *,
    reserved: int,
    gap: Gap | None = None,
    with_top_L: bool = True,
) -> Scene:
    """The whole player of the Hierarchy page. ``reserved`` is the height of the page above it."""
    scored, largest_L = replay.scored, len(sliders[0].stops)
    scene = Scene(sliders=list(sliders), name="cssag")
    drawing = tell(scene, replay, layout)
    scene.say("hierarchy", {"step": 0}, OPENING)
    scene.say("hierarchy", {"step": 0, "practice": 0}, " Press <b>→</b> or play.")
    scene.questions = [question for moment in replay.moments for question in questions(scored, moment, layout.cards)]
    cards = [panels.details(scene, replay, drawing), '<div class="hp-card hp-quiz" hidden></div>']
    cards += [panels.budget(scene, replay, layout.cards), *([_gap_card(scene, replay, drawing, gap)] if gap else [])]
    cards += [panels.pseudo_code(scene, replay), panels.queue(scene, replay)]
    if with_top_L:
        mark_top_L(drawing, scored, largest_L)
        cards.append(panels.top_L(scene, scored, largest_L))
    _say_hidden(scene, replay, layout)
    main = box(
        "hp-main",
        markup.canvas(drawing.canvas, "The hierarchy, parents before children", slot("hidden", "hp-corner")),
        legend(drawing),
        markup.transport(practice=True),
        slot("hierarchy", "hp-sentence", live=True),
    )
    dials = box("hp-dials", *map(markup.slider, sliders))
    scene.html = box("hp-stage", dials, main, box("hp-side", *cards), style=f"--reserved:{reserved}px")
    return scene


def _gap_card(scene: Scene, replay: Replay, drawing: HierarchyDrawing, gap: Gap) -> str:
    solved: When = {"L": gap.L, "t": T_OFF if gap.t is None else gap.t}
    scene.say("gap", ALWAYS, '<span class="hp-fallback">Solving for the optimum once the slider rests…</span>')
    scene.say("gap", solved, f"<span>{gap.describe(replay.scored)}</span>")
    for column in gap.best:
        drawing.flag("optimum", column, solved)
    return slot("gap", "hp-card hp-note")


def _say_hidden(scene: Scene, replay: Replay, layout: Layout) -> None:
    scored = replay.scored
    if hidden := len(scored.hierarchy) - len(layout.cards):
        true = len((scored.truth or frozenset()) - layout.cards.keys())
        scene.say(
            "hidden",
            ALWAYS,
            f"{counted(len(layout.cards), 'label')} drawn, {hidden:,} hidden" + f" ({true} true)" * bool(true),
        )

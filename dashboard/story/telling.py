"""Assemble a run's scene: the board, the sliders, the sentences and the cards."""

import math
from collections.abc import Sequence

from dashboard.figures.board import Board
from dashboard.figures.layered import Layout
from dashboard.figures.symbols import legend_entries
from dashboard.player import markup
from dashboard.player.markup import box, slot
from dashboard.player.scene import ALWAYS, Scene, Slider, When
from dashboard.story import panels
from dashboard.story.gap import Gap
from dashboard.story.marks import blank_board, mark_run, mark_top_L
from dashboard.story.narration import OPENING, narrate
from dashboard.story.practice import questions
from dashboard.story.replay import Replay
from hmlc_core.wording import counted

__all__ = ["L_slider", "full_scene", "legend", "t_slider", "t_stops", "tell"]

T_OFF = -1e308


def L_slider(largest: int, default: int, replay: Replay | None = None) -> Slider:
    """L, which ends the run, if there is one."""
    stops = range(1, largest + 1)
    ends = None if replay is None else [replay.last_step_for_L(L) for L in stops]
    return Slider("L", "stop at this many labels", stops, default, last_steps=ends)


def t_stops(replay: Replay) -> list[float]:
    """About a hundred round numbers at most, across the scores that matter."""
    scores = replay.case.scores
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


def tell(scene: Scene, replay: Replay, layout: Layout, name: str = "hierarchy", **scales: float) -> Board:
    """Add a run's board to a scene, and its sentences to the slot of the same name."""
    board = blank_board(name, replay.case, layout, **scales)
    mark_run(board, replay)
    scene.canvases.append(board.canvas)
    scene.steps = max(scene.steps, len(replay))
    for moment in replay.moments:
        scene.say(name, {"step": moment.number}, narrate(replay.case, moment))
    return board


def legend(*boards: Board) -> str:
    """One legend for some boards."""
    return markup.legend(legend_entries(set[str]().union(*(board.used for board in boards))))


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
    case, largest_L = replay.case, len(sliders[0].stops)
    scene = Scene(sliders=list(sliders), name="cssag")
    board = tell(scene, replay, layout)
    scene.say("hierarchy", {"step": 0}, OPENING)
    scene.say("hierarchy", {"step": 0, "practice": 0}, " Press <b>→</b> or play.")
    scene.questions = [question for moment in replay.moments for question in questions(case, moment, layout.cards)]
    cards = [panels.details(scene, replay, board), '<div class="hp-card hp-quiz" hidden></div>']
    cards += [panels.budget(scene, replay, layout.cards), *([_gap_card(scene, replay, board, gap)] if gap else [])]
    cards += [panels.pseudo_code(scene, replay), panels.queue(scene, replay)]
    if with_top_L:
        mark_top_L(board, case, largest_L)
        cards.append(panels.top_L(scene, case, largest_L))
    _say_hidden(scene, replay, layout)
    main = box(
        "hp-main",
        markup.canvas(board.canvas, "The hierarchy, parents before children", slot("hidden", "hp-corner")),
        legend(board),
        markup.transport(practice=True),
        slot("hierarchy", "hp-sentence", live=True),
    )
    dials = box("hp-dials", *map(markup.slider, sliders))
    scene.html = box("hp-stage", dials, main, box("hp-side", *cards), style=f"--reserved:{reserved}px")
    return scene


def _gap_card(scene: Scene, replay: Replay, board: Board, gap: Gap) -> str:
    solved: When = {"L": gap.L, "t": T_OFF if gap.t is None else gap.t}
    scene.say("gap", ALWAYS, '<span class="hp-fallback">Solving for the optimum once the slider rests…</span>')
    scene.say("gap", solved, f"<span>{gap.describe(replay.case)}</span>")
    for column in gap.best:
        board.flag("optimum", column, solved)
    return slot("gap", "hp-card hp-note")


def _say_hidden(scene: Scene, replay: Replay, layout: Layout) -> None:
    case = replay.case
    if hidden := len(case.hierarchy) - len(layout.cards):
        true = len((case.truth or frozenset()) - layout.cards.keys())
        scene.say(
            "hidden",
            ALWAYS,
            f"{counted(len(layout.cards), 'label')} drawn, {hidden:,} hidden" + f" ({true} true)" * bool(true),
        )

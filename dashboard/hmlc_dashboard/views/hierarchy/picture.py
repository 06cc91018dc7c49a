"""The page's scene, cached at each stage so that a control redoes only what it affects."""

from dataclasses import dataclass

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_dashboard.condensation.arrangement import arrange
from hmlc_dashboard.condensation.controls import L_slider, t_slider, t_stops
from hmlc_dashboard.condensation.excerpt import MOST_DRAWN, choose_labels, grow
from hmlc_dashboard.condensation.gap import Gap, measure_gap
from hmlc_dashboard.condensation.layers import Change
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scene import LARGEST_L, full_scene
from hmlc_dashboard.player.scene import Scene, Slider
from hmlc_dashboard.views.hierarchy.source import (
    OWN,
    Source,
    largest_L,
    opening_L,
    scored_row,
    text_columns,
)
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.parameters import MEANINGS

__all__ = ["Picture", "View", "picture_of"]

# pixels
_PAGE_ABOVE = 118
_ROW_TEXT = 53
_LARGEST_X = 50


@dataclass(frozen=True)
class View:
    """How a run is shown. L and t may be off. ``around`` is a column to draw with its neighbours."""

    L: int | None
    t: float | None
    budget: int
    around: int | None
    focus: int
    optimum: bool


@dataclass(frozen=True)
class Picture:
    """A scene, and the columns that it draws."""

    scene: Scene
    drawn: tuple[int, ...]


def picture_of(data: Dataset, source: Source, view: View, change: Change | None) -> Picture:
    """The scene stays the same, and nothing in it moves, while L and t need no label that is hidden."""
    scored = scored_row(data, source)
    slider_end = min(len(scored.hierarchy), max(largest_L(data), view.L or 0))
    reach = slider_end
    if view.L is None:
        beyond_the_end = MOST_DRAWN if view.t is None else int(np.count_nonzero(scored.selection(None, view.t))) + 1
        reach = max(slider_end, min(beyond_the_end, LARGEST_L))
    replay = _replay(data, source, reach)
    gap = _gap(data, source, view.L, view.t) if view.optimum else None
    wanted = [*sorted(change.went if change else ()), *sorted(gap.best - gap.greedy if gap else ())]
    if view.around is not None:
        wanted += [view.around, *scored.best_first(scored.hierarchy.children(view.around).tolist())[:6]]
    drawn = _drawn(replay, view, opening_L(data), wanted)
    odd_t = None if view.t in t_stops(replay) else view.t
    return Picture(_scene(data, source, slider_end, reach, drawn, odd_t, gap, change, view.around), drawn)


def _drawn(replay: Replay, view: View, horizon: int, wanted: list[int]) -> tuple[int, ...]:
    """The labels of the run up to ``horizon``, which grows in leaps until it covers L and t."""
    scored = replay.scored
    last_step = len(replay) if view.L is None else replay.last_step_for_L(view.L)
    if view.t is not None:
        last_step = min(last_step, replay.last_step_for_t(view.t))
    needed = grow(scored, set(), replay.touched(last_step), MOST_DRAWN)
    while True:
        covered = replay.last_step_for_L(horizon)
        drawn = set(choose_labels(replay, covered, view.budget, wanted))
        if needed <= drawn or covered >= last_step:
            break
        horizon += 1 + horizon // 3
    if 0 <= view.focus < len(scored.hierarchy):
        drawn = grow(scored, drawn, [view.focus], 2 * MOST_DRAWN)
    return tuple(sorted(drawn))


@shared()
def _replay(data: Dataset, source: Source, reach: int) -> Replay:
    return Replay(scored_row(data, source), reach)


@shared("Solving for the optimum…")
def _gap(data: Dataset, source: Source, L: int | None, t: float | None) -> Gap:
    return measure_gap(scored_row(data, source), L, t)


@shared()
def _scene(
    data: Dataset,
    source: Source,
    slider_end: int,
    reach: int,
    drawn: tuple[int, ...],
    odd_t: float | None,
    gap: Gap | None,
    change: Change | None,
    around: int | None,
) -> Scene:
    replay = _replay(data, source, reach)
    sliders = [
        L_slider(slider_end, min(opening_L(data), slider_end), replay, with_off=True),
        t_slider(replay, odd_t),
        *_model_sliders(data, source),
    ]
    arrangement = arrange(replay.scored, drawn)
    reserved = _PAGE_ABOVE + _ROW_TEXT if text_columns(data) else _PAGE_ABOVE
    scene = full_scene(
        replay,
        arrangement,
        sliders,
        reserved=reserved,
        gap=gap,
        change=change,
        max_scale=1.25,
        link_to_rows=data.has_truth,
    )
    scene.opening_focus = -1 if around is None else around
    return scene


def _model_sliders(data: Dataset, source: Source) -> list[Slider]:
    """m and x change the scores, so the server answers them."""
    sliders = []
    if most := source.most_components(data):
        sliders.append(Slider("m", MEANINGS["m"], range(1, most + 1), min(source.m, most), live=False))
    if source.model != OWN:
        stops = sorted({*range(min(_LARGEST_X, len(data) // 4) + 1), 1, source.x})
        sliders.append(Slider("x", MEANINGS["x"], stops, source.x, list(map(str, stops)), live=False))
    return sliders

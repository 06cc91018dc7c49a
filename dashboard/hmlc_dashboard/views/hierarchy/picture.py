"""The page's scene, cached at each stage so that a control redoes only what it affects."""

from dataclasses import dataclass

from hmlc_core.dataset import Dataset
from hmlc_dashboard.condensation.excerpt import MOST_DRAWN, arrange, choose_labels, grow
from hmlc_dashboard.condensation.gap import Gap, measure_gap
from hmlc_dashboard.condensation.replay import Replay
from hmlc_dashboard.condensation.scene import L_slider, full_scene, t_slider, t_stops
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.views.hierarchy.source import Source, largest_L, opening_L, scored_row
from hmlc_dashboard.visitor.caching import shared

__all__ = ["View", "scene_of"]

_PAGE_ABOVE = 194  # pixels


@dataclass(frozen=True)
class View:
    """How a run is shown. ``around`` is a column to draw with its neighbours, and ``focus`` a clicked one."""

    L: int
    t: float | None
    budget: int
    around: int | None
    focus: int
    optimum: bool


def scene_of(data: Dataset, source: Source, view: View) -> Scene:
    """The player's scene. It stays the same, and so does the picture, while L and t need no label that is hidden."""
    largest = min(len(scored_row(data, source).hierarchy), max(largest_L(data), view.L))
    replay = _replay(data, source, largest)
    scored, wanted = replay.scored, []
    gap = _gap(data, source, view.L, view.t) if view.optimum else None
    if gap:
        wanted += sorted(gap.best - gap.greedy)
    if view.around is not None:
        children = sorted(scored.hierarchy.children(view.around).tolist(), key=lambda child: -scored.scores[child])
        wanted += [view.around, *children[:6]]
    needed = grow(scored, set(), replay.touched(replay.last_step_for_L(view.L)), MOST_DRAWN)
    horizon = opening_L(data)
    drawn = choose_labels(replay, replay.last_step_for_L(horizon), view.budget, wanted)
    while not needed <= set(drawn) and horizon < view.L:
        horizon += 1 + horizon // 3
        drawn = choose_labels(replay, replay.last_step_for_L(horizon), view.budget, wanted)
    if 0 <= view.focus < len(scored.hierarchy):
        drawn = sorted(grow(scored, set(drawn), [view.focus], 2 * MOST_DRAWN))
    odd_t = None if view.t is None or view.t in t_stops(replay) else view.t
    return _scene(data, source, largest, tuple(drawn), odd_t, gap)


@shared(32)
def _replay(data: Dataset, source: Source, largest: int) -> Replay:
    return Replay(scored_row(data, source), largest)


@shared(64, "Solving for the optimum…")
def _gap(data: Dataset, source: Source, L: int, t: float | None) -> Gap:
    return measure_gap(scored_row(data, source), L, t)


@shared(48)
def _scene(
    data: Dataset, source: Source, largest: int, drawn: tuple[int, ...], t: float | None, gap: Gap | None
) -> Scene:
    replay = _replay(data, source, largest)
    sliders = [L_slider(largest, min(opening_L(data), largest), replay), t_slider(replay, t)]
    return full_scene(replay, arrange(replay.scored, drawn), sliders, reserved=_PAGE_ABOVE, gap=gap)

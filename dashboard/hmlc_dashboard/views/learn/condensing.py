"""Lessons 1 to 4. Each takes the bar that holds the lesson menu, where it may put a control."""

from typing import Any, NamedTuple

import streamlit as st

from hmlc_core.datasets.typed_examples import teaching_example
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.player.component import play, position
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.views.learn import condensing_scenes
from hmlc_dashboard.views.learn.optimality_scene import greedy_beside_optimum
from hmlc_dashboard.views.learn.own_text import edit_button
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets import run_widgets

__all__ = ["optimality", "rules", "top_L", "tree"]


class Example(NamedTuple):
    """A teaching example, its rule, and the L at which it makes its point."""

    name: str
    rule: str
    L: int


_OPTIMALITY = {
    "Tree": Example("funcat_tree", "and", 4),
    "AND": Example("and_trap", "and", 1),
    "OR": Example("or_trap", "or", 4),
}


def top_L(_bar: Any) -> None:
    """Why the top L scores break a hierarchy."""
    _present(_top_L_scene(), "Why the top L scores break a hierarchy", "funcat_tree")


def tree(_bar: Any) -> None:
    """Condensing on a tree."""
    _present(_tree_scene(), "Condensing on a tree", "funcat_tree")


def rules(_bar: Any) -> None:
    """AND and OR."""
    _present(_rules_scene(), "CSSAG under the AND and OR rules", "diamond")


def optimality(bar: Any) -> None:
    """Where greedy is optimal, and where it is not."""
    which = address.get("on", "AND", among=_OPTIMALITY)
    with bar:
        st.space("stretch")
        bound = address.bind("on", which, resets=("L", "step"))
        st.segmented_control("Example", list(_OPTIMALITY), required=True, label_visibility="collapsed", **bound)
    example = _OPTIMALITY[which]
    _present(_optimality_scene(example), "Is greedy optimal?", example.name, example.rule, optimum=True)


def _present(scene: Scene, title: str, example: str, rule: str = "and", *, optimum: bool = False) -> None:
    play(scene)
    now = position(scene)
    L = int(now["L"]) if "L" in now else None
    t = None if now.get("t", "off") == "off" else float(now["t"])
    with st.container(horizontal=True):
        # The editor opens where the lesson stands, and beside the optimum at the run's end, as the lesson does.
        values = {"method": None, "rule": rule, "L": L, "t": t, "optimum": optimum, "step": "end" if optimum else None}
        edit_button("example", teaching_example(example), **values)
        run_widgets.download_page(scene, title)
        if scene.steps:
            run_widgets.download_trace(_scored(example, rule), L, t)


def _scored(example: str, rule: str = "and") -> ScoredRow:
    return condensing_scenes.example_row(teaching_example(example), rule)


@shared()
def _top_L_scene() -> Scene:
    return condensing_scenes.top_L_breaks(_scored("funcat_tree"))


@shared()
def _tree_scene() -> Scene:
    return condensing_scenes.condensing(_scored("funcat_tree"))


@shared()
def _rules_scene() -> Scene:
    return condensing_scenes.and_beside_or(_scored("diamond"), _scored("diamond", "or"))


@shared()
def _optimality_scene(example: Example) -> Scene:
    return greedy_beside_optimum(_scored(example.name, example.rule), example.L)

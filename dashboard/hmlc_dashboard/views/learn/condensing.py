"""Lessons 1 to 4. Each takes the bar that holds the lesson menu, where it may put a control."""

from typing import Any

import streamlit as st

from hmlc_core.datasets.typed_examples import teaching_example
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.player.component import play
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.views.learn import condensing_scenes
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets import run_widgets

__all__ = ["optimality", "rules", "top_L", "tree"]

# The example, its rule, and the L at which it makes its point.
_OPTIMALITY = {"Tree": ("funcat_tree", "and", 4), "AND": ("and_trap", "and", 1), "OR": ("or_trap", "or", 4)}


def top_L(_bar: Any) -> None:
    """Why the top L scores break a hierarchy."""
    _present(_scene("top-L"), "Why the top L scores break a hierarchy", "funcat_tree")


def tree(_bar: Any) -> None:
    """Condensing on a tree."""
    _present(_scene("tree"), "Condensing on a tree", "funcat_tree")


def rules(_bar: Any) -> None:
    """AND and OR."""
    _present(_scene("rules"), "CSSAG under the AND and OR rules", "diamond")


def optimality(bar: Any) -> None:
    """Where greedy is optimal, and where it is not."""
    which = address.get("on", "AND", among=_OPTIMALITY)
    with bar:
        st.space("stretch")
        st.markdown("Example", width="content")
        bound = address.bind("on", which, resets=("L", "step"))
        st.segmented_control("Example", list(_OPTIMALITY), required=True, label_visibility="collapsed", **bound)
    _present(_scene(which), "Is greedy optimal?", *_OPTIMALITY[which][:2])


def _present(scene: Scene, title: str, example: str, rule: str = "and") -> None:
    play(scene)
    with st.container(horizontal=True):
        opening = {"outdated": ("step", "focus"), "lesson": "own", "example": teaching_example(example), "rule": rule}
        st.button("Edit this example", icon=":material/edit:", on_click=address.replace, kwargs=opening)
        run_widgets.download_page(scene, title)
        if scene.steps:
            run_widgets.download_trace(_case(example, rule), None, None)


def _case(example: str, rule: str = "and") -> ScoredRow:
    return condensing_scenes.example_row(teaching_example(example), rule)


@shared(8)
def _scene(name: str) -> Scene:
    if name in _OPTIMALITY:
        example, rule, L = _OPTIMALITY[name]
        return condensing_scenes.greedy_beside_optimum(_case(example, rule), L)
    if name == "rules":
        return condensing_scenes.and_beside_or(_case("diamond"), _case("diamond", "or"))
    return (condensing_scenes.top_L_breaks if name == "top-L" else condensing_scenes.condensing)(_case("funcat_tree"))

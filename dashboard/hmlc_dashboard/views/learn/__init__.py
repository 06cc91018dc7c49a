"""The Learn page: short lessons, and the reader's own example."""

import streamlit as st

from hmlc_dashboard.views.learn import condensing, editor, projecting, pruning
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.page import heading

__all__ = ["show"]

# The button, the question that the lesson answers, and what draws it.
_LESSONS = {
    "1": (
        "1. Top-L",
        "Why not simply take the L best scores? (Made-up scores on real FunCat classes.)",
        condensing.top_L,
    ),
    "2": ("2. Condensing", "How does the algorithm run on a tree? (Made-up scores.)", condensing.tree),
    "3": ("3. AND, OR", "What changes when a label has two parents? (A made-up DAG.)", condensing.rules),
    "4": ("4. Optimal?", "Does the greedy choice find the best set? (Made-up examples.)", condensing.optimality),
    "5": ("5. m", "What does m do to a real gene's labels?", projecting.show),
    "6": ("6. x and t", "What do x and t do in PPT, the pruned problem transformation?", lambda bar: pruning.show()),
    "own": ("Your own example", "Type a hierarchy and its scores; the link carries them.", editor.show),
}
_OF_ONE_LESSON = ("step", "focus", "practice", "L", "m", "x", "t", "row", "on")


def show() -> None:
    """Draw the page."""
    lesson = address.get("lesson", "own" if address.get("example", "") else "1", among=_LESSONS)
    heading("Learn", _LESSONS[lesson][1])
    bar = st.container(horizontal=True, vertical_alignment="center", key="lesson-bar")
    bar.segmented_control(
        "Lesson",
        list(_LESSONS),
        format_func=lambda name: _LESSONS[name][0],
        required=True,
        label_visibility="collapsed",
        **address.bind("lesson", lesson, resets=_OF_ONE_LESSON),
    )
    _LESSONS[lesson][2](bar)

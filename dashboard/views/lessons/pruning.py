"""Lesson 6: what x and t do."""

import streamlit as st

from dashboard.caching import shared
from dashboard.figures.cooccurrence.lesson_scene import lesson_scene
from dashboard.player.component import play

__all__ = ["show"]

_scene = shared(1, "Fitting PPT…")(lesson_scene)


def show() -> None:
    st.markdown(
        "PPT learns each whole set of tags, a *labelset*, as one class. Rare ones teach little, so **x** prunes them "
        "and splits their photos among the rest. No photo of this made-up album shows a boat at sea at sunset, "
        "yet PPT can tag one so: for each tag it adds up the confidences of the classes that hold it, "
        "and keeps the sums above **t**."
    )
    play(_scene(), "pruning")

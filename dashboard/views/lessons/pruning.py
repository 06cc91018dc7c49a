"""Lesson 6: what x and t do."""

from dashboard.caching import shared
from dashboard.figures.cooccurrence.lesson_scene import lesson_scene
from dashboard.player.component import play
from dashboard.views import run_widgets

__all__ = ["show"]

_scene = shared(1, "Fitting PPT…")(lesson_scene)


def show() -> None:
    """Labelsets pruned and split, then confidences summed."""
    play(_scene())
    run_widgets.download_page(_scene(), "What x and t do")

"""Lesson 6: what x and t do."""

from hmlc_dashboard.player.component import play
from hmlc_dashboard.views.learn.pruning_scene import lesson_scene
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets import run_widgets

__all__ = ["show"]

_scene = shared(1, "Fitting PPT…")(lesson_scene)


def show() -> None:
    """Labelsets pruned and split, then confidences summed."""
    play(_scene())
    run_widgets.download_page(_scene(), "What x and t do")

"""The name, colour and dash by which each method or predictor is known on every chart."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

from hmlc_core.experiments.methods import BASELINE, METHODS
from hmlc_dashboard.drawing import theme

__all__ = ["METHOD_STYLES", "Style", "predictor_styles"]


class Style(NamedTuple):
    """``title`` is plain text."""

    title: str
    colour: str
    dash: str
    opacity: float = 1

    def outdated(self) -> Style:
        """The same, faded and marked."""
        return self._replace(title=f"{self.title} (out of date)", opacity=0.4)


_LINES = {
    BASELINE: (theme.GREY, "dot"),
    "cssag": (theme.BLUE, "solid"),
    "linear": (theme.PINK, "solid"),
    "strong": (theme.RED, "solid"),
    "top-l": (theme.SKY, "dash"),
    "h-svm": (theme.PURPLE, "solid"),
    "clus": (theme.GREEN, "solid"),
    "clus-forest": (theme.OLIVE, "solid"),
    "hierarchical-ppt": (theme.ORANGE, "solid"),
    "ppt": (theme.OLIVE, "longdash"),
    "ppt-n": (theme.ORANGE, "longdash"),
    "ppt-c": (theme.RED, "dash"),
    "ppt-n-c": (theme.PURPLE, "dash"),
    "pt1": (theme.SKY, "dashdot"),
    "pt2": (theme.GREEN, "dashdot"),
    "pt3": (theme.OLIVE, "dashdot"),
    "rakel": (theme.PINK, "dashdot"),
}
METHOD_STYLES = {name: Style(method.title, *_LINES[name]) for name, method in METHODS.items()}


def predictor_styles(names: Iterable[str]) -> dict[str, Style]:
    """A style for each of the user's predictors."""
    lines = zip(names, cycle(theme.CATEGORIES), cycle(["solid", "dash", "dashdot", "dot", "longdash"]))
    return {name: Style(name, colour, dash) for name, colour, dash in lines}

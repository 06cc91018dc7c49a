"""The name, colour and dash by which each method or predictor is known on every chart, and in every verdict."""

from collections.abc import Iterable
from itertools import cycle
from typing import NamedTuple

import streamlit as st

from hmlc_core.evaluation.lead_interval import Lead
from hmlc_core.experiments.methods import BASELINE, METHODS
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import markdown_text

__all__ = ["Style", "Styles", "method_styles", "predictor_styles", "show_verdict"]


class Style(NamedTuple):
    """``title`` is plain text."""

    title: str
    colour: str
    dash: str
    opacity: float = 1


Styles = dict[str, Style]

_COLOURS_BY_DASH = {
    "dot": {BASELINE: theme.GREY, "strong-neighbours": theme.RED},
    "solid": {
        "cssag": theme.BLUE,
        "linear": theme.PINK,
        "strong": theme.RED,
        "h-svm": theme.PURPLE,
        "clus": theme.GREEN,
        "clus-forest": theme.OLIVE,
        "hierarchical-ppt": theme.ORANGE,
    },
    "longdash": {"ppt": theme.OLIVE, "ppt-n": theme.ORANGE},
    "dash": {"top-l": theme.SKY, "ppt-c": theme.RED, "ppt-n-c": theme.PURPLE},
    "dashdot": {"pt1": theme.SKY, "pt2": theme.GREEN, "pt3": theme.OLIVE, "rakel": theme.PINK},
}


def method_styles(outdated: Iterable[str] = ()) -> Styles:
    """A style for each method. An outdated one is faded, and says so wherever its name stands."""
    styles = {}
    for dash, colours in _COLOURS_BY_DASH.items():
        for name, colour in colours.items():
            title = METHODS[name].title
            is_outdated = name in outdated
            styles[name] = (
                Style(f"{title} (out of date)", colour, dash, 0.4) if is_outdated else Style(title, colour, dash)
            )
    return styles


def predictor_styles(names: Iterable[str]) -> Styles:
    """A style for each of the user's predictors."""
    lines = zip(names, cycle(theme.CATEGORIES), cycle(["solid", "dash", "dashdot", "dot", "longdash"]))
    return {name: Style(name, colour, dash) for name, colour, dash in lines}


def show_verdict(lead: Lead | None, styles: Styles) -> None:
    """Say whether a lead is real, if there is anything to compare."""
    if lead is not None:
        sign = ":green[:material/check_circle:]" if lead.is_real else ":orange[:material/balance:]"
        st.markdown(f"{sign} {lead.sentence(lambda name: f'**{markdown_text(styles[name].title)}**')}")

"""How each kind of mark on a hierarchy looks, and its legend. Kinds differ in shape as well as in colour."""

from collections.abc import Collection
from typing import NamedTuple

from hmlc_dashboard.drawing.theme import BLUE, GREEN, GREY, ORANGE, PINK, PURPLE, RED

__all__ = ["BANDS", "FLAGS", "STATES", "VERDICTS", "legend_entries"]

BANDS = {"dissolved": GREY, "selected supernode": BLUE, "supernode": PURPLE}


class Symbol(NamedTuple):
    """A Plotly marker symbol, or for a verdict the sign in its circle."""

    colour: str
    shape: str


STATES = {
    "selected": Symbol(BLUE, "square"),
    "fractional": Symbol(BLUE, "hourglass"),
    "picked": Symbol(ORANGE, "diamond"),
    "partner": Symbol(PINK, "triangle-up"),
    "orphan": Symbol(RED, "x"),
}
VERDICTS = {"hit": Symbol(GREEN, "✓"), "miss": Symbol(GREEN, "✓"), "false alarm": Symbol(RED, "✕")}
FLAGS = {"top-L": Symbol(GREY, "triangle-down"), "top-L orphan": Symbol(RED, "x"), "optimum": Symbol(ORANGE, "star")}


def legend_entries(used: Collection[str]) -> list[tuple[str, str]]:
    """SVG content and a meaning for each kind of mark that was used."""
    return [entry for kind, entry in _LEGEND.items() if kind in used]


def _solid(colour: str, path: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def _stroke(colour: str, path: str, width: float = 1.4, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" {more}/>'


_DISC, _TICK = "M4.5 7a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0", "M7 7l2 2.5 4-5"
_CROSS = "M7 2l3 3 3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3-3-3z"
_STAR = "M10 .5l1.8 4.5 4.7.3-3.6 3 1.1 4.7-4-2.6-4 2.6 1.1-4.7-3.6-3 4.7-.3z"
_LEGEND = {
    "top level": (_stroke(GREY, "M5 2h10m-5 0v11"), "top level"),
    "waiting": (_stroke(GREY, "M6 7a4 4 0 1 0 8 0a4 4 0 1 0-8 0"), "waiting"),
    "picked": (_solid(ORANGE, "M10 1l6 6-6 6-6-6z"), "picked"),
    "partner": (_solid(PINK, "M10 1.5l6 10.5H4z"), "merge partner"),
    "selected": (_solid(BLUE, "M5 2h10v10H5z"), "selected"),
    "now": (_stroke(ORANGE, "M3 2h14v10H3z", 2), "just now"),
    "fractional": (_solid(BLUE, "M5 2h10L5 12h10z"), "fractional"),
    "orphan": (_solid(RED, _CROSS), "lacks a parent"),
    "supernode": (_stroke(PURPLE, "M5 7h10", 10, 'stroke-linecap="round" opacity=".45"'), "supernode"),
    "replica": (_stroke(PURPLE, "M2 1h12v8H2zM14 5h4v8H6V9", 1), "replica"),
    "dissolved": (_stroke(GREY, "M3 7h14", 10, 'stroke-dasharray="2" opacity=".6"'), "dissolved"),
    "hit": (_solid(GREEN, _DISC) + _stroke("white", _TICK), "hit"),
    "miss": (_stroke(GREEN, _DISC + _TICK, 1.2), "true, not selected"),
    "false alarm": (_solid(RED, _DISC) + _stroke("white", "M7.5 4.5l5 5m0-5l-5 5"), "false alarm"),
    "top-L": (_solid(GREY, "M10 12.5L5 3.5h10z"), "plain top-L pick"),
    "top-L orphan": (_solid(RED, _CROSS), "top-L pick without parent"),
    "broken edge": (_stroke(RED, "M1 7h17", 2, 'stroke-dasharray="4 3"'), "broken edge"),
    "optimum": (_solid(ORANGE, _STAR), "in the optimum"),
}

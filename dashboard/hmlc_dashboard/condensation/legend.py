"""The legend of a hierarchy's drawing. The player shows an entry only while its mark is in the picture."""

from hmlc_dashboard.condensation.layers import badge
from hmlc_dashboard.drawing.outcomes import OUTCOMES
from hmlc_dashboard.player import markup
from hmlc_dashboard.player.markup import LegendEntry

__all__ = ["legend"]


def legend() -> str:
    """One legend for all the drawings of a scene, as HTML."""
    entries = [
        LegendEntry('<path class="hp-track" d="M1 7h18"/><path class="hp-fill" d="M1 7h12"/>', "score"),
        LegendEntry(_card("hp-picked"), "picked", "hp-picked"),
        LegendEntry(_band("hp-merged"), "supernode", "hp-merged"),
        LegendEntry(_card("hp-replaced"), "supernode, and its mean", "hp-replaced"),
        LegendEntry(_card("hp-selected"), "selected", "hp-selected"),
        LegendEntry(_band("hp-kept"), "selected together", "hp-kept"),
        LegendEntry(_card("hp-partial"), "selected in part", "hp-partial"),
        LegendEntry(_card("hp-orphan"), "lacks a parent", "hp-orphan"),
        *(LegendEntry(outcome.svg(10, 7), outcome.word, outcome.css_class) for outcome in OUTCOMES),
        LegendEntry(badge("top", 10, 7), "top-L", "hp-top"),
        LegendEntry(badge("top-orphan", 10, 7), "top-L, lacks a parent", "hp-top-orphan"),
        LegendEntry('<path class="hp-edge hp-broken" d="M1 7h18"/>', "broken edge", "hp-broken"),
        LegendEntry(badge("optimum", 10, 7), "in the optimum", "hp-optimum"),
    ]
    return markup.legend(entries)


def _band(look: str) -> str:
    return f'<g class="hp-bands"><rect class="{look}" width="20" height="14" rx="7"/></g>'


def _card(state: str) -> str:
    return f'<g class="{state}"><rect class="hp-body" x="2" y="2" width="16" height="10" rx="3"/></g>'

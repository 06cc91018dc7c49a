"""A laid-out hierarchy, and the marks that can be put on it. Each kind of mark differs in shape as well as colour."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from dashboard.escaping import plotly_text
from dashboard.figures.layered import LINE, NAME_SIZE, SMALL_SIZE, TEXT_INSET, Card, Layout
from dashboard.figures.lettering import text_width
from dashboard.player.scene import ALWAYS, Canvas, Trace, When
from dashboard.theme import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PINK, PURPLE, RED, tint

__all__ = ["Board"]


@dataclass(frozen=True)
class _Look:
    meaning: str
    colour: str
    symbol: str = ""
    art: str = ""  # the symbol in SVG, for the legend


_CORNER = [5, 3, 1.5, 0.375, 0]  # distances from an edge along a quarter circle
_CIRCLE = '<circle cx="10" cy="7" r="5.5"/>'
_TRIANGLE = '<path d="M10 1.5l6 10.5H4z"/>'
_STATES = {
    "selected": _Look("selected", BLUE, "square", '<path d="M5 2h10v10H5z"/>'),
    "fractional": _Look("fractional", BLUE, "hourglass", '<path d="M5 2h10L5 12h10z"/>'),
    "picked": _Look("picked", ORANGE, "diamond", '<path d="M10 1l6 6-6 6-6-6z"/>'),
    "partner": _Look("merge partner", PINK, "triangle-up", _TRIANGLE),
    "orphan": _Look("lacks a parent", RED, "x", '<path d="M7 1l3 3 3-3 3 3-3 3 3 3-3 3-3-3-3 3-3-3 3-3-3-3z"/>'),
}
_BANDS = {
    "dissolved": _Look("dissolved", GREY),
    "selected supernode": _Look("", BLUE),
    "supernode": _Look("supernode", PURPLE),
}
_TICK, _CROSS = '<path d="M7 7l2 2.5 4-5"', '<path d="M7.5 4.5l5 5m0-5l-5 5"'
_STROKE = ' fill="none" stroke="{}" stroke-width="1.5"/>'
_RING = f'<circle cx="10" cy="7" r="5.5" fill="none" stroke="{GREEN}"/>'
_VERDICTS = {
    "hit": _Look("hit", GREEN, "circle", _CIRCLE + _TICK + _STROKE.format("white")),
    "miss": _Look("true but not selected", GREEN, "circle", _RING + _TICK + _STROKE.format(GREEN)),
    "false alarm": _Look("false alarm", RED, "circle", _CIRCLE + _CROSS + _STROKE.format("white")),
}
_DOWN = '<path d="M10 12.5L5 3.5h10z"/>'
_STAR = '<path d="M10 .5l1.8 4.5 4.7.3-3.6 3 1.1 4.7-4-2.6-4 2.6 1.1-4.7-3.6-3 4.7-.3z"/>'
_FLAGS = {
    "top-L": _Look("top-L pick", GREY, "triangle-down", _DOWN),
    "top-L orphan": _Look("top-L pick that lacks a parent", RED, "x", _STATES["orphan"].art),
    "optimum": _Look("in the optimum", ORANGE, "star", _STAR),
}


class Board:
    """Draws the cards and edges at once, and takes marks with the conditions under which they show.

    A mark on a label that is not drawn is left out.
    """

    def __init__(
        self, name: str, layout: Layout, scores: Mapping[int, str], *, min_scale: float = 0.72, max_scale: float = 1.5
    ) -> None:
        self.layout, self.used = layout, set[str]()
        canvas = self.canvas = Canvas(name, layout.width, layout.height, min_scale, max_scale)
        trace = self.traces = dict[str, Trace]()

        def lines(name: str, colour: str, width: float, dash: str = "solid", **style: Any) -> None:
            line = {"color": colour, "width": width, "dash": dash, "simplify": False}
            trace[name] = canvas.trace(name, mode="lines", line=line, **style)

        def markers(name: str, symbol: str, colour: str, size: float, rim: str = PAPER) -> None:
            marker = {
                "symbol": symbol,
                "color": colour,
                "size": size,
                "line": {"color": rim, "width": 1 if rim == PAPER else 1.4},
            }
            trace[name] = canvas.trace(name, mode="markers", marker=marker)

        def text(name: str, size: float, position: str, colour: str = INK, weight: int = 400, **style: Any) -> None:
            font = {"size": size, "color": colour, "weight": weight}
            trace[name] = canvas.trace(name, mode="text", textposition=f"middle {position}", textfont=font, **style)

        for kind, look in _BANDS.items():
            lines(kind, look.colour, 12, "3px,3px" if kind == "dissolved" else "solid", opacity=0.36)
        lines("replica", PURPLE, 1.3, fill="toself", fillcolor=PAPER)
        lines("paper", PAPER, 0, fill="toself", fillcolor=PAPER)
        for state, look in _STATES.items():
            dash = "4px,3px" if state == "fractional" else "solid"
            shade = tint(look.colour, 0.08 if state == "fractional" else 0.2)
            lines(f"{state} card", look.colour, 1.6, dash, fill="toself", fillcolor=shade)
        canvas.layer()
        lines("edges", tint(GREY, 0.85), 1.2)
        lines("cards", tint(GREY, 0.6), 1)
        text("names", NAME_SIZE, "right")
        text("codes", SMALL_SIZE, "right", opacity=0.62)
        text("scores", NAME_SIZE - 1, "left", weight=650)
        canvas.layer()
        lines("broken edge", RED, 2, "4px,3px")
        lines("now", ORANGE, 2.4)
        lines("focus", INK, 2)
        markers("waiting", "circle", PAPER, 8, GREY)
        for state, look in _STATES.items():
            markers(state, look.symbol, look.colour, 11)
        for kind, look in _BANDS.items():
            lines(f"{kind} tag", look.colour, 1, fill="toself", fillcolor=look.colour)
        text("tags", SMALL_SIZE + 0.5, "center", "#ffffff", 650)
        for kind, look in _VERDICTS.items():
            markers(kind, "circle", PAPER if kind == "miss" else look.colour, 12, look.colour)
            lines(f"{kind} sign", look.colour if kind == "miss" else "#ffffff", 1.5)
        for kind, look in _FLAGS.items():
            markers(kind, look.symbol, look.colour, 14 if kind == "optimum" else 11)
        self._draw_cards(scores)

    def state(self, state: str, column: int, when: When) -> None:
        """Show a label as waiting, picked, partner, selected, fractional or orphan."""
        if card := self._card(state, column):
            middle = card.height / 2 if card.one_line else 5 + LINE / 2
            self.traces[state].add(when, x=[card.left], y=[card.top + middle], customdata=[column])
            if state != "waiting":
                self.traces[f"{state} card"].add(when, **_outline(card))

    def ring(self, kind: str, column: int, when: When) -> None:
        """Outline a label as part of this step ("now") or as clicked ("focus"), or stack it as a "replica"."""
        if card := self._card(kind, column):
            self.traces[kind].add(when, **_outline(card, shift=4 if kind == "replica" else 0))

    def band(self, kind: str, member: int | tuple[int, int], when: When) -> None:
        """Lay a supernode's band around a label or along an edge."""
        if isinstance(member, tuple):
            self.edge(kind, member, when)
        elif card := self._card(kind, member):
            self.traces[kind].add(when, **_outline(card))

    def edge(self, kind: str, edge: tuple[int, int], when: When) -> None:
        """Trace an edge as a band or as a "broken edge"."""
        if edge in self.layout.edges:
            xs, ys = self.layout.edges[edge]
            self.traces[kind].add(when, x=[*xs, None], y=[*ys, None])

    def tag(self, kind: str, column: int, text: str, when: When) -> None:
        """Put a few characters on a label's upper edge, in a band's colour."""
        if card := self.layout.cards.get(column):
            width = round(text_width(text, SMALL_SIZE + 0.5) + 9)
            pill = Card(card.caption, [], True, width, 13, card.left + 4, card.top - 10)
            self.traces[f"{kind} tag"].add(when, **_outline(pill))
            self.traces["tags"].add(
                when, x=[pill.left + width / 2], y=[pill.top + 7.3], text=[text], customdata=[column]
            )

    def verdict(self, kind: str, column: int, when: When) -> None:
        """Mark a label against the truth, at its upper right corner."""
        if card := self._card(kind, column):
            x, y = card.left + card.width - 2, card.top + 1
            self.traces[kind].add(when, x=[x], y=[y], customdata=[column])
            strokes = [[(-2.5, -2.5), (2.5, 2.5)], [(-2.5, 2.5), (2.5, -2.5)]]
            for stroke in strokes if kind == "false alarm" else [[(-3, 0), (-1, 2.5), (3, -2.5)]]:
                xs, ys = ([*(x + dx for dx, _ in stroke), None], [*(y + dy for _, dy in stroke), None])
                self.traces[f"{kind} sign"].add(when, x=xs, y=ys)

    def flag(self, kind: str, column: int, when: When) -> None:
        """Mark a label as another method's choice, at a lower corner."""
        if card := self._card(kind, column):
            x = card.left + (card.width - 2 if kind == "optimum" else 14)
            self.traces[kind].add(when, x=[x], y=[card.top + card.height + 1], customdata=[column])

    def gaze(self, columns: Iterable[int], when: When) -> None:
        """Keep some labels in view."""
        if cards := [self.layout.cards[column] for column in columns if column in self.layout.cards]:
            left, top = min(card.left for card in cards) - 18, min(card.top for card in cards) - 18
            right = max(card.left + card.width for card in cards) + 18
            self.canvas.gaze(when, (left, top, right - left, max(card.top + card.height for card in cards) + 18 - top))

    @staticmethod
    def legend(used: Collection[str]) -> list[tuple[str, str]]:
        """The legend's entries for the kinds of mark that were used."""
        band = '<path d="M5 7h10" stroke="{}" stroke-width="10" opacity=".45" {}/>'
        entries = {
            "top level": (f'<path d="M5 2h10m-5 0v11" fill="none" stroke="{GREY}" stroke-width="1.4"/>', "top level"),
            "waiting": (f'<circle cx="10" cy="7" r="4" fill="none" stroke="{GREY}" stroke-width="1.4"/>', "waiting"),
            **{kind: _entry(_STATES[kind]) for kind in ("picked", "partner", "selected", "fractional", "orphan")},
            "now": (f'<path d="M3 2h14v10H3z" fill="none" stroke="{ORANGE}" stroke-width="2"/>', "just selected"),
            "supernode": (band.format(PURPLE, 'stroke-linecap="round"'), _BANDS["supernode"].meaning),
            "replica": (f'<path d="M2 1h12v8H2zM14 5h4v8H6V9" fill="none" stroke="{PURPLE}"/>', "replica"),
            "dissolved": (band.format(GREY, 'stroke-dasharray="2"'), _BANDS["dissolved"].meaning),
            **{kind: _entry(look) for kind, look in (_VERDICTS | _FLAGS).items()},
        }
        return [entry for kind, entry in entries.items() if kind in used]

    def _card(self, kind: str, column: int) -> Card | None:
        if card := self.layout.cards.get(column):
            self.used.add(kind)
        return card

    def _draw_cards(self, scores: Mapping[int, str]) -> None:
        for edge in self.layout.edges:
            self.edge("edges", edge, ALWAYS)
        for column, card in self.layout.cards.items():
            for name in ("paper", "cards"):
                self.traces[name].add(ALWAYS, **_outline(card))
            if card.caption.at_top:
                self._draw_stem(card)
            first = card.top + 1 + (card.height / 2 if card.one_line else 4 + LINE / 2)
            last = first + (0 if card.one_line else LINE * len(card.lines))
            left, n = card.left + TEXT_INSET, len(card.lines)
            lines = [plotly_text(line) for line in card.lines]
            self.traces["names"].add(ALWAYS, x=[left] * n, y=[first + LINE * k for k in range(n)], text=lines)
            if card.caption.code:
                self.traces["codes"].add(ALWAYS, x=[left], y=[last], text=[plotly_text(card.caption.code)])
            right = card.left + card.width - 6
            self.traces["scores"].add(ALWAYS, x=[right], y=[last], text=[scores[column]], customdata=[column])

    def _draw_stem(self, card: Card) -> None:
        """A short edge to the implicit root, since the top level is not always on the picture's first line."""
        self.used.add("top level")
        if self.layout.downward:
            x, y = card.left + card.width / 2, card.top
            xs, ys = [x, x, None, x - 5, x + 5], [y, y - 16, None, y - 16, y - 16]
        else:
            x, y = card.left, card.top + card.height - 8
            xs, ys = [x, x - 13, None, x - 13, x - 13], [y, y, None, y - 5, y + 5]
        self.traces["edges"].add(ALWAYS, x=[*xs, None], y=[*ys, None])


def _entry(look: _Look) -> tuple[str, str]:
    return f'<g fill="{look.colour}">{look.art}</g>', look.meaning


def _outline(card: Card, shift: float = 0) -> dict[str, list[float | None]]:
    """A closed, rounded rectangle. It starts mid-edge, where the ends of a thick line meet cleanly."""
    left, top = card.left + shift, card.top + shift
    right, bottom = left + card.width, top + card.height
    into, back = _CORNER, _CORNER[::-1]
    xs = [*(right - d for d in into + back), *(left + d for d in into + back)]
    ys = [*(top + d for d in back), *(bottom - d for d in into + back), *(top + d for d in into)]
    return {"x": [left + 8, *xs, left + 8, None], "y": [top, *ys, top, None]}

"""A laid-out hierarchy, and the marks that can be put on it."""

from collections.abc import Iterable, Mapping
from typing import Any

from hmlc_dashboard.condensation.symbols import BANDS, FLAGS, STATES, VERDICTS
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.layered import LINE, NAME_SIZE, SMALL_SIZE, TEXT_INSET, Card, Layout
from hmlc_dashboard.drawing.lettering import text_width
from hmlc_dashboard.drawing.theme import GREY, INK, ORANGE, PAPER, PURPLE, RED, tint
from hmlc_dashboard.player.scene import ALWAYS, Canvas, Trace, When

__all__ = ["HierarchyDrawing"]

_BAND = 6  # how far a band reaches beyond a card
_ARC = [1, 0.617, 0.293, 0.076, 0]  # distances from an edge along a quarter circle of radius 1
_TAG_SIZE = SMALL_SIZE + 0.5


class HierarchyDrawing:
    """Draws the cards and edges at once, and takes marks with the conditions under which they show.

    A mark on a label that is not drawn is left out. ``used`` collects the kinds of mark, for the legend.
    """

    def __init__(
        self, name: str, layout: Layout, scores: Mapping[int, str], *, min_scale: float = 0.8, max_scale: float = 1.5
    ) -> None:
        self.layout, self.used, self._traces = layout, set[str](), dict[str, Trace]()
        self.canvas = Canvas(name, layout.width, layout.height, min_scale, max_scale)
        self._stack_traces()
        for edge in layout.edges:
            self.edge("edges", edge, ALWAYS)
        for column, card in layout.cards.items():
            self._draw_card(column, card, scores[column])

    def state(self, state: str, column: int, when: When) -> None:
        """Show a label as waiting, picked, partner, selected, fractional or orphan."""
        if card := self._card(state, column):
            self._traces[state].add(when, x=[card.left], y=[_first_line(card) - 1], customdata=[column])
            if state != "waiting":
                self._traces[f"{state} card"].add(when, **_outline(card))

    def ring(self, kind: str, column: int, when: When) -> None:
        """Outline a label as selected in this step ("now") or as clicked ("focus")."""
        if card := self._card(kind, column):
            self._traces[kind].add(when, **_outline(card))

    def replica(self, column: int, when: When) -> None:
        """Show a second card peeping out from behind a label."""
        if card := self._card("replica", column):
            left, top, right, bottom = card.left, card.top, card.left + card.width, card.top + card.height
            xs = [right, right + 4, right + 4, left + 5, left + 5, None]
            self._traces["replica"].add(when, x=xs, y=[top + 5, top + 5, bottom + 4, bottom + 4, bottom, None])

    def band(self, kind: str, member: int | tuple[int, int], when: When) -> None:
        """Lay a supernode's band around a label or along an edge."""
        if isinstance(member, tuple):
            self.edge(kind, member, when)
        elif card := self._card(kind, member):
            self._traces[kind].add(when, **_outline(card, _BAND / 2))

    def edge(self, kind: str, edge: tuple[int, int], when: When) -> None:
        """Trace an edge as a band or as a "broken edge"."""
        if edge in self.layout.edges:
            xs, ys = self.layout.edges[edge]
            self._traces[kind].add(when, x=[*xs, None], y=[*ys, None])
            self.used.add(kind)

    def tag(self, kind: str, column: int, text: str, when: When) -> None:
        """Put a few characters on a label's upper edge, in a band's colour."""
        if card := self.layout.cards.get(column):
            pill = Card(card.caption, [], True, round(text_width(text, _TAG_SIZE) + 8), 13, card.left + 4, card.top - 9)
            self._traces[f"{kind} tag"].add(when, **_outline(pill))
            middle = pill.left + pill.width / 2
            self._traces["tags"].add(when, x=[middle], y=[pill.top + 7.3], text=[text], customdata=[column])

    def verdict(self, kind: str, column: int, when: When) -> None:
        """Mark a label against the truth, at its upper right corner."""
        if card := self._card(kind, column):
            self._traces[kind].add(when, x=[card.left + card.width - 2], y=[card.top], customdata=[column])

    def flag(self, kind: str, column: int, when: When) -> None:
        """Mark a label as another method's choice, on its lower edge."""
        if card := self._card(kind, column):
            x = card.left + (card.width - 2 if kind == "optimum" else 14)
            self._traces[kind].add(when, x=[x], y=[card.top + card.height + 1], customdata=[column])

    def gaze(self, columns: Iterable[int], when: When) -> None:
        """Keep some labels in view."""
        if cards := [self.layout.cards[column] for column in columns if column in self.layout.cards]:
            left, top = min(card.left for card in cards), min(card.top for card in cards)
            right, bottom = max(c.left + c.width for c in cards), max(c.top + c.height for c in cards)
            self.canvas.gaze(when, (left - 22, top - 22, right - left + 44, bottom - top + 44))

    def _card(self, kind: str, column: int) -> Card | None:
        if card := self.layout.cards.get(column):
            self.used.add(kind)
        return card

    def _stack_traces(self) -> None:
        """Plotly's cost goes by sheets and traces, so all that a step changes shares one sheet."""
        self._lines("edges", tint(GREY, 0.85), 1.2)
        self._lines("cards", tint(GREY, 0.6), 1)
        self.canvas.layer()
        for kind, colour in BANDS.items():
            self._lines(kind, colour, _BAND + 1, "3px,3px" if kind == "dissolved" else "solid", opacity=0.42)
        for state, (colour, _) in STATES.items():
            dash, shade = ("4px,3px", 0.08) if state == "fractional" else ("solid", 0.2)
            self._lines(f"{state} card", colour, 1.6, dash, fill="toself", fillcolor=tint(colour, shade))
        self._lines("replica", PURPLE, 1.4)
        self._lines("broken edge", RED, 2, "4px,3px")
        self._lines("now", ORANGE, 2.4)
        self._lines("focus", INK, 2)
        self._markers("waiting", "circle", PAPER, 8, GREY)
        for state, (colour, shape) in STATES.items():
            self._markers(state, shape, colour, 11)
        for kind, colour in BANDS.items():
            self._lines(f"{kind} tag", colour, 1, fill="toself", fillcolor=colour)
        self._text("tags", _TAG_SIZE, "center", "#ffffff", 650)
        for kind, (colour, sign) in VERDICTS.items():
            font = {"size": 9, "weight": 700, "color": colour if kind == "miss" else "#ffffff"}
            fill = PAPER if kind == "miss" else colour
            self._markers(kind, "circle", fill, 12, colour, mode="markers+text", text=sign, textfont=font)
        for kind, (colour, shape) in FLAGS.items():
            self._markers(kind, shape, colour, 14 if kind == "optimum" else 11)
        self.canvas.layer()
        self._text("names", NAME_SIZE, "right")
        self._text("codes", SMALL_SIZE, "right", opacity=0.66)
        self._text("scores", NAME_SIZE - 1, "left", weight=650)

    def _lines(self, name: str, colour: str, width: float, dash: str = "solid", **style: Any) -> None:
        line = {"color": colour, "width": width, "dash": dash, "simplify": False}
        self._traces[name] = self.canvas.trace(name, mode="lines", line=line, **style)

    def _markers(self, name: str, shape: str, colour: str, size: float, rim: str = PAPER, **style: Any) -> None:
        line = {"color": rim, "width": 1 if rim == PAPER else 1.4}
        marker = {"symbol": shape, "color": colour, "size": size, "line": line}
        self._traces[name] = self.canvas.trace(name, **{"mode": "markers", "marker": marker} | style)

    def _text(self, name: str, size: float, side: str, colour: str = INK, weight: int = 400, **style: Any) -> None:
        font = {"size": size, "color": colour, "weight": weight}
        self._traces[name] = self.canvas.trace(name, mode="text", textposition=f"middle {side}", textfont=font, **style)

    def _draw_card(self, column: int, card: Card, score: str) -> None:
        self._traces["cards"].add(ALWAYS, **_outline(card))
        left, first, n = card.left + TEXT_INSET, _first_line(card), len(card.lines)
        last = first + (0 if card.one_line else LINE * n)
        lines = [plotly_text(line) for line in card.lines]
        self._traces["names"].add(ALWAYS, x=[left] * n, y=[first + LINE * k for k in range(n)], text=lines)
        if card.caption.code:
            self._traces["codes"].add(ALWAYS, x=[left], y=[last], text=[plotly_text(card.caption.code)])
        self._traces["scores"].add(ALWAYS, x=[card.left + card.width - 6], y=[last], text=[score], customdata=[column])
        if card.caption.at_top:
            self._draw_stem(card)

    def _draw_stem(self, card: Card) -> None:
        """A short edge to the implicit root, since the top level is not always on the picture's first line."""
        self.used.add("top level")
        if self.layout.downward:
            x, y = card.left + card.width / 2, card.top
            xs, ys = [x, x, None, x - 5, x + 5], [y, y - 16, None, y - 16, y - 16]
        else:
            x, y = card.left, card.top + card.height - 8
            xs, ys = [x, x - 13, None, x - 13, x - 13], [y, y, None, y - 5, y + 5]
        self._traces["edges"].add(ALWAYS, x=[*xs, None], y=[*ys, None])


def _first_line(card: Card) -> float:
    return card.top + 1 + (card.height / 2 if card.one_line else 4 + LINE / 2)


def _outline(card: Card, margin: float = 0) -> dict[str, list[float | None]]:
    """A closed, rounded rectangle. It starts mid-edge, where the ends of a thick line meet cleanly."""
    left, top = card.left - margin, card.top - margin
    right, bottom = card.left + card.width + margin, card.top + card.height + margin
    into = [round(2 * share * (5 + margin)) / 2 for share in _ARC]
    back = into[::-1]
    xs = [*(right - d for d in into + back), *(left + d for d in into + back)]
    ys = [*(top + d for d in back), *(bottom - d for d in into + back), *(top + d for d in into)]
    return {"x": [left + 10, *xs, left + 10, None], "y": [top, *ys, top, None]}

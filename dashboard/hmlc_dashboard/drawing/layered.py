"""A layered layout of labelled cards, by Graphviz's dot."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygraphviz
from numpy.typing import NDArray

from hmlc_dashboard.drawing.lettering import text_width, wrap

__all__ = ["LINE", "NAME_SIZE", "SMALL_SIZE", "TEXT_INSET", "Caption", "Card", "Layout", "lay_out"]

NAME_SIZE, SMALL_SIZE, LINE = 12.5, 10.5, 13.5
TEXT_INSET = 9
_NARROWING = 0.96  # the page's face is narrower than the one that is estimated
_MARGIN, _GAP = 23, 30
_GRAPHVIZ = threading.Lock()  # it keeps global state
_BEZIER = np.array([[(1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s * s * (1 - s), s**3] for s in np.linspace(0, 1, 9)[1:]])


@dataclass(frozen=True)
class Caption:
    """What a card says, besides its score. ``code`` is empty where the name is the code."""

    name: str
    code: str
    score_length: int
    at_top: bool


@dataclass
class Card:
    """A label's box, and its name broken into lines. The code and score follow, unless all fits on ``one_line``."""

    caption: Caption
    lines: list[str]
    one_line: bool
    width: float
    height: float
    left: float = 0
    top: float = 0


@dataclass(frozen=True)
class Layout:
    """Cards by column, and the x and y along each (parent, child) edge. Pixels, y downward."""

    cards: dict[int, Card]
    edges: dict[tuple[int, int], tuple[list[float], list[float]]]
    width: float
    height: float
    downward: bool


@lru_cache(64)
def lay_out(
    captions: tuple[tuple[int, Caption], ...], edges: tuple[tuple[int, int], ...], room: tuple[float, float]
) -> Layout:
    """Place the cards top-down or left to right, whichever can be shown larger in ``room``."""
    trials = [("TB", 125), ("LR", 92), *[("TB", 92), ("LR", 140)] * (len(captions) <= 30)]
    layouts = []
    for direction, wrap_width in trials:
        cards = {column: _card(caption, wrap_width) for column, caption in captions}
        layouts.append(_pack(cards, _dot(cards, edges, direction), room, downward=direction == "TB"))
        if _scale(layouts[-1].width, layouts[-1].height, room) >= 1.15:
            break
    # Top-down reads better, so it wins when it is nearly as large.
    return max(layouts, key=lambda layout: _scale(layout.width, layout.height, room) * (1 + 0.1 * layout.downward))


def _scale(width: float, height: float, room: tuple[float, float]) -> float:
    return min(room[0] / width, room[1] / height)


def _card(caption: Caption, wrap_width: float) -> Card:
    size = NAME_SIZE * _NARROWING
    longest_word = max((text_width(word, size) for word in caption.name.replace("-", "- ").split()), default=0)
    lines = wrap(caption.name, min(max(wrap_width, longest_word + 1), 190), size, 3 if wrap_width > 120 else 4)
    name_width = max(text_width(line, size) for line in lines)
    score_width = text_width("0" * (caption.score_length - 1) + ".", size - 1) + 6
    if not caption.code and len(lines) == 1 and name_width < 70:
        return Card(caption, lines, True, round(TEXT_INSET + name_width + score_width + 12), 28)
    width = TEXT_INSET + max(name_width, text_width(caption.code, SMALL_SIZE * _NARROWING) + score_width) + 6
    return Card(caption, lines, False, round(max(width, 78)), round(LINE * (len(lines) + 1) + 8))


def _dot(cards: dict[int, Card], edges: Sequence[tuple[int, int]], direction: str) -> dict[tuple[int, int], NDArray]:
    """Set the cards' places, and return the points along each edge."""
    across, along = (28, 38) if all(card.one_line for card in cards.values()) else (18, 24)
    # Only numbers reach Graphviz, never a user's text. Its unit is 1/72 inch, which we take for a pixel.
    source = [
        f"digraph {{ rankdir={direction}; nodesep={across / 72}; ranksep={along / 72};",
        'node [shape=box fixedsize=true label=""]; edge [dir=none];',
        *(f"{column} [width={card.width / 72} height={card.height / 72}];" for column, card in cards.items()),
        *(f"{parent} -> {child};" for parent, child in edges),
        "}",
    ]
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string="".join(source))
        drawn = graph.draw(format="plain", prog="dot").decode()
        graph.close()
    curves = {}
    for kind, *fields in map(str.split, drawn.replace("\\\n", "").splitlines()):
        if kind == "node":
            card = cards[int(fields[0])]
            card.left, card.top = float(fields[1]) * 72 - card.width / 2, float(fields[2]) * -72 - card.height / 2
        elif kind == "edge":
            controls = np.array(fields[3 : 3 + 2 * int(fields[2])], dtype=float).reshape(-1, 2) * (72, -72)
            arcs = [_arc(controls[start : start + 4]) for start in range(0, len(controls) - 1, 3)]
            curves[int(fields[0]), int(fields[1])] = np.vstack([controls[:1], *arcs])
    return curves


def _arc(controls: NDArray) -> NDArray:
    """Points along a Bézier curve after its start. A straight one needs only its end, which is quicker to redraw."""
    bend = np.hypot(*np.diff(controls, axis=0).T).sum() - np.hypot(*(controls[-1] - controls[0]))
    return controls[-1:] if bend < 0.1 else _BEZIER @ controls


def _pack(
    cards: dict[int, Card], curves: dict[tuple[int, int], NDArray], room: tuple[float, float], *, downward: bool
) -> Layout:
    """Move the separate parts together to fill the room. A small example keeps its top level in one row."""
    in_a_row = len(cards) < 13
    part = {column: [column] for column in cards}
    for parent, child in curves:
        if part[parent] is not part[child]:
            part[parent] += part[child]
            part |= dict.fromkeys(part[child], part[parent])
    points: dict[int, list[Sequence[float]]] = {members[0]: [] for members in part.values()}
    for column, card in cards.items():
        points[part[column][0]] += [(card.left, card.top), (card.left + card.width, card.top + card.height)]
    for (parent, _), curve in curves.items():
        points[part[parent][0]] += curve.tolist()
    corners = {first: np.min(outline, axis=0) for first, outline in points.items()}
    sizes = {first: (np.ptp(outline, axis=0) + _GAP).tolist() for first, outline in points.items()}
    if not in_a_row:
        sizes = dict(sorted(sizes.items(), key=lambda item: -item[1][0] * item[1][1]))
    widest, total = max(width for width, _ in sizes.values()), sum(width for width, _ in sizes.values())
    limits = [total if downward else widest] if in_a_row else np.unique(np.geomspace(widest, total, 8)).tolist()
    places, width, height = max(
        (_fill(sizes, limit) for limit in limits), key=lambda tried: _scale(tried[1], tried[2], room)
    )

    shifts = {first: places[first] - corners[first] + _MARGIN for first in places}
    for column, card in cards.items():
        card.left, card.top = (shifts[part[column][0]] + (card.left, card.top)).round().tolist()
    edges = {edge: tuple((curve + shifts[part[edge[0]][0]]).round(1).T.tolist()) for edge, curve in curves.items()}
    return Layout(cards, edges, round(width - _GAP) + 2 * _MARGIN, round(height - _GAP) + 2 * _MARGIN, downward)


def _fill(sizes: dict[int, list[float]], limit: float) -> tuple[dict[int, tuple[float, float]], float, float]:
    """Drop boxes, one by one, as high as they go in a strip of some width. Returns their corners and the extent."""
    places, boxes = {}, list[tuple[float, float, float]]()
    for key, (width, height) in sizes.items():
        lefts = (left for left in {0.0, *(right for _, right, _ in boxes)} if left + width <= limit + 1)
        top, left = min((max((b for a, z, b in boxes if a < x + width and x < z), default=0.0), x) for x in lefts)
        places[key] = (left, top)
        boxes = [box for box in boxes if box[0] < left or box[1] > left + width] + [(left, left + width, top + height)]
    return places, max(right for _, right, _ in boxes), max(bottom for _, _, bottom in boxes)

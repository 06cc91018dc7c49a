"""A layered layout of boxes and the edges between them, by Graphviz's dot."""

import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import networkx as nx
import numpy as np
import pygraphviz
from numpy.typing import NDArray

from hmlc_dashboard.drawing.packing import Line, pack

__all__ = ["MARGIN", "Box", "Edge", "Layout", "curve_between", "lay_out", "svg_path"]

Edge = tuple[int, int]

MARGIN = 16
# dot holds Python's lock, and its time grows steeply with the gaps between levels that the edges cross in all.
_MOST_CROSSED = 420
# Sideways shifts of a curve's four control points, the slightest first.
_BOWS = np.array(sorted(product([0], *[range(-150, 151, 30)] * 2, [0]), key=np.linalg.norm))
_ALONG_A_CUBIC = np.array(
    [[(1 - s) ** 3, 3 * s * (1 - s) ** 2, 3 * s**2 * (1 - s), s**3] for s in np.arange(1, 20) / 20]
)
_GRAPHVIZ = threading.Lock()  # it keeps global state


@dataclass(frozen=True)
class Box:
    """A rectangle in pixels, y downward."""

    left: float
    top: float
    width: float
    height: float

    @property
    def corner(self) -> NDArray[np.float64]:
        """Its left and top."""
        return np.array([self.left, self.top], dtype=float)

    @property
    def size(self) -> NDArray[np.float64]:
        """Its width and height."""
        return np.array([self.width, self.height], dtype=float)

    def moved(self, shift: NDArray) -> "Box":
        """The same box elsewhere, on whole pixels."""
        return replace(self, left=round(self.left + shift[0]), top=round(self.top + shift[1]))


@dataclass(frozen=True)
class Layout:
    """Each node's box, and for each (parent, child) edge the 3k + 1 control points of k cubic Bézier curves."""

    boxes: dict[int, Box]
    edges: dict[Edge, NDArray]
    width: float
    height: float
    downward: bool

    def scale_in(self, room: tuple[float, float]) -> float:
        """How large the whole of it can be shown in a room."""
        return min(room[0] / self.width, room[1] / self.height)


def lay_out(
    sizes: Mapping[int, tuple[float, float]],
    edges: Sequence[Edge],
    room: tuple[float, float],
    *,
    downward: bool,
    spacing: tuple[float, float],
) -> Layout:
    """Place boxes of some sizes in levels, top-down or left to right, and pack the separate parts to suit a room.

    ``edges`` must list a node's edges from its parents before those to its children. ``spacing`` is the gap within
    a level and between levels. The work is bounded: in a dense graph the longest edges are not routed around boxes.
    """
    level = dict.fromkeys(sizes, 0)
    for parent, child in edges:
        level[child] = max(level[child], level[parent] + 1)
    spans = {(parent, child): level[child] - level[parent] for parent, child in edges}
    routed = _affordable(spans)
    # An edge that dot does not see runs forward only if every node stays on its level.
    lengths = {edge: spans[edge] if len(routed) < len(edges) else 1 for edge in routed}
    boxes, curves = _dot(sizes, lengths, downward, spacing)
    curves |= {(p, c): curve_between(boxes[p], boxes[c], downward) for p, c in edges if (p, c) not in curves}
    return _packed(boxes, curves, room, downward)


def curve_between(start: Box, end: Box, downward: bool, segments: int = 1, avoiding: Collection[Box] = ()) -> NDArray:
    """The control points of a plain curve from one box to another, cut into some segments.

    It bows to one side if it then crosses fewer of the boxes to avoid.
    """
    along = np.array([0.0, 1.0] if downward else [1.0, 0.0])
    across = 1 - along
    source = start.corner + start.size / 2
    target = end.corner + end.size / 2
    # It leaves by the side that faces the other box: along the levels if there is room, else across them.
    gap = abs((target - source) @ along) - (start.size + end.size) @ along / 2
    axis, other = (along, across) if gap > 8 else (across, along)
    heading = axis * np.sign((target - source) @ axis)
    lean = other * (target - source) / 4
    first = source + heading * start.size / 2 + np.clip(lean, -0.3 * start.size, 0.3 * start.size)
    last = target - heading * end.size / 2 - np.clip(lean, -0.3 * end.size, 0.3 * end.size)
    pull = heading * abs((last - first) @ axis) * 0.4
    cubic = np.array([first, first + pull, last - pull, last])
    if avoiding:
        cubic = _bowed(cubic, other, avoiding)
    return _cut(cubic, segments)


def svg_path(curve: NDArray) -> str:
    """Control points as an SVG path's ``d``."""
    start, *rest = (f"{x:g} {y:g}" for x, y in curve.round(1).tolist())
    return f"M{start}C{' '.join(rest)}"


def _bowed(cubic: NDArray, sideways: NDArray, boxes: Collection[Box]) -> NDArray:
    low = np.array([(box.left, box.top) for box in boxes]) - 3
    high = low + [(box.width, box.height) for box in boxes] + 6

    def crossings(cubics: NDArray) -> NDArray:
        points = (_ALONG_A_CUBIC @ cubics)[..., None, :]
        return ((low < points) & (points < high)).all(axis=-1).sum(axis=(-1, -2))

    if not crossings(cubic):
        return cubic
    cubics = cubic + _BOWS[:, :, None] * sideways
    return cubics[crossings(cubics).argmin()]


def _cut(cubic: NDArray, segments: int) -> NDArray:
    """One Bézier curve as several, by de Casteljau's construction."""
    points = [cubic[0]]
    for left in range(segments, 0, -1):
        three = cubic[:-1] + np.diff(cubic, axis=0) / left
        two = three[:-1] + np.diff(three, axis=0) / left
        joint = two[0] + (two[1] - two[0]) / left
        points += [three[0], two[0], joint]
        cubic = np.array([joint, two[1], three[2], cubic[3]])
    return np.array(points)


def _affordable(spans: dict[Edge, int]) -> list[Edge]:
    """One edge from the level above for each node, then the shortest others while the budget lasts."""
    chosen = set({child: (parent, child) for (parent, child), span in spans.items() if span == 1}.values())
    crossed = len(chosen)
    most_edges = 2 * len(chosen) + 10
    for edge in sorted(spans.keys() - chosen, key=lambda edge: (spans[edge], edge)):
        crossed += spans[edge]
        if crossed > _MOST_CROSSED or len(chosen) >= most_edges:
            break
        chosen.add(edge)
    return [edge for edge in spans if edge in chosen]


def _dot(
    sizes: Mapping[int, tuple[float, float]], lengths: dict[Edge, int], downward: bool, spacing: tuple[float, float]
) -> tuple[dict[int, Box], dict[Edge, NDArray]]:
    # Only numbers reach Graphviz, never a user's text. Its unit is 1/72 inch, which we take for a pixel.
    source = [
        f"digraph {{ rankdir={'TB' if downward else 'LR'}; nodesep={spacing[0] / 72}; ranksep={spacing[1] / 72};",
        'nslimit=4; node [shape=box fixedsize=true label=""]; edge [dir=none];',
        *(f"{node} [width={width / 72} height={height / 72}];" for node, (width, height) in sizes.items()),
        *(f"{parent} -> {child} [minlen={length}];" for (parent, child), length in lengths.items()),
        "}",
    ]
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph(string="".join(source))
        drawn = graph.draw(format="plain", prog="dot").decode()
        graph.close()
    boxes = {}
    curves = {}
    for kind, *fields in map(str.split, drawn.replace("\\\n", "").splitlines()):
        if kind == "node":
            node = int(fields[0])
            x = float(fields[1]) * 72
            y = float(fields[2]) * -72
            width, height = sizes[node]
            boxes[node] = Box(x - width / 2, y - height / 2, width, height)
        elif kind == "edge":
            parent, child, count = map(int, fields[:3])
            curves[parent, child] = np.array(fields[3 : 3 + 2 * count], dtype=float).reshape(-1, 2) * (72, -72)
    return boxes, curves


def _packed(boxes: dict[int, Box], curves: dict[Edge, NDArray], room: tuple[float, float], downward: bool) -> Layout:
    """Move the separate parts together. A small example keeps its top level in one line."""
    graph = nx.Graph(list(curves))
    graph.add_nodes_from(boxes)
    parts = sorted(nx.connected_components(graph), key=min)
    part_of = {node: number for number, part in enumerate(parts) for node in part}
    points: list[list[NDArray]] = [[] for _ in parts]
    for node, box in boxes.items():
        points[part_of[node]] += [box.corner, box.corner + box.size]
    for (parent, _), curve in curves.items():
        points[part_of[parent]].append(curve)
    outlines = [np.vstack(part) for part in points]
    line: Line | None = ("row" if downward else "column") if len(boxes) < 13 else None
    corners, extent = pack(np.array([np.ptp(outline, axis=0) for outline in outlines]), room, line)
    shifts = corners - [outline.min(axis=0) for outline in outlines] + MARGIN
    return Layout(
        {node: box.moved(shifts[part_of[node]]) for node, box in boxes.items()},
        {edge: curve + shifts[part_of[edge[0]]] for edge, curve in curves.items()},
        round(extent[0]) + 2 * MARGIN,
        round(extent[1]) + 2 * MARGIN,
        downward,
    )

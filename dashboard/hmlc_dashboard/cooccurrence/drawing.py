"""The graph as a canvas: its edges follow x, and a clicked label shows its neighbours."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.excerpt import FONT_SIZE, Excerpt
from hmlc_dashboard.drawing.escaping import html_text, plotly_text, shorten
from hmlc_dashboard.drawing.theme import BLUE, CATEGORIES, GREY, INK, ORANGE, PAPER, tint
from hmlc_dashboard.player.markup import legend
from hmlc_dashboard.player.scene import ALWAYS, Canvas, When

__all__ = ["draw_graph", "graph_legend"]

_WIDTHS = [1.1, 2.2, 4.2]
_EXACT = {"simplify": False}
_DOTTED = _EXACT | {"width": 1, "dash": "2px,3px"}
_MARGIN = 8
_UNFOCUSED: When = {"focus": -1}
_MOST_SPOKES, _SPOKE_REACH = 24, 17
_GOLDEN_ANGLE = 2.39996  # spokes that turn by this stay evenly spread, however many are left

_LEGEND = [
    (f'<g fill="{GREY}"><circle cx="3" cy="7" r="2.5"/><circle cx="13" cy="7" r="6"/></g>', "label, sized by rows"),
    (f'<circle cx="5" cy="7" r="4" fill="{BLUE}"/><circle cx="14" cy="7" r="4" fill="{ORANGE}"/>', "groups"),
    (
        f'<path d="M1 3h18" stroke="{GREY}"/><path d="M1 9h18" stroke="{GREY}" stroke-width="4"/>',
        "edge, by rows shared",
    ),
    (f'<path d="M1 7h18" stroke="{GREY}" stroke-dasharray="2 3"/>', "pruned edge"),
]
_SPOKES_KEY = (
    f'<circle cx="8" cy="10" r="3.5" fill="{GREY}"/><path d="M8 1v9l7-6.5M8 10h10" fill="none" stroke="{GREY}"/>'
)


def graph_legend(excerpt: Excerpt) -> str:
    """What the marks of ``draw_graph`` mean."""
    worth = _edges_per_spoke(excerpt)
    spokes = (_SPOKES_KEY, f"spoke: {'about ' * (worth > 1)}{counted(worth, 'hidden edge')} still kept")
    return legend(_LEGEND + [spokes] * bool(worth))


def _colours(excerpt: Excerpt) -> list[str]:
    """Each node's colour: its group's, or grey for a label on its own or in one of many small groups."""
    return [CATEGORIES[group] if 0 <= group < len(CATEGORIES) else GREY for group in excerpt.community]


def draw_graph(data: Dataset, excerpt: Excerpt, stops: Sequence[int]) -> Canvas:
    """The graph for a slider x with these stops. The focus is a label's column."""
    canvas = Canvas("graph", excerpt.frame[0] + 2 * _MARGIN, excerpt.frame[1] + 2 * _MARGIN, min_scale=0.6)
    dots = (excerpt.placement.dots + _MARGIN).round().astype(int)
    # The first stop at which each pair is pruned: edges that go together are one piece.
    ends = np.append(stops, len(data) + stops[-1] + 1)
    pruned_at = ends[np.searchsorted(ends, excerpt.shared)]
    thickness = _thickness(excerpt)
    _edges(canvas, excerpt, dots, pruned_at, thickness)
    _stars(canvas, excerpt, dots, pruned_at, thickness)
    _spokes(canvas, excerpt, dots, ends)
    canvas.layer()
    _labels(canvas, data, excerpt, dots)
    canvas.layer()
    _veils(canvas, excerpt, dots, pruned_at)
    return canvas


def _thickness(excerpt: Excerpt) -> NDArray[np.intp]:
    """For each pair, its place in ``_WIDTHS``. Most edges are thin, so that the heavy ones stand out."""
    drawn = excerpt.shared[tuple(excerpt.edges.T)]
    drawn = drawn[drawn > 2]
    return np.searchsorted(np.quantile(drawn, [0.55, 0.88]) if len(drawn) else [], excerpt.shared)


def _edges(canvas: Canvas, excerpt: Excerpt, dots: NDArray, pruned_at: NDArray, thickness: NDArray) -> None:
    edges, colour = excerpt.edges, np.array(_colours(excerpt))
    first, second = edges.T
    # The more edges there are, the fainter the pruned ones and those between groups must be.
    faint = round(float(np.clip(35 / max(len(edges), 1), 0.17, 0.45)), 2)
    pruned = canvas.trace("pruned", mode="lines", line=_DOTTED | {"color": tint(GREY, faint)})
    for x, group in _grouped(edges, pruned_at[first, second]):
        pruned.add(_UNFOCUSED | {"x": (x, None)}, **_segments(dots, group))

    inside = excerpt.community[first] == excerpt.community[second]
    extra = 0.7 if len(edges) < 150 else 0
    styles = zip(inside, np.where(inside, colour[first], GREY), thickness[first, second], strict=True)
    for (within, hue, width), alike in _grouped(edges, styles):
        line = _EXACT | {"color": tint(hue, 0.65 if within else faint + 0.07), "width": _WIDTHS[width] + extra}
        kept = canvas.trace("kept", mode="lines", line=line)
        for x, group in _grouped(alike, pruned_at[tuple(alike.T)]):
            kept.add(_UNFOCUSED | {"x": (None, x - 1)}, **_segments(dots, group))


def _stars(canvas: Canvas, excerpt: Excerpt, dots: NDArray, pruned_at: NDArray, thickness: NDArray) -> None:
    """All of a clicked label's edges to the labels drawn, even those that a dense picture leaves out."""
    pairs, colour = np.argwhere(excerpt.shared), np.array(_colours(excerpt))
    every = canvas.trace("met", mode="lines", line=_DOTTED | {"color": tint(GREY, 0.5)})
    for node, group in _grouped(pairs, pairs[:, 0]):
        first_cut = pruned_at[tuple(group.T)].min()
        every.add({"focus": excerpt.columns[node], "x": (first_cut, None)}, **_segments(dots, group))
    for (hue, width), alike in _grouped(pairs, zip(colour[pairs[:, 0]], thickness[tuple(pairs.T)], strict=True)):
        star = canvas.trace(
            "neighbours", mode="lines", line=_EXACT | {"color": tint(hue, 0.6), "width": _WIDTHS[width] + 0.4}
        )
        for (node, x), group in _grouped(alike, zip(alike[:, 0], pruned_at[tuple(alike.T)], strict=True)):
            star.add({"focus": excerpt.columns[node], "x": (None, x - 1)}, **_segments(dots, group))


def _edges_per_spoke(excerpt: Excerpt) -> int:
    return -(-max(map(len, excerpt.hidden)) // _MOST_SPOKES)


def _spokes(canvas: Canvas, excerpt: Excerpt, dots: NDArray, ends: NDArray) -> None:
    """Stubs that stand for the edges not drawn. Those are the rare ones, which a small x prunes first."""
    worth, colour = _edges_per_spoke(excerpt), _colours(excerpt)
    if not worth:
        return
    for hue, nodes in _grouped(np.arange(len(dots)), colour):
        spokes = canvas.trace("spokes", mode="lines", line=_EXACT | {"color": tint(hue, 0.55), "width": 1})
        for node in nodes:
            # Each node samples its edges from another offset, so that every stop of x takes some spoke.
            counts = excerpt.hidden[node][int(node * 0.618 % 1 * worth) :: worth]
            angles = _GOLDEN_ANGLE * (node + np.arange(len(counts)))
            tips = dots[node] + (excerpt.radii[node] + _SPOKE_REACH) * np.column_stack([np.cos(angles), np.sin(angles)])
            for x, group in _grouped(tips.round().astype(int), ends[ends.searchsorted(counts)]):
                path = np.insert(group, range(len(group)), dots[node], axis=0)
                spokes.add(_UNFOCUSED | {"x": (None, x - 1)}, x=path[:, 0], y=path[:, 1])
            spokes.add(_UNFOCUSED, x=[None], y=[None])


def _labels(canvas: Canvas, data: Dataset, excerpt: Excerpt, dots: NDArray) -> None:
    names = (excerpt.placement.names + _MARGIN).round(1)
    canvas.trace("labels", mode="markers", marker={"line": {"color": PAPER, "width": 1.5}, "opacity": 1}).add(
        ALWAYS,
        x=dots[:, 0],
        y=dots[:, 1],
        customdata=excerpt.columns,
        marker_size=(2 * excerpt.radii).round(1),
        marker_color=_colours(excerpt),
    )
    canvas.trace("names", mode="text", textfont={"size": FONT_SIZE, "color": INK}).add(
        ALWAYS, x=names[:, 0], y=names[:, 1], text=["<br>".join(map(plotly_text, name)) for name in excerpt.lines]
    )
    low = np.minimum(dots - excerpt.radii[:, None], names - excerpt.name_sizes / 2) - 1
    high = np.maximum(dots + excerpt.radii[:, None], names + excerpt.name_sizes / 2) + 1
    for column, box in zip(excerpt.columns, np.hstack([low, high - low]).round(), strict=True):
        name, label, count = shorten(data.names[column], 200), data.labels[column], data.counts[column]
        code = "" if label == data.names[column] else f" <small>{html_text(shorten(label, 40))}</small>"
        tip = f"<b>{html_text(name)}</b>{code}<br>in {count:,} of {len(data):,} rows ({count / len(data):.1%})"
        canvas.spot(ALWAYS, box, column, name, tip)


def _veils(canvas: Canvas, excerpt: Excerpt, dots: NDArray, pruned_at: NDArray) -> None:
    """Ring the clicked label, and pale the dots and names that are not its neighbours."""
    sizes = np.ceil(2 * excerpt.radii).astype(int)
    veil = canvas.trace("strangers", mode="markers", marker={"color": PAPER, "opacity": 0.8, "line": {"width": 0}})
    # A thick line in the page's colour pales a name of that many lines.
    heights = excerpt.name_sizes[:, 1]
    bands = {
        height: canvas.trace("pale", mode="lines", opacity=0.65, line={"color": PAPER, "width": height})
        for height in np.unique(heights)
    }
    reach = np.outer(excerpt.name_sizes[:, 0] / 2 + 2, [1, 0])
    ends = (np.vstack([excerpt.placement.names - reach, excerpt.placement.names + reach]) + _MARGIN).astype(int)
    outline = {"symbol": "circle-open", "color": INK, "opacity": 1, "line": {"width": 2}}
    ring = canvas.trace("ring", mode="markers", marker=outline)
    for node, column in enumerate(excerpt.columns):
        ring.add({"focus": column}, x=dots[[node], 0], y=dots[[node], 1], marker_size=sizes[[node]] + 3)
        others = np.delete(np.arange(len(dots)), node)
        for x, group in _grouped(others, pruned_at[node, others]):
            when = {"focus": column, "x": (x, None)}
            veil.add(when, x=dots[group, 0], y=dots[group, 1], marker_size=sizes[group])
            for height, alike in _grouped(group, heights[group]):
                bands[height].add(when, **_segments(ends, np.column_stack([alike, alike + len(dots)])))


def _grouped(items: NDArray, keys: Any) -> Iterator[tuple[Any, NDArray]]:
    groups = defaultdict(list)
    for place, key in enumerate(keys):
        groups[key].append(place)
    return ((key, items[groups[key]]) for key in sorted(groups))


def _segments(points: NDArray, edges: NDArray) -> dict[str, list[int | None]]:
    """Edges as lines, joined end to end where they can be: a redraw costs by the line, not by the point."""
    waiting = defaultdict(list)
    for first, second in edges.tolist():
        waiting[first].append(second)
        waiting[second].append(first)
    path: list[list[int | None]] = []
    for start in sorted(waiting, key=lambda node: len(waiting[node]) % 2 == 0):
        while waiting[node := start]:
            path.append(points[node].tolist())
            while waiting[node]:
                previous, node = node, waiting[node].pop()
                waiting[node].remove(previous)
                path.append(points[node].tolist())
            path.append([None, None])
    return {"x": [x for x, _ in path], "y": [y for _, y in path]}

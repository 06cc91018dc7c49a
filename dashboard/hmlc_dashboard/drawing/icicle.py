"""The whole hierarchy as an icicle chart: one column for each level, and a slice for each label.

It is made of bars. Plotly's own icicle takes twice as long to draw the same 1,500 slices of the Gene Ontology, and it
cannot give more width to the levels whose slices are tall enough for names.
"""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.hierarchy import Hierarchy
from hmlc_core.wording import counted, shorten
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.lettering import wrap
from hmlc_dashboard.drawing.theme import ORANGE

MOST_SLICES = 1500
# pixels
_WIDTH = 680
_HEIGHT = 600
_LINE = 16
_SHADES = [[0, "#d3dae5"], [0.3, "#9cc3ec"], [1, "#14549c"]]


def overview(
    hierarchy: Hierarchy,
    names: Sequence[str],
    values: NDArray,
    title: str,
    *,
    log: bool = False,
    root: int | None = None,
    marked: Collection[int] = (),
) -> go.Figure:
    """Colour each label by a value (NaN for none) and outline the marked ones. A slice's id is its column.

    A slice's height is its branch's share of the labels. The smallest branches of a large hierarchy are left as gaps.
    """
    columns, level, top, size = _slices(hierarchy, root, marked)
    total = size[level == 0].sum()
    pixels = size * _HEIGHT / total
    # Levels whose slices are tall enough for names get the width.
    widths = 0.25 + np.sqrt(np.bincount(level, pixels * (pixels > _LINE)) / _HEIGHT)
    widths *= _WIDTH / widths.sum()
    lefts = np.cumsum(widths) - widths
    shown = np.asarray(values, dtype=float)[columns]
    outlined = np.isin(columns, list(marked))
    written = ["none" if np.isnan(value) else f"{value:,.0f}" if log else f"{value:.3g}" for value in shown]
    shading = _shading(shown, title, log)
    is_dark = shading["color"] > 0.24 * shading["cmin"] + 0.76 * shading["cmax"]
    slices = {
        "type": "bar",
        "orientation": "h",
        "ids": columns.astype(str),
        "customdata": columns.tolist(),
        "base": lefts[level],
        "x": widths[level] - 2,
        "y": top + size / 2,
        "width": size * np.where(pixels > 4, 1 - 1 / pixels, 1),
        "text": [
            "<br>".join(map(plotly_text, wrap(names[column], width - 8, 11, min(3, int(tall // _LINE)))))
            for column, width, tall in zip(columns, widths[level], pixels, strict=True)
        ],
        "textposition": "inside",
        "insidetextanchor": "start",
        "textangle": 0,
        "textfont": {"size": 11, "color": np.where(is_dark, "white", "black")},
        "hovertext": [
            f"<b>{plotly_text(shorten(names[column], 80))}</b><br>{plotly_text(hierarchy.labels[column])}"
            f"<br>{title}: {value}<br>{counted(below - 1, 'label')} below"
            for column, value, below in zip(columns, written, size.tolist(), strict=True)
        ],
        "hoverinfo": "text",
        "marker": shading | {"line": {"color": ORANGE, "width": 1.8 * outlined}},
        "unselected": {"marker": {"opacity": 1}},
    }
    levels = np.arange(len(widths)) + (1 if root is None else hierarchy.depth[root])
    ticks = {"tickvals": (lefts + widths / 2)[:20], "ticktext": [f"level {levels[0]}", *map(str, levels[1:20])]}
    layout = {
        "height": _HEIGHT + 30,
        "margin": {"l": 2, "r": 2, "t": 24, "b": 6},
        "xaxis": {"side": "top", "range": [-2, _WIDTH], "tickangle": 0, "fixedrange": True, **ticks},
        "yaxis": {"visible": False, "range": [total * 1.002, 0], "fixedrange": True},
        "uniformtext": {"minsize": 9, "mode": "hide"},
    }
    return go.Figure([slices], layout)


def _slices(hierarchy: Hierarchy, root: int | None, marked: Collection[int]) -> tuple[NDArray, ...]:
    """The marked labels under ``root``, then the largest branches: their columns, levels, offsets and sizes.

    A label with several parents hangs under the deepest one that is inside the picture.
    """
    n = len(hierarchy)
    edges = hierarchy.edges
    # The number n stands for the implicit root.
    inside = [root in (None, column) for column in range(n)]
    parent = [n] * n
    for above, below in edges[np.argsort(hierarchy.depth[edges[:, 0]], kind="stable")].tolist():
        if inside[above]:
            inside[below] = True
            parent[below] = above
    # A branch's size is its number of labels, and it is pinned if it holds a marked one.
    size = [*map(int, inside), 0]
    pinned = [*(np.isin(np.arange(n), list(marked)) & inside), False]
    for column in hierarchy.order[::-1].tolist():
        size[parent[column]] += size[column]
        pinned[parent[column]] |= pinned[column]
    sizes = np.array(size[:n])
    columns = np.lexsort((-sizes, ~np.array(pinned[:n])))[: min(MOST_SLICES, size[n])]
    level = {n: -1}
    top = {}
    filled = {n: 0}  # where each label's next child starts
    for column in sorted(columns.tolist(), key=lambda column: -size[column]):
        level[column] = level[parent[column]] + 1
        top[column] = filled[column] = filled[parent[column]]
        filled[parent[column]] += size[column]
    columns = columns[::-1]  # the marked ones are drawn last, on top
    return columns, np.array([level[c] for c in columns]), np.array([top[c] for c in columns]), sizes[columns]


def _shading(values: NDArray, title: str, log: bool) -> dict[str, Any]:
    shade = np.log10(1 + values) if log else values
    lowest = np.nanmin(shade, initial=0)
    highest = np.nanmax(shade, initial=0)
    bar: dict[str, Any] = {"title": {"text": title, "side": "right"}, "thickness": 10, "len": 0.6, "outlinewidth": 0}
    if log:
        ticks = np.append(0, 10 ** np.arange(1, 7))
        bar |= {"tickvals": np.log10(1 + ticks), "ticktext": [f"{tick:,}" for tick in ticks]}
    # A regressor's few scores below 0 would only wash out the rest.
    floor = 0 if highest > -lowest else lowest
    return {
        "color": np.nan_to_num(shade, nan=floor),
        "colorscale": _SHADES,
        "cmin": floor,
        "cmax": highest,
        "colorbar": bar,
    }

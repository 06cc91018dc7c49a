"""The whole hierarchy as a sunburst: one ring for each level, and a slice for each label."""

from collections.abc import Collection, Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from dashboard.escaping import plotly_text, shorten
from dashboard.theme import GREY, ORANGE, tint
from hmlc_core.hierarchy import Hierarchy

__all__ = ["MOST_SLICES", "overview", "slices"]

MOST_SLICES = 1500


def slices(hierarchy: Hierarchy, root: int | None, marked: Collection[int]) -> tuple[list[int], NDArray, NDArray]:
    """Choose what to draw under ``root``: the marked labels, then the largest branches.

    Returns the columns, each label's one parent in the picture (-1 for none), and the size of its branch.
    A label with several parents hangs under the deepest one that is inside the picture.
    """
    edges, inside = hierarchy.edges, np.full(len(hierarchy), root is None)
    parent = [-1] * len(hierarchy)
    if root is not None:
        inside[root] = True
    for above, below in edges[np.argsort(hierarchy.depth[edges[:, 0]], kind="stable")].tolist():
        if inside[above]:
            inside[below], parent[below] = True, above
    size, pinned = inside.astype(int).tolist(), np.isin(np.arange(len(hierarchy)), list(marked)) & inside
    for column in hierarchy.order[::-1].tolist():
        if parent[column] >= 0:
            size[parent[column]] += size[column]
            pinned[parent[column]] |= pinned[column]
    order = np.lexsort((hierarchy.depth, -np.array(size), ~pinned))
    return sorted(order[: min(MOST_SLICES, inside.sum())].tolist()), np.array(parent), np.array(size)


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

    A slice's angle is its branch's share of the labels, so the smallest branches of a large hierarchy are left as gaps.
    """
    columns, parent, size = slices(hierarchy, root, marked)
    shown = np.asarray(values, dtype=float)[columns]
    shade = np.log10(1 + shown) if log else shown
    shade = np.nan_to_num(shade, nan=np.nanmin(shade, initial=0))
    ticks = [tick for tick in (0, 10, 100, 1000, 10**4, 10**5, 10**6) if tick <= np.nanmax(shown, initial=0)]
    bar = {"title": {"text": title, "side": "right"}, "thickness": 10, "len": 0.6, "outlinewidth": 0}
    if log:
        bar |= {"tickvals": np.log10(1 + np.array(ticks)), "ticktext": [f"{tick:,}" for tick in ticks]}
    outlined = np.isin(columns, list(marked))
    hover = [
        f"<b>{plotly_text(shorten(names[column], 80))}</b><br>{plotly_text(hierarchy.labels[column])}"
        f"<br>{title}: {'none' if np.isnan(value) else f'{value:,.0f}' if log else f'{value:.3g}'}"
        f"<br>{size[column] - 1:,} labels below"
        for column, value in zip(columns, shown, strict=True)
    ]
    sunburst = {
        "type": "sunburst",
        "ids": [str(column) for column in columns],
        "parents": ["" if parent[column] < 0 else str(parent[column]) for column in columns],
        "labels": [plotly_text(shorten(names[column], 22)) for column in columns],
        "values": size[columns],
        "branchvalues": "total",
        "hovertext": hover,
        "hoverinfo": "text",
        "leaf": {"opacity": 1},
        "insidetextorientation": "auto",
        "marker": {
            "colors": shade,
            "colorscale": [[0, "#dfe5ee"], [0.35, "#9cc3ec"], [1, "#14549c"]],
            "showscale": True,
            "colorbar": bar,
            "line": {"color": np.where(outlined, ORANGE, tint(GREY, 0.55)), "width": np.where(outlined, 2, 0.4)},
        },
    }
    layout = {"height": 560, "margin": dict.fromkeys("lrtb", 6), "uniformtext": {"minsize": 9, "mode": "hide"}}
    return go.Figure([sunburst], layout)

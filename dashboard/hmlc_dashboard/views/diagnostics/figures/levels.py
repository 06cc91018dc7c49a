"""Where in the hierarchy the labels and their rows are."""

import plotly.graph_objects as go

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.phrases import percent
from hmlc_core.diagnostics.statistics import level_table
from hmlc_core.wording import counted
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.icicle import MOST_SLICES, overview
from hmlc_dashboard.drawing.panel import Panel, canvas, log_axis

__all__ = ["hierarchy_by_support", "labels_per_level", "support_per_level"]

_FEW_LEVELS = 25


def hierarchy_by_support(data: Dataset, root: int | None = None) -> Panel:
    """The hierarchy, or what lies below one label, coloured by how many rows hold each label."""
    assert data.hierarchy is not None
    figure = overview(data.hierarchy, data.names, data.counts, "rows", log=True, root=root)
    sentence = (
        "Each column is a level, and each slice a label with its children to its right. Height shows the size of its"
        " branch, and colour its support: the rows that hold it."
    )
    if not data.hierarchy.is_tree:
        sentence += " A label with several parents stands under the deepest."
    if len(figure.data[0].ids) == MOST_SLICES:
        sentence += f" Only the {MOST_SLICES:,} largest branches are drawn."
    return Panel("hierarchy-by-support", "The hierarchy by support", sentence, figure)


def labels_per_level(data: Dataset) -> Panel:
    """How many labels each level has."""
    table = level_table(data)
    bars = [
        go.Bar(x=table["level"], y=labels, name=name, marker_color=colour, hovertemplate="level %{x}: %{y:,}")
        for name, labels, colour in (
            ("in use", table["labels_used"], theme.BLUE),
            ("never used", table["labels"] - table["labels_used"], theme.GREY),
        )
        if labels.any()
    ]
    figure = canvas(*bars, height=280, barmode="stack", xaxis=_level_axis(len(table)), yaxis_title="labels")
    widest = table["labels"].idxmax()
    sentence = f"Level {widest + 1} of {len(table):,} is the widest, with {counted(table['labels'][widest], 'label')}."
    return Panel("levels", "Labels per level", sentence, figure, table)


def support_per_level(data: Dataset) -> Panel:
    """How the rows thin out with depth."""
    table = level_table(data).dropna()
    lines = [
        go.Scatter(x=table["level"], y=table[column], name=name, line_color=colour, hovertemplate="%{y:,.0f} rows")
        for column, name, colour in (
            ("rows_reaching", "any of its labels", theme.GREY),
            ("max_support", "commonest label", theme.BLUE),
            ("median_support", "median label", theme.ORANGE),
        )
    ]
    rows = log_axis("rows", table["median_support"].min(), len(data))
    figure = canvas(*lines, height=280, xaxis=_level_axis(len(table)), yaxis=rows, hovermode="x unified")
    last = table.iloc[-1]
    sentence = (
        f"{percent(last['rows_reaching'] / len(data)).capitalize()} of all rows reach level {last['level']:,.0f}, "
        f"where the median label in use has {counted(round(last['median_support']), 'row')}."
    )
    return Panel("support-per-level", "Support per level", sentence, figure)


def _level_axis(levels: int) -> dict[str, object]:
    return {"title": "level (longest path from the top)", "dtick": 1 if levels <= _FEW_LEVELS else None}

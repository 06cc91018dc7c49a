"""How the labels are spread over the rows and over the hierarchy. Some figures can lay one data set over another."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import frequent_labels, labelset_table
from hmlc_core.diagnostics.statistics import labels_per_row, level_table, part_counts
from hmlc_core.diagnostics.suggestions import VARIANCE
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.wording import counted, percent, quoted, shorten
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.icicle import MOST_SLICES, overview
from hmlc_dashboard.drawing.panel import Panel, axis_names, canvas, hover_names, log_axis, name_axis

PART_COLOURS = {"train": theme.BLUE, "valid": theme.GREEN, "test": theme.ORANGE}
SPELLED_OUT = 300
MOST_MARKERS = 60
LEVEL_TITLE = "level (longest path from the top)"


def commonest_labels(data: Dataset, most: int) -> Panel:
    """Named bars, split by part."""
    columns = frequent_labels(data, most)
    totals = data.counts[columns]
    names = name_axis(axis_names(data, columns), range=[max(len(columns), 4) - 0.5, -0.5])
    figure = canvas(height=110 + 24 * max(len(columns), 9), barmode="stack", yaxis=names, xaxis_title="rows")
    for part, counts in (part_counts(data) or {"all rows": data.counts}).items():
        figure.add_bar(
            x=counts[columns],
            orientation="h",
            name=part,
            marker_color=PART_COLOURS.get(part, theme.BLUE),
            hovertext=hover_names(data, columns),
            customdata=totals,
            hovertemplate="%{hovertext}<br>%{x:,} of its %{customdata:,} rows",
        )
    used = np.count_nonzero(data.counts)
    sentence = (
        f"{quoted(data.names[columns[0]])} is in {percent(totals[0] / len(data))} of all rows."
        if len(columns) == used
        else f"These {len(columns)} of the {used:,} labels in use make up {percent(totals.sum() / data.Y.nnz)} of the "
        "label assignments in all rows."
    )
    return Panel("commonest-labels", "The commonest labels", sentence, figure)


def label_frequencies(*sets: Dataset) -> Panel:
    """Every label in use, from the commonest to the rarest."""
    figure = canvas(colorway=theme.CATEGORIES)
    sentences = []
    for data in sets:
        columns = frequent_labels(data, len(data.labels))
        counts = data.counts[columns]
        shown = _add_ranking(figure, data, counts / len(data), counts, "%{customdata:,} rows")
        figure.data[-1].hovertext = hover_names(data, columns[shown])
        sentences.append(
            f"The commonest label has {counted(counts[0], 'row')}, the median one {np.median(counts):,.0f} and the "
            f"rarest {counts[-1]:,}."
        )
    _fit_ranking_axes(figure, "labels", "share of all rows", "~p")
    return Panel("label-frequencies", "Label frequencies", _by_set(sets, sentences), figure)


def labelset_tail(*sets: Dataset) -> Panel:
    """Every labelset, from the commonest to the rarest."""
    figure = canvas(colorway=theme.CATEGORIES)
    sentences = []
    for data in sets:
        counts = distinct_labelsets(data.Y).counts
        covered = counts.cumsum() / len(data)
        shown = _add_ranking(figure, data, counts, covered, "%{y:,} rows; %{customdata:.1%} of rows so far")
        names = labelset_table(data, most=SPELLED_OUT)["labelset"]
        figure.data[-1].hovertext = [plotly_text(shorten(names.get(rank, ""), 90)) for rank in shown]
        once = np.sum(counts == 1)
        sentences.append(
            f"Half of all rows fall in {covered.searchsorted(0.5) + 1:,} of the {counted(len(counts), 'labelset')}; "
            f"{counted(once, 'labelset is', 'labelsets are')} seen only once ({percent(once / len(data))} of rows)."
        )
    _fit_ranking_axes(figure, "labelsets", "rows", ",")
    return Panel("labelset-tail", "The labelsets' long tail", _by_set(sets, sentences), figure)


def _add_ranking(figure: go.Figure, data: Dataset, heights: NDArray, custom: NDArray, hover: str) -> NDArray:
    """Draw a data set's falling curve, and return the ranks of its points.

    Its first points and both ends of each later flat run are enough to draw it exactly.
    """
    steps = np.flatnonzero(np.diff(heights))
    shown = np.unique([*range(min(len(heights), SPELLED_OUT)), *steps, *(steps + 1), len(heights) - 1])
    figure.add_scatter(
        x=shown + 1,
        y=heights[shown],
        name=_legend_name(data),
        mode="lines" if len(heights) > MOST_MARKERS else "lines+markers",
        customdata=custom[shown],
        hovertemplate=f"%{{x:,}}. %{{hovertext}}<br>{hover}<extra></extra>",
    )
    return shown


def _fit_ranking_axes(figure: go.Figure, what: str, measure: str, tickformat: str) -> None:
    last = max(curve.x[-1] for curve in figure.data)
    heights = np.concatenate([curve.y for curve in figure.data])
    title = f"{what}, the commonest first"
    figure.update_layout(
        xaxis=log_axis(title, 1, last) if last > MOST_MARKERS else _whole_axis(title, last, 15),
        yaxis=log_axis(measure, min(heights.min(), 1), heights.max(), tickformat),
    )


def row_sizes(*sets: Dataset) -> Panel:
    """How many labels the rows hold."""
    tables = [labels_per_row(data) for data in sets]
    series = [(_legend_name(data), table["rows"]) for data, table in zip(sets, tables, strict=True)]
    table = tables[0] if len(sets) == 1 else None
    if table is not None and "rows_specific" in table:
        series = [("with ancestors", table["rows"]), ("most specific labels only", table["rows_specific"])]
    widest = max(map(len, tables))
    figure = canvas(xaxis_title="labels in the row", yaxis={"title": "share of all rows", "tickformat": "~p"})
    for (name, rows), colour in zip(series, theme.CATEGORIES, strict=False):
        marks = {"y": rows / rows.sum(), "name": name, "customdata": rows, "marker_color": colour}
        marks["hovertemplate"] = "%{customdata:,} rows hold %{x}"
        if widest <= 30:
            figure.add_bar(**marks).update_xaxes(dtick=1 if widest <= 16 else 2)
        else:
            figure.add_scatter(
                **marks, mode="lines", line_shape="hvh", fill="tozeroy", fillcolor=theme.tint(colour, 0.2)
            )
    sentences = [
        f"A row holds {data.Y.nnz / len(data):.2f} labels on average, and at most {data.Y.getnnz(axis=1).max():,}."
        for data in sets
    ]
    return Panel("labels-per-row", "Labels per row", _by_set(sets, sentences), figure, table)


def _legend_name(data: Dataset) -> str:
    return plotly_text(shorten(data.name, 30))


def _by_set(sets: Sequence[Dataset], sentences: list[str]) -> str:
    if len(sets) == 1:
        return sentences[0]
    return " ".join(f"{data.name}: {text[0].lower()}{text[1:]}" for data, text in zip(sets, sentences, strict=True))


def spectrum(table: pd.DataFrame, m: int) -> Panel:
    """The variance of the training rows' labels that m components keep, from ``label_spectrum``."""
    kept = table["kept"][m - 1]
    figure = canvas(
        go.Bar(
            x=table["m"],
            y=table["variance"],
            name="in this component",
            marker_color=theme.GREY,
            hovertemplate="component %{x} holds %{y:.2%}<extra></extra>",
        ),
        go.Scatter(
            x=table["m"],
            y=table["kept"],
            name="kept by the first m",
            mode="lines+markers" if len(table) <= 30 else "lines",
            line_color=theme.BLUE,
            hovertemplate="m = %{x} keeps %{y:.1%}<extra></extra>",
        ),
        go.Scatter(
            x=[0.5, len(table) + 0.5],
            y=[VARIANCE] * 2,
            name=f"{VARIANCE:.0%}, the aim of the suggested m",
            mode="lines",
            line={"color": theme.GREY, "dash": "dot", "width": 1},
            hoverinfo="skip",
        ),
        go.Scatter(x=[m], y=[kept], name=f"m = {m}", mode="markers", marker={"color": theme.ORANGE, "size": 13}),
        height=380,
        xaxis=_whole_axis("m, the number of components", len(table), 20),
        yaxis={"title": "share of the labels' variance", "tickformat": ".0%", "range": [0, 1.04]},
    )
    sentence = (
        f"The model predicts m mixtures of labels, not each label. With m = {m} they keep {percent(kept)} of the "
        "variance of the training rows' labels. The steeper the curve, the more the labels go together."
    )
    return Panel("label-spectrum", "The label spectrum", sentence, figure, table)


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


def level_panels(data: Dataset) -> Iterator[Panel]:
    """How many labels each level has, and how the rows thin out with depth."""
    table = level_table(data)
    figure = canvas(height=280, barmode="stack", xaxis=_whole_axis(LEVEL_TITLE, len(table), 25), yaxis_title="labels")
    for name, labels, colour in (
        ("in use", table["labels_used"], theme.BLUE),
        ("never used", table["labels"] - table["labels_used"], theme.GREY),
    ):
        if labels.any():
            figure.add_bar(
                x=table["level"], y=labels, name=name, marker_color=colour, hovertemplate="level %{x}: %{y:,}"
            )
    widest = table["labels"].idxmax()
    sentence = f"Level {widest + 1} of {len(table):,} is the widest, with {counted(table['labels'][widest], 'label')}."
    yield Panel("levels", "Labels per level", sentence, figure, table)

    table = table.dropna()
    rows = log_axis("rows", table["median_support"].min(), len(data))
    figure = canvas(
        height=280,
        xaxis=_whole_axis(LEVEL_TITLE, len(table), 25),
        yaxis=rows,
        hovermode="x unified",
        colorway=theme.CATEGORIES,
    )
    names = {"max_support": "commonest label", "median_support": "median label", "rows_reaching": "any of its labels"}
    for column, name in names.items():
        figure.add_scatter(x=table["level"], y=table[column], name=name, hovertemplate="%{y:,.0f} rows")
    last = table.iloc[-1]
    sentence = (
        f"{percent(last['rows_reaching'] / len(data)).capitalize()} of all rows reach level {last['level']:,.0f}, "
        f"where the median label in use has {counted(round(last['median_support']), 'row')}."
    )
    yield Panel("support-per-level", "Support per level", sentence, figure)


def _whole_axis(title: str, last: int, most_ticks: int) -> dict:
    """An axis of whole numbers, with a tick at each if they are few."""
    return {"title": title, "dtick": 1 if last <= most_ticks else None}

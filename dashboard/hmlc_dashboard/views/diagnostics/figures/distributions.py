"""How the labels are spread over the rows. Most of these figures can lay one data set over another."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import frequent_labels, labelset_table
from hmlc_core.diagnostics.phrases import percent, quoted
from hmlc_core.diagnostics.statistics import labels_per_row, part_rows
from hmlc_core.diagnostics.suggestions import VARIANCE
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.wording import counted
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text, shorten
from hmlc_dashboard.drawing.panel import Panel, axis_names, canvas, hover_names, log_axis, name_axis

__all__ = ["PART_COLOURS", "commonest_labels", "label_frequencies", "labelset_tail", "row_sizes", "spectrum"]

PART_COLOURS = {"train": theme.BLUE, "valid": theme.GREEN, "test": theme.ORANGE}
SPELLED_OUT = 300


def commonest_labels(data: Dataset, most: int = 20) -> Panel:
    """Named bars, split by part."""
    columns = frequent_labels(data, most)
    counts = {part: data.Y[rows][:, columns].getnnz(axis=0) for part, rows in part_rows(data).items()}
    bars = [
        go.Bar(
            x=rows,
            orientation="h",
            name=part,
            marker_color=PART_COLOURS.get(part, theme.BLUE),
            hovertext=hover_names(data, columns),
            customdata=data.counts[columns],
            hovertemplate="%{hovertext}<br>%{x:,} of its %{customdata:,} rows",
        )
        for part, rows in (counts or {"all rows": data.counts[columns]}).items()
    ]
    names = name_axis(axis_names(data, columns), range=[max(len(columns), 4) - 0.5, -0.5])
    figure = canvas(*bars, height=110 + 24 * max(len(columns), 9), barmode="stack", yaxis=names, xaxis_title="rows")
    used = np.count_nonzero(data.counts)
    top = columns[0]
    sentence = (
        f"{quoted(data.names[top])} is in {percent(data.counts[top] / len(data))} of all rows."
        if len(columns) == used
        else f"These {len(columns)} of the {used:,} labels in use make up "
        f"{percent(data.counts[columns].sum() / data.Y.nnz)} of the label assignments in all rows."
    )
    return Panel("commonest-labels", "The commonest labels", sentence, figure)


def label_frequencies(*sets: Dataset) -> Panel:
    """Every label in use, from the commonest to the rarest."""
    curves = []
    sentences = []
    for data, name, colour in _styled(sets):
        columns = frequent_labels(data, len(data.labels))
        counts = data.counts[columns]
        shown = _corners(counts)
        curves.append(
            go.Scatter(
                x=shown + 1,
                y=counts[shown] / len(data),
                name=name,
                mode="lines+markers" if len(columns) <= 60 else "lines",
                line_color=colour,
                hovertext=hover_names(data, columns[shown]),
                customdata=counts[shown],
                hovertemplate="%{x:,}. %{hovertext}<br>%{customdata:,} rows<extra></extra>",
            )
        )
        sentences.append(
            f"The commonest label has {counted(counts[0], 'row')}, the median one {np.median(counts):,.0f} and the "
            f"rarest {counts[-1]:,}."
        )
    shares = log_axis(
        "share of all rows", min(curve.y[-1] for curve in curves), max(curve.y[0] for curve in curves), "~p"
    )
    figure = canvas(*curves, yaxis=shares, xaxis=_rank_axis("labels", max(curve.x[-1] for curve in curves)))
    return Panel("label-frequencies", "Label frequencies", _by_set(sets, sentences), figure)


def row_sizes(*sets: Dataset) -> Panel:
    """How many labels the rows hold."""
    tables = [labels_per_row(data) for data in sets]
    series = [(name, colour, table["rows"]) for (_, name, colour), table in zip(_styled(sets), tables, strict=True)]
    if len(sets) == 1 and sets[0].hierarchy is not None:
        series = [
            ("with ancestors", theme.BLUE, tables[0]["rows"]),
            ("most specific labels only", theme.ORANGE, tables[0]["rows_specific"]),
        ]
    widest = max(map(len, tables))
    figure = canvas(xaxis_title="labels in the row", yaxis={"title": "share of all rows", "tickformat": "~p"})
    for name, colour, rows in series:
        marks = {"y": rows / rows.sum(), "name": name, "customdata": rows, "marker_color": colour}
        marks["hovertemplate"] = "%{customdata:,} rows hold %{x}"
        if widest <= 30:
            figure.add_bar(**marks).update_xaxes(dtick=1 if widest <= 16 else 2)
        else:
            figure.add_scatter(
                **marks, mode="lines", line_shape="hvh", fill="tozeroy", fillcolor=theme.tint(colour, 0.2)
            )
    sentences = [
        f"A row holds {data.Y.nnz / len(data):.2f} labels on average, and at most {len(table) - 1:,}."
        for data, table in zip(sets, tables, strict=True)
    ]
    return Panel(
        "labels-per-row", "Labels per row", _by_set(sets, sentences), figure, tables[0] if len(sets) == 1 else None
    )


def labelset_tail(*sets: Dataset) -> Panel:
    """Every labelset, from the commonest to the rarest."""
    curves = []
    sentences = []
    for data, name, colour in _styled(sets):
        counts = distinct_labelsets(data.Y).counts
        names = labelset_table(data, most=SPELLED_OUT)["labelset"]
        shown = _corners(counts)
        covered = np.cumsum(counts) / len(data)
        curves.append(
            go.Scatter(
                x=shown + 1,
                y=counts[shown],
                name=name,
                mode="lines+markers" if len(counts) <= 60 else "lines",
                line_color=colour,
                hovertext=[plotly_text(shorten(names.get(rank, ""), 90)) for rank in shown],
                customdata=covered[shown],
                hovertemplate="%{x:,}. %{hovertext}<br>%{y:,} rows; %{customdata:.1%} of rows so far<extra></extra>",
            )
        )
        once = int((counts == 1).sum())
        sentences.append(
            f"Half of all rows fall in {covered.searchsorted(0.5) + 1:,} of the {counted(len(counts), 'labelset')}; "
            f"{counted(once, 'labelset is', 'labelsets are')} seen only once ({percent(once / len(data))} of rows)."
        )
    rows = log_axis("rows", 1, max(curve.y[0] for curve in curves))
    figure = canvas(*curves, yaxis=rows, xaxis=_rank_axis("labelsets", max(curve.x[-1] for curve in curves)))
    return Panel("labelset-tail", "The labelsets' long tail", _by_set(sets, sentences), figure)


def spectrum(table: pd.DataFrame, m: int) -> Panel:
    """The variance of the training rows' labels that m components keep, from ``label_spectrum``."""
    kept = table["kept"].iloc[m - 1]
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
        xaxis={"title": "m, the number of components", "dtick": 1 if len(table) <= 20 else None},
        yaxis={"title": "share of the labels' variance", "tickformat": ".0%", "range": [0, 1.04]},
    )
    sentence = (
        f"The model predicts m mixtures of labels, not each label. With m = {m} they keep {percent(kept)} of the "
        "variance of the training rows' labels. The steeper the curve, the more the labels go together."
    )
    return Panel("label-spectrum", "The label spectrum", sentence, figure, table)


def _styled(sets: Sequence[Dataset]) -> list[tuple[Dataset, str, str]]:
    return [
        (data, plotly_text(shorten(data.name, 30)), colour)
        for data, colour in zip(sets, theme.CATEGORIES, strict=False)
    ]


def _by_set(sets: Sequence[Dataset], sentences: list[str]) -> str:
    if len(sets) == 1:
        return sentences[0]
    return " ".join(f"{data.name}: {text[0].lower()}{text[1:]}" for data, text in zip(sets, sentences, strict=True))


def _corners(counts: NDArray) -> NDArray[np.intp]:
    """The places that draw a falling curve exactly: its first points, and both ends of each later flat run."""
    steps = np.flatnonzero(np.diff(counts))
    return np.unique([*range(min(len(counts), SPELLED_OUT)), *steps, *(steps + 1), len(counts) - 1])


def _rank_axis(what: str, count: int) -> dict[str, object]:
    title = f"{what}, the commonest first"
    return log_axis(title, 1, count) if count > 60 else {"title": title, "dtick": 1 if count <= 15 else None}

"""Charts that set methods side by side. The label frequencies are the grey dotted floor on each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hmlc_core.evaluation.measure_names import MEASURES
from hmlc_core.experiments.methods import BASELINE, METHODS
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text, shorten

__all__ = ["against", "label_cloud", "measure_bars", "precision_recall"]

HEIGHT = 390
_STYLES = {
    BASELINE: (theme.GREY, "dot"),
    "cssag": (theme.BLUE, "solid"),
    "strong": (theme.RED, "solid"),
    "top-l": (theme.SKY, "dash"),
    "h-svm": (theme.PURPLE, "solid"),
    "clus": (theme.GREEN, "solid"),
    "clus-forest": (theme.OLIVE, "solid"),
    "hierarchical-ppt": (theme.ORANGE, "solid"),
    "ppt": (theme.PINK, "solid"),
    "ppt-n": (theme.ORANGE, "longdash"),
    "ppt-c": (theme.RED, "dash"),
    "ppt-n-c": (theme.PURPLE, "dash"),
    "pt1": (theme.SKY, "dashdot"),
    "pt2": (theme.GREEN, "dashdot"),
    "pt3": (theme.OLIVE, "dashdot"),
    "rakel": (theme.PINK, "dashdot"),
}


def measure_bars(table: pd.DataFrame, measure: str, published: pd.DataFrame) -> go.Figure:
    """A bar per method, with its 95% interval if it has one, and a hatched bar per published figure.

    A method without a value keeps its place, so that nothing moves as results arrive.
    """
    about, values = MEASURES[measure], table[measure]
    ends = [table.get(f"{measure}_{end}", values) for end in ("low", "high")]
    names = [METHODS[name].title for name in table.index]
    theirs = published[published.measure == measure]
    their_names = [f"{method}, published" for method in theirs.method]
    figure = go.Figure(
        go.Bar(
            x=values.tolist(),
            y=names,
            name="Measured here",
            orientation="h",
            marker_color=[theme.tint(_STYLES[name][0], 0.8) for name in table.index],
            error_x={
                "visible": f"{measure}_low" in table,
                "array": (ends[1] - values).tolist(),
                "arrayminus": (values - ends[0]).tolist(),
                "color": "#737c8c",
                "thickness": 1.5,
                "width": 4,
            },
            hovertemplate="%{y}: %{x:.4f}<extra></extra>",
        )
    )
    figure.add_bar(
        x=theirs.value.tolist(),
        y=their_names,
        name="Published",
        orientation="h",
        marker={"color": theme.tint(theme.GREY, 0.15), "line": {"color": theme.GREY, "width": 1}},
        marker_pattern={"shape": "/", "fgcolor": theme.GREY, "fillmode": "overlay", "size": 6, "solidity": 0.2},
        hovertext=(theirs.source + "<br>" + theirs.settings).tolist(),
        hovertemplate="%{y}: %{x:.3f}<br>%{hovertext}<extra></extra>",
    )
    reach = [*ends[1].fillna(0), *theirs.value]
    texts = [f"  {value:{about.digits}}" if np.isfinite(value) else "  –" for value in (*values, *theirs.value)]
    figure.add_scatter(
        x=reach, y=names + their_names, text=texts, mode="text", textposition="middle right", hoverinfo="skip"
    )
    if BASELINE in table.index and np.isfinite(values[BASELINE]):
        figure.add_vline(values[BASELINE], line={"color": theme.GREY, "dash": "dot", "width": 1.5})
    _frame(figure, f"{about.title} ({'lower' if about.lower_is_better else 'higher'} is better)", None)
    figure.update_xaxes(range=[0, 1.2 * max(reach) or 1])
    # Room for the most published figures, so that two measures side by side keep their rows level.
    n_rows = len(table) + max(published.measure.value_counts(), default=0)
    figure.update_yaxes(range=[n_rows - 0.5, -0.5], showgrid=False)
    return figure.update_layout(height=70 + 30 * n_rows, showlegend=False, barmode="overlay", bargap=0.3)


def precision_recall(
    curves: Mapping[str, pd.DataFrame], marks: Mapping[str, tuple[float, float]], marked: str
) -> go.Figure:
    """Each method's curve, with a diamond at the (recall, precision) of the present setting."""
    figure = go.Figure()
    for name, curve in curves.items():
        level_start = pd.concat([curve.head(1).assign(recall=0.0), curve])
        _line(figure, name, level_start.recall, level_start.precision, "recall %{x:.3f}, precision %{y:.3f}")
    for name, (recall, precision) in marks.items():
        figure.add_scatter(
            x=[recall],
            y=[precision],
            name=f"{METHODS[name].title} at {marked}",
            mode="markers",
            marker={"symbol": "diamond", "size": 13, "color": _STYLES[name][0], "line": {"width": 1, "color": "white"}},
            legendgroup=name,
            showlegend=False,
            hovertemplate="%{fullData.name}<br>recall %{x:.2f}, precision %{y:.2f}<extra></extra>",
        )
    if marks:
        key = {"symbol": "diamond", "size": 11, "color": theme.GREY}
        figure.add_scatter(x=[None], y=[None], name=marked, mode="markers", marker=key)
    _frame(figure, "Recall: share of true labels found", "Precision: share of picks that are true")
    return figure.update_xaxes(range=[0, 1.01]).update_yaxes(range=[0, 1.02])


def against(table: pd.DataFrame, parameter: str, measure: str, title: str, now: float | None = None) -> go.Figure:
    """A line per method of a measure against a parameter, with an upright line at its present value."""
    figure = go.Figure()
    for name, rows in table.groupby("method", sort=False):
        # A method that ignores the parameter is a level line, without points.
        points = len(rows) <= 20 and (rows[measure].nunique() > 1 or len(rows) == 1)
        _line(figure, name, rows[parameter], rows[measure], "%{y:.3f}", points=points)
    _frame(figure, title, MEASURES[measure].title)
    values = sorted(table[parameter].unique().tolist())
    if now is not None and values[0] <= now <= values[-1]:
        upright = {"color": theme.GREY, "width": 1}
        key = {"symbol": "line-ns", "size": 12, "line": upright}
        figure.add_scatter(x=[None], y=[None], name=f"{parameter} = {now:g} now", mode="markers", marker=key)
        figure.add_vline(now, line=upright)
    if len(values) <= 20:
        figure.update_xaxes(tickvals=values, type="log" if parameter == "m" else "linear")
    if measure == "build_seconds":
        figure.update_yaxes(type="log", tickvals=[step * 10.0**power for power in range(-3, 4) for step in (1, 3)])
    return figure.update_layout(hovermode="x unified")


def label_cloud(
    labels: pd.DataFrame, floor: pd.DataFrame | None, names: Sequence[str], chosen: int | None
) -> go.Figure:
    """One method's average precision on each label against the label's training rows. A point carries its column."""
    figure, method = go.Figure(), labels.method.iloc[0]
    size = 5 if len(labels) > 200 else 9
    for rows in (labels,) if floor is None else (floor, labels):
        name = rows.method.iloc[0]
        figure.add_scatter(
            x=rows.training_rows.clip(lower=0.7).tolist(),
            y=rows.average_precision.tolist(),
            name=METHODS[name].title,
            mode="markers",
            marker={"size": size if name == method else 0.6 * size, "color": theme.tint(_STYLES[name][0], 0.6)},
            unselected={"marker": {"opacity": 1}},
            customdata=rows[["column", "training_rows"]].to_numpy().tolist(),
            text=[plotly_text(shorten(names[column], 60)) for column in rows.column],
            hovertemplate="%{text}<br>%{customdata[1]} training rows, average precision %{y:.3f}<extra></extra>",
        )
    for row in labels[labels.column == chosen].itertuples():
        ring = {"symbol": "circle-open", "size": 16, "color": theme.RED, "line": {"width": 2.5}}
        at = {"x": [max(row.training_rows, 0.7)], "y": [row.average_precision]}
        figure.add_scatter(**at, name="Chosen label", mode="markers", marker=ring, hoverinfo="skip")
    _frame(figure, "Training rows that hold the label", "The label's average precision")
    figure.update_xaxes(type="log", tickvals=[0.7, *10 ** np.arange(7)], ticktext=["0", *map(str, 10 ** np.arange(7))])
    return figure.update_yaxes(range=[-0.03, 1.04])


def _line(figure: go.Figure, name: Any, x: pd.Series, y: pd.Series, hover: str, points: bool = False) -> None:
    colour, dash = _STYLES[name]
    figure.add_scatter(
        x=x.tolist(),
        y=y.tolist(),
        name=METHODS[name].title,
        legendgroup=name,
        mode="lines+markers" if points or len(x) == 1 else "lines",
        line={"color": colour, "dash": dash, "width": 2.2},
        hovertemplate=hover,
    )


def _frame(figure: go.Figure, across: str, up: str | None) -> None:
    figure.update_layout(
        height=HEIGHT,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        xaxis={"title": across, "showgrid": True},
        yaxis={"title": up},
        showlegend=True,
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0, "tracegroupgap": 0},
    )

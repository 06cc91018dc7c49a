"""Charts that set methods or predictors side by side. ``styles`` says how to draw each, by name."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hmlc_core.evaluation.lead_interval import Estimate
from hmlc_core.evaluation.measure_names import MEASURES, Measure
from hmlc_core.evaluation.paper_figure import CurveKind
from hmlc_core.experiments.methods import BASELINE
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.views.compare.styles import Style

__all__ = ["against", "cafa_curves", "frame", "measure_bars", "precision_recall"]

HEIGHT = 390
Styles = Mapping[str, Style]


def measure_bars(
    values: pd.Series,
    estimates: Mapping[str, Estimate],
    measure: Measure,
    styles: Styles,
    published: pd.DataFrame | None = None,
    n_rows: int = 0,
) -> go.Figure:
    """A bar for each value, with its 95% interval if it has an estimate, and a hatched bar per published figure.

    A missing value keeps its place, so that nothing moves as results arrive. ``n_rows`` leaves room for more bars.
    """
    ends = np.array(
        [estimates[name].interval() if name in estimates else (value, value) for name, value in values.items()]
    )
    names = [_title(styles[name]) for name in values.index]
    above = (ends[:, 1] - values).clip(0).tolist()
    below = (values - ends[:, 0]).clip(0).tolist()
    figure = go.Figure()
    figure.add_bar(
        x=values.tolist(),
        y=names,
        name="Measured here",
        orientation="h",
        marker_color=[theme.tint(styles[name].colour, 0.6 * styles[name].opacity) for name in values.index],
        error_x={
            "visible": bool(estimates),
            "array": above,
            "arrayminus": below,
            "color": "#6b7484",
            "thickness": 1.5,
            "width": 4,
        },
        hovertemplate="%{y}: %{x:.4f}<extra></extra>",
    )
    written = values.tolist()
    reach = np.nan_to_num(np.fmax(ends[:, 1], values)).tolist()
    if published is not None and len(published):
        names += [f"{method}, published" for method in published.method]
        written = [*written, *published.value]
        reach = [*reach, *published.value]
        figure.add_bar(
            x=published.value.tolist(),
            y=names[len(values) :],
            name="Published",
            orientation="h",
            marker={"color": theme.tint(theme.GREY, 0.15), "line": {"color": theme.GREY, "width": 1}},
            marker_pattern={"shape": "/", "fgcolor": theme.GREY, "fillmode": "overlay", "size": 6, "solidity": 0.2},
            hovertext=(published.source + "<br>" + published.settings).tolist(),
            hovertemplate="%{y}: %{x:.3f}<br>%{hovertext}<extra></extra>",
        )
    texts = [f"  {value:{measure.digits}}" if np.isfinite(value) else "  –" for value in written]
    figure.add_scatter(
        x=reach, y=names, text=texts, mode="text", textposition="middle right", hoverinfo="skip", cliponaxis=False
    )
    if styles.get(BASELINE) is not None and np.isfinite(values.get(BASELINE, np.nan)):
        figure.add_vline(values[BASELINE], line={"color": theme.GREY, "dash": "dot", "width": 1.5})
    frame(figure, f"{'Lower' if measure.lower_is_better else 'Higher'} is better", None)
    n_rows = max(n_rows, len(names))
    figure.update_xaxes(range=[0, 1.05 * max(reach) or 1])
    figure.update_yaxes(range=[n_rows - 0.5, -0.5], showgrid=False, type="category")
    return figure.update_layout(height=70 + 30 * n_rows, showlegend=False, barmode="overlay", bargap=0.3, margin_r=48)


def precision_recall(
    curves: Mapping[str, pd.DataFrame], marks: Mapping[str, tuple[float, float]], marked: str, styles: Styles
) -> go.Figure:
    """Each method's pooled curve, with a diamond at the (recall, precision) of the present setting."""
    figure = go.Figure()
    for name, curve in curves.items():
        level_start = pd.concat([curve.head(1).assign(recall=0.0), curve])
        _line(figure, styles[name], level_start.recall, level_start.precision, "recall %{x:.3f}, precision %{y:.3f}")
    for name, (recall, precision) in marks.items():
        _diamond(figure, styles[name], recall, precision, f"at {marked}")
    if marks:
        key = {"symbol": "diamond", "size": 11, "color": theme.GREY}
        figure.add_scatter(x=[None], y=[None], name=marked, mode="markers", marker=key)
    frame(figure, "Recall: share of true labels found", "Precision: share of picks that are true")
    return figure.update_xaxes(range=[0, 1.01]).update_yaxes(range=[0, 1.02])


def cafa_curves(curves: pd.DataFrame, kind: CurveKind, styles: Styles) -> go.Figure:
    """Each predictor's curve in one namespace, with a diamond at its best threshold."""
    figure = go.Figure()
    for name, curve in curves.groupby("predictor", sort=False):
        hover = "threshold %{customdata:.2f}: %{x:.3f}, %{y:.3f}"
        _line(figure, styles[name], curve[kind.across], curve[kind.up], hover, customdata=curve.threshold.tolist())
        best = kind.best(curve)
        _diamond(figure, styles[name], best[kind.across], best[kind.up], f"at {best.threshold:g}")
    frame(figure, kind.across_title, kind.up_title)
    return figure.update_xaxes(range=[0, 1.01 * kind.reach(curves)]).update_yaxes(range=[0, 1.02 * kind.reach(curves)])


def against(
    table: pd.DataFrame, parameter: str, measure: str, title: str, styles: Styles, now: float | None = None
) -> go.Figure:
    """A line per method of a measure against a parameter, with an upright line at its present value."""
    figure = go.Figure()
    for name, rows in table.groupby("method", sort=False):
        # A method that ignores the parameter is a level line, without points.
        has_points = len(rows) <= 20 and rows[measure].nunique() > 1
        _line(figure, styles[name], rows[parameter], rows[measure], "%{y:.3f}", has_points=has_points)
    frame(figure, title, MEASURES[measure].title)
    values = sorted(table[parameter].unique().tolist())
    if now is not None and values[0] <= now <= values[-1]:
        upright = {"color": theme.GREY, "width": 1}
        key = {"symbol": "line-ns", "size": 12, "line": upright}
        figure.add_scatter(x=[None], y=[None], name=f"{parameter} = {now:g} now", mode="markers", marker=key)
        figure.add_vline(now, line=upright)
    if len(values) <= 20:
        ticks = values if len(values) <= 10 else values[::2]
        figure.update_xaxes(tickvals=ticks, tickangle=0, type="log" if parameter == "m" else "linear")
    if measure == "build_seconds":
        figure.update_yaxes(type="log", tickvals=[step * 10.0**power for power in range(-3, 4) for step in (1, 3)])
    return figure.update_layout(hovermode="x unified")


def frame(figure: go.Figure, across: str, up: str | None) -> None:
    """Give a figure its axes' titles, and its legend below."""
    figure.update_layout(
        height=HEIGHT,
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        xaxis={"title": across, "showgrid": True},
        yaxis={"title": up},
        showlegend=True,
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0, "tracegroupgap": 0},
    )


def _line(
    figure: go.Figure, style: Style, x: pd.Series, y: pd.Series, hover: str, *, has_points: bool = False, **options: Any
) -> None:
    figure.add_scatter(
        x=x.tolist(),
        y=y.tolist(),
        name=_title(style),
        legendgroup=_title(style),
        mode="lines+markers" if has_points or len(x) == 1 else "lines",
        line={"color": style.colour, "dash": style.dash, "width": 2.2},
        opacity=style.opacity,
        hovertemplate=hover,
        **options,
    )


def _diamond(figure: go.Figure, style: Style, x: float, y: float, where: str) -> None:
    figure.add_scatter(
        x=[x],
        y=[y],
        name=f"{_title(style)} {where}",
        mode="markers",
        marker={"symbol": "diamond", "size": 13, "color": style.colour, "line": {"width": 1, "color": "white"}},
        legendgroup=_title(style),
        showlegend=False,
        hovertemplate="%{fullData.name}<br>%{x:.2f}, %{y:.2f}<extra></extra>",
    )


def _title(style: Style) -> str:
    return plotly_text(style.title)

"""Drawing the chart that a finding describes."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import (
    Bars,
    CountHistogram,
    FeatureByRow,
    FeatureHistogram,
    Finding,
    Shortcuts,
)
from hmlc_core.wording import shorten
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.panel import canvas, name_axis
from hmlc_dashboard.views.diagnostics.figures.distributions import PART_COLOURS

HEIGHT = 270
MOST_BARS = 8
MOST_BINS = 12
# One bin starts at 6, so that the labels that are too rare to learn have bins of their own.
BIN_STARTS = np.array([0, 1, 2, 3, 6, 11, 31, 101, 301, 1001, 3001, 10_001, 100_001, 5_000_001])


def finding_figure(finding: Finding, data: Dataset) -> go.Figure:
    """The evidence for a finding of ``diagnose(data)``."""
    figure = canvas(height=HEIGHT)
    match chart := finding.chart:
        case Bars():
            _bars(figure, chart)
        case CountHistogram():
            _count_histogram(figure, chart)
        case FeatureHistogram():
            _feature_histogram(figure, chart, data)
        case FeatureByRow():
            _feature_by_row(figure, chart.column, data)
        case Shortcuts():
            _shortcuts(figure, chart.names[:3])
    return figure


def _bars(figure: go.Figure, chart: Bars) -> None:
    """The first few cases by name."""
    names = list(chart.names)
    shown = names[:MOST_BARS]
    are_shares = chart.axis.startswith("share")
    colours = theme.CATEGORIES if len(chart.series) > 1 else [theme.ORANGE]
    for (name, values), colour in zip(chart.series.items(), colours, strict=False):
        figure.add_bar(
            x=np.asarray(values)[:MOST_BARS],
            orientation="h",
            name=name,
            marker_color=PART_COLOURS.get(name, colour),
            hovertext=[plotly_text(shorten(text, 140)) for text in shown],
            hovertemplate=f"%{{hovertext}}<br>%{{x:{'.1%' if are_shares else ','}}}",
        )
    are_few = not are_shares and np.max(sum(bar.x for bar in figure.data)) <= 10
    title = chart.axis + (f" (the first {MOST_BARS} of {len(names):,})" if len(names) > MOST_BARS else "")
    figure.update_layout(
        barmode=chart.mode,
        xaxis={"title": title, "tickformat": "~p" if are_shares else ",", "dtick": 1 if are_few else None},
        yaxis=name_axis(shown, 44, range=[max(len(shown), 3) - 0.5, -0.5]),
    )


def _count_histogram(figure: go.Figure, chart: CountHistogram) -> None:
    """The bins widen with the count."""
    heights = np.bincount(np.digitize(chart.counts, BIN_STARTS) - 1)
    starts = BIN_STARTS[: len(heights)]
    names = [
        _short(start) if start == end else f"{_short(start)}–{_short(end)}"
        for start, end in zip(starts, BIN_STARTS[1:] - 1, strict=False)
    ]
    is_flagged = np.isin(starts, chart.flagged)
    for name, chosen, colour in zip(chart.legend, (is_flagged, ~is_flagged), (theme.ORANGE, theme.GREY), strict=True):
        figure.add_bar(
            x=np.flatnonzero(chosen),
            y=heights[chosen],
            name=name,
            marker_color=colour,
            texttemplate="%{y:,}",
            textposition="outside",
            hoverinfo="skip",
        )
    figure.update_layout(
        barmode="stack",
        xaxis=name_axis(names, title=chart.axis),
        yaxis={"title": chart.items, "range": [0, heights.max() * 1.15]},
    )


def _short(count: int) -> str:
    return str(count) if count < 1000 else f"{count // 1000}k"


def _feature_histogram(figure: go.Figure, chart: FeatureHistogram, data: Dataset) -> None:
    """The bars are shares of each group. Missing cells have the last bar."""
    values = _values(data, chart.column)
    is_known = np.isfinite(values)
    starts = np.unique(values[is_known])
    if len(starts) > MOST_BINS:
        cuts = _round_cuts(*np.quantile(starts, [0.01, 0.99]))
        starts = np.append(-np.inf, cuts)
        names = [f"< {cuts[0]:.8g}", *(f"{cut:.8g}+" for cut in cuts)]
    else:
        names = [f"{start:.4g}" for start in starts]
    if not is_known.all():
        names.append("missing")
    bins = np.where(is_known, np.digitize(values, starts) - 1, len(starts))
    for place, (name, rows) in enumerate(chart.groups.items()):
        figure.add_bar(
            y=np.bincount(bins[rows], minlength=len(names)) / len(bins[rows]),
            name=plotly_text(name),
            marker_color=PART_COLOURS.get(name, theme.GREY if place else theme.ORANGE),
        )
    figure.update_layout(
        xaxis=name_axis(names, title=plotly_text(shorten(data.feature_names[chart.column], 60))),
        yaxis={"title": "share of those rows", "tickformat": ".0%", "hoverformat": ".1%"},
    )


def _round_cuts(low: float, high: float) -> NDArray:
    """About ten round numbers between two others."""
    least_step = (high - low) / MOST_BINS
    steps = 10 ** np.floor(np.log10(least_step)) * np.array([1, 2, 5, 10])
    step = steps[steps.searchsorted(least_step)]
    # Adding 0 turns -0 into 0.
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _feature_by_row(figure: go.Figure, column: int, data: Dataset) -> None:
    rows = np.arange(0, len(data), 1 + len(data) // 1000)
    figure.add_scatter(
        x=rows + 1,
        y=_values(data, column)[rows],
        name=plotly_text(shorten(data.feature_names[column], 40)),
        mode="markers",
        marker={"color": theme.ORANGE, "size": 4},
    )
    figure.update_layout(xaxis_title="row", yaxis_title="value")


def _values(data: Dataset, column: int) -> NDArray:
    return sparse.csr_matrix(data.X[:, [column]], dtype=float).toarray().ravel()


def _shortcuts(figure: go.Figure, paths: NDArray) -> None:
    """Each shortcut is an arc over the longer way."""
    along = np.linspace(0, 2, 21)
    for y, names in enumerate(paths):
        arc = y - 0.35 * along * (2 - along)
        figure.add_scatter(
            x=along, y=arc, name="redundant edge", mode="lines", line_color=theme.ORANGE, showlegend=y == 0
        )
        figure.add_scatter(
            x=[0, 1, 2],
            y=[y] * 3,
            name="the longer way, from parent (left) to child",
            mode="lines+markers+text",
            text=[plotly_text(shorten(name, 28)) for name in names],
            textposition="bottom center",
            marker={"color": theme.GREY, "size": 10},
            showlegend=y == 0,
        )
    figure.update_traces(hoverinfo="skip")
    figure.update_layout(xaxis={"visible": False, "range": [-0.5, 2.5]}, yaxis={"visible": False, "range": [2.6, -0.5]})

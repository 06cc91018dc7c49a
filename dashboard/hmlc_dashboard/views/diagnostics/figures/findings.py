"""The figure that goes with each kind of finding."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.labels import RARE, examples_per_label
from hmlc_core.diagnostics.findings import Finding
from hmlc_core.diagnostics.statistics import part_rows
from hmlc_core.edits.draft import feature_origins
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text, shorten
from hmlc_dashboard.drawing.panel import Panel, canvas, name_axis
from hmlc_dashboard.views.diagnostics.figures.distributions import PART_COLOURS

__all__ = ["finding_panel"]

HEIGHT = 270
MOST_BARS = 8
_BIN_STARTS = np.array([0, 1, 2, 3, RARE + 1, 11, 31, 101, 301, 1001, 3001, 10_001, 100_001, 5_000_001])


def finding_panel(finding: Finding, data: Dataset) -> Panel:
    """A finding's title, evidence, figure and table."""
    figure = _FIGURES[finding.kind](finding.table, data).update_layout(height=HEIGHT)
    return Panel(finding.kind.replace("_", "-"), finding.title, finding.evidence, figure, finding.table)


def _bars(
    names: Iterable[str], series: dict[str, Any], axis: str, *, shares: bool = False, mode: str = "group"
) -> go.Figure:
    """The first few cases by name."""
    every = list(names)
    shown = every[:MOST_BARS]
    digits = ".1%" if shares else ","
    colours = [theme.ORANGE] if len(series) == 1 else theme.CATEGORIES
    bars = [
        go.Bar(
            x=np.asarray(values)[:MOST_BARS],
            orientation="h",
            name=name,
            marker_color=PART_COLOURS.get(name, colour),
            hovertext=[plotly_text(shorten(text, 140)) for text in shown],
            hovertemplate=f"%{{hovertext}}<br>%{{x:{digits}}}",
        )
        for (name, values), colour in zip(series.items(), colours, strict=False)
    ]
    small = not shares and np.sum([bar.x for bar in bars], axis=0).max() <= 10
    title = axis + (f" (the first {MOST_BARS} of {len(every):,})" if len(every) > MOST_BARS else "")
    return canvas(
        *bars,
        barmode=mode,
        xaxis={"title": title, "tickformat": "~p" if shares else ",", "dtick": 1 if small else None},
        yaxis=name_axis(shown, 44, range=[max(len(shown), 3) - 0.5, -0.5]),
    )


def _binned(counts: NDArray, flagged: range, legend: tuple[str, str], axes: tuple[str, str]) -> go.Figure:
    """A histogram of counts in widening bins, with those of the finding picked out."""
    heights = np.bincount(np.searchsorted(_BIN_STARTS, counts, side="right") - 1)
    starts = _BIN_STARTS[: len(heights)]
    ends = _BIN_STARTS[1 : len(heights) + 1] - 1
    names = [
        _short(start) if start == end else f"{_short(start)}–{_short(end)}"
        for start, end in zip(starts, ends, strict=True)
    ]
    figure = canvas(xaxis=name_axis(names, title=axes[0]), barmode="stack")
    figure.update_yaxes(title=axes[1], range=[0, heights.max() * 1.15])
    picked = np.isin(starts, flagged)
    for name, chosen, colour in zip(legend, (picked, ~picked), (theme.ORANGE, theme.GREY), strict=True):
        text = {"texttemplate": "%{y:,}", "textposition": "outside", "hoverinfo": "skip"}
        figure.add_bar(x=np.flatnonzero(chosen), y=heights[chosen], name=name, marker_color=colour, **text)
    return figure


def _short(count: int) -> str:
    return str(count) if count < 1000 else f"{count // 1000}k"


def _rare(table: pd.DataFrame, data: Dataset) -> go.Figure:
    counts, where = examples_per_label(data)
    return _binned(counts, range(1, RARE + 1), ("too rare", "other labels"), (f"{where} that hold the label", "labels"))


def _unseen_labelsets(table: pd.DataFrame, data: Dataset) -> go.Figure:
    labelsets = distinct_labelsets(data.Y)
    seen = np.bincount(labelsets.of_row[data.train_rows], minlength=len(labelsets))[labelsets.of_row[data.test_rows]]
    return _binned(seen, range(1), ("unseen", "seen"), ("training rows with the same labelset", "test rows"))


def _label_drift(table: pd.DataFrame, data: Dataset) -> go.Figure:
    labels = table[~table.index.duplicated()]
    shares = {part: data.Y[rows].getnnz(axis=0)[labels.index] / len(rows) for part, rows in part_rows(data).items()}
    return _bars(labels["name"], shares, "share of the part's rows", shares=True)


def _identical(table: pd.DataFrame, data: Dataset) -> go.Figure:
    groups = table.groupby("group")
    names = groups["name"].agg(lambda names: " = ".join(shorten(name, 20) for name in names))
    return _bars(names, {"rows of each label in the group": groups["rows"].first()}, "rows")


def _implied(table: pd.DataFrame, data: Dataset) -> go.Figure:
    names = [f"{shorten(line.name, 20)} → {shorten(line.implied_name, 20)}" for line in table.itertuples()]
    series = {"rows of the implied label (second)": table["implied_rows"], "rows of the first": table["rows"]}
    return _bars(names, series, "rows", mode="overlay")


def _groups(table: pd.DataFrame, series: dict[str, Any]) -> go.Figure:
    """Each group of copies, named after its first row."""
    groups = table.groupby("group")["row"].agg(["first", "size"])
    names = [f"{shorten(first, 28)} and {size - 1:,} more" for first, size in groups.itertuples(index=False)]
    return _bars(names, series, "rows in the group", mode="stack")


def _leaking(table: pd.DataFrame, data: Dataset) -> go.Figure:
    counts = table.value_counts(["group", "part"]).unstack(fill_value=0).sort_index()
    return _groups(table, {part: counts[part] for part in PART_COLOURS if part in counts})


def _conflicting(table: pd.DataFrame, data: Dataset) -> go.Figure:
    counts = table.value_counts(["group", "labelset"]).groupby("group")
    return _groups(table, {"with the commonest labelset": counts.max(), "with another": counts.sum() - counts.max()})


def _near_copies(table: pd.DataFrame, data: Dataset) -> go.Figure:
    nearest = table.drop_duplicates("test_row")
    series = {"words that a test row shares with a training row": nearest["word_share"]}
    return _bars(nearest["test_row"], series, "share of words", shares=True)


def _redundant(table: pd.DataFrame, data: Dataset) -> go.Figure:
    """The first few shortcuts, each as an arc over the longer way."""
    lines = table.head(3)
    along = np.linspace(0, 2, 21)
    figure = canvas(xaxis={"visible": False, "range": [-0.5, 2.5]}, yaxis={"visible": False, "range": [2.6, -0.5]})
    for y, line in enumerate(lines.itertuples()):
        first = {"showlegend": y == 0, "hoverinfo": "skip"}
        arc = y - 0.35 * along * (2 - along)
        figure.add_scatter(x=along, y=arc, name="redundant edge", mode="lines", line_color=theme.ORANGE, **first)
        figure.add_scatter(
            x=[0, 1, 2],
            y=[y] * 3,
            name="the longer way, from parent (left) to child",
            mode="lines+markers+text",
            text=[plotly_text(shorten(name, 28)) for name in (line.parent_name, line.via_name, line.child_name)],
            textposition="bottom center",
            marker={"color": theme.GREY, "size": 10},
            **first,
        )
    return figure


def _values(data: Dataset, column: int) -> NDArray[np.float64]:
    values = data.X[:, [column]]
    return np.ravel(values.toarray() if sparse.issparse(values) else values).astype(float)


def _round_cuts(low: float, high: float) -> NDArray[np.float64]:
    """About ten round numbers between two others."""
    unit = 10 ** np.floor(np.log10((high - low) / 12))
    step = next(unit * factor for factor in (1, 2, 5, 10) if high - low <= 12 * unit * factor)
    return np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0


def _histograms(data: Dataset, column: int, groups: dict[str, tuple[NDArray, str]]) -> go.Figure:
    """One feature's values in some groups of rows, as shares of each group; missing cells have the last bar."""
    values = _values(data, column)
    known = np.isfinite(values)
    starts = np.unique(values[known])
    names = [f"{start:.4g}" for start in starts[:13]]
    if len(starts) > 12:
        cuts = _round_cuts(*np.quantile(starts, [0.01, 0.99]))
        starts = np.array([-np.inf, *cuts])
        names = [f"< {cuts[0]:.8g}", *(f"{cut:.8g}+" for cut in cuts)]
    if not known.all():
        names.append("missing")
    bins = np.where(known, np.searchsorted(starts, values, side="right") - 1, len(starts))
    bars = [
        go.Bar(y=np.bincount(bins[rows], minlength=len(names)) / len(bins[rows]), name=name, marker_color=colour)
        for name, (rows, colour) in groups.items()
    ]
    title = plotly_text(shorten(data.feature_names[column], 60))
    shares = {"title": "share of those rows", "tickformat": ".0%", "hoverformat": ".1%"}
    return canvas(*bars, xaxis=name_axis(names, title=title), yaxis=shares)


def _giveaway(table: pd.DataFrame, data: Dataset) -> go.Figure:
    held = data.Y[:, [data.labels.index(table["label"].iloc[0])]].toarray().ravel()
    name = plotly_text(shorten(table["name"].iloc[0], 40))
    return _histograms(
        data, table.index[0], {f"rows with {name}": (held, theme.ORANGE), "other rows": (~held, theme.GREY)}
    )


def _feature_drift(table: pd.DataFrame, data: Dataset) -> go.Figure:
    return _histograms(
        data, table.index[0], {part: (rows, PART_COLOURS[part]) for part, rows in part_rows(data).items()}
    )


def _identifier(table: pd.DataFrame, data: Dataset) -> go.Figure:
    rows = np.arange(0, len(data), 1 + len(data) // 1000)
    name = plotly_text(shorten(table["feature"].iloc[0], 40))
    marker = {"color": theme.ORANGE, "size": 4}
    dots = go.Scatter(x=rows + 1, y=_values(data, table.index[0])[rows], name=name, mode="markers", marker=marker)
    return canvas(dots, xaxis_title="row", yaxis_title="value")


def _constant(table: pd.DataFrame, data: Dataset) -> go.Figure:
    return _bars(
        ["constant", "the others"], {"features": [len(table), len(set(feature_origins(data))) - len(table)]}, "features"
    )


_FIGURES: dict[str, Callable[[pd.DataFrame, Dataset], go.Figure]] = {
    "rare_labels": _rare,
    "unused_labels": lambda _, data: _binned(
        data.counts, range(1), ("unused", "used"), ("rows that hold the label", "labels")
    ),
    "universal_labels": lambda table, _: _bars(table["name"], {"rows with the label": table["rows"]}, "rows"),
    "empty_rows": lambda _, data: _binned(
        np.diff(data.Y.indptr), range(1), ("no label", "labelled"), ("labels in the row", "rows")
    ),
    "unseen_labels": lambda table, _: _bars(table["name"], {"test": table["test"]}, "rows"),
    "unseen_labelsets": _unseen_labelsets,
    "label_drift": _label_drift,
    "identical_labels": _identical,
    "similar_labels": lambda table, _: _bars(table["label"], {"rows with this spelling": table["rows"]}, "rows"),
    "near_copies": _near_copies,
    "implied_labels": _implied,
    "broken_rows": lambda table, _: _bars(table["name"], {"rows where it lacks a parent": table["rows"]}, "rows"),
    "redundant_edges": _redundant,
    "leaking_rows": _leaking,
    "conflicting_rows": _conflicting,
    "repeated_rows": lambda table, _: _groups(table, {"copies": table.groupby("group").size()}),
    "constant_features": _constant,
    "missing_features": lambda table, _: _bars(
        table["feature"], {"missing": table["missing"]}, "share of rows", shares=True
    ),
    "identifier_features": _identifier,
    "giveaway_features": _giveaway,
    "feature_drift": _feature_drift,
}

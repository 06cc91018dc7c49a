"""One row's best labels as an outline of the hierarchy, each beside its consistent score."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.wording import shorten
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.outcomes import FALSE_ALARM, HIT, MISS
from hmlc_dashboard.drawing.panel import canvas, hover_names, name_axis

_MOST_SELECTED = 50
_RUNNERS_UP = 4
_MOST_MISSED = 4
_MOST_CHANGED = 6
_INDENTS = 40  # in the outline's width
_DEEPEST = 12  # the most indents that a name gets


@dataclass(frozen=True)
class Row:
    """Each array has a value for every label of ``data``. ``raw`` holds the scores as they were before repair."""

    data: Dataset
    scores: NDArray[np.float64]
    selected: NDArray[np.bool_]
    truth: NDArray[np.bool_] | None = None
    raw: NDArray[np.float64] | None = None

    @cached_property
    def changed(self) -> NDArray[np.intp]:
        """The labels whose score the repair changed, the most changed first."""
        if self.raw is None:
            return np.arange(0)
        order = np.argsort(-np.abs(self.raw - self.scores), kind="stable")
        return order[~np.isclose(self.raw, self.scores)[order]]

    @cached_property
    def shown(self) -> list[int]:
        """By falling score: the selected labels, the runners-up, and a few that were missed or changed most."""
        order = np.lexsort((-self.scores, ~self.selected))
        chosen, rest = np.split(order, [np.count_nonzero(self.selected)])
        missed = rest[:0] if self.truth is None else rest[self.truth[rest]]
        wanted = [*chosen[:_MOST_SELECTED], *rest[:_RUNNERS_UP], *missed[:_MOST_MISSED], *self.changed[:_MOST_CHANGED]]
        return order[np.isin(order, wanted)].tolist()


def row_outline(row: Row, t: float | None) -> go.Figure:
    """A line for each label shown: a bar for its score, then its name, indented under its nearest ancestor."""
    paths = _paths(row)
    columns = np.array([path[-1] for path in paths])
    places = np.arange(len(columns))
    scores = row.scores[columns]
    drawn = np.concatenate([[0, 1], scores, [] if row.raw is None else row.raw[columns]])
    margin = 0.04 * np.ptp(drawn)
    span = [drawn.min() - margin, drawn.max() + margin]
    figure = canvas(
        height=104 + 22 * len(places),
        margin={"l": 0, "r": 0, "b": 0},
        legend={"itemclick": False, "itemdoubleclick": False},
        xaxis={"title": "score", "domain": [0, 0.22], "showgrid": True, "nticks": 4, "range": span},
        xaxis2={"domain": [0.23, 1], "range": [-1, _INDENTS], "visible": False},
        yaxis=name_axis((f"{score:.2f}" for score in scores), range=[len(places) - 0.5, -0.5], ticklabelstandoff=3),
        dragmode=False,
    )
    figure.add_bar(
        x=scores,
        y=places,
        orientation="h",
        marker_color=np.where(row.selected[columns], theme.BLUE, theme.tint(theme.GREY, 0.4)),
        width=0.6,
        showlegend=False,
        hovertemplate="%{x:.3f}<extra></extra>",
    )
    if row.raw is not None:
        diamond = {"symbol": "diamond", "size": 9, "color": theme.ORANGE, "line": {"width": 1, "color": theme.INK}}
        hover = "your score %{x:.3f}<extra></extra>"
        figure.add_scatter(
            x=row.raw[columns], y=places, mode="markers", name="your score", marker=diamond, hovertemplate=hover
        )
    if t is not None:
        line = {"dash": "dot", "color": theme.RED, "width": 1.5}
        figure.add_scatter(x=[t, t], y=[-1, len(places)], mode="lines", line=line, name=f"t = {t:g}", hoverinfo="skip")
    _tree(figure, row, paths, columns)
    return figure


def _paths(row: Row) -> list[list[int]]:
    """For each line of the outline, in order, the labels from the top of the outline down to the line's own."""
    hierarchy = row.data.hierarchy

    @cache
    def path_to(column: int) -> list[int]:
        if hierarchy is None or not (ancestors := set(row.shown) & set(hierarchy.with_ancestors([column])) - {column}):
            return [column]
        # A selected label hangs under a selected ancestor, if it has one.
        nearest = max(
            sorted(ancestors), key=lambda above: (row.selected[[above, column]].all(), hierarchy.depth[above])
        )
        return [*path_to(nearest), column]

    return sorted(map(path_to, row.shown), key=lambda path: [row.shown.index(column) for column in path])


def _tree(figure: go.Figure, row: Row, paths: list[list[int]], columns: NDArray) -> None:
    """Add each label's mark and name, and the elbow that joins it to the line that it hangs from."""
    indents = np.array([min(len(path) - 1, _DEEPEST) for path in paths])
    elbows = [(paths.index(path[:-1]), line) for line, path in enumerate(paths) if len(path) > 1]
    figure.add_scatter(
        x=[x for above, line in elbows for x in (indents[above], indents[above], indents[line], None)],
        y=[y for above, line in elbows for y in (above, line, line, None)],
        xaxis="x2",
        mode="lines",
        line={"color": theme.tint(theme.GREY, 0.5), "width": 1},
        showlegend=False,
        hoverinfo="skip",
    )
    selected = row.selected[columns]
    kinds = [("selected", selected, "square", theme.BLUE), ("not selected", ~selected, "square-open", theme.GREY)]
    if row.truth is not None:
        true = row.truth[columns]
        kinds = [
            (HIT.word, selected & true, HIT.symbol, HIT.colour),
            (FALSE_ALARM.word, selected & ~true, FALSE_ALARM.symbol, FALSE_ALARM.colour),
            (MISS.word, ~selected & true, MISS.symbol, MISS.colour),
            ("rightly left out", ~selected & ~true, "square-open", theme.GREY),
        ]
    for name, own, symbol, colour in kinds:
        figure.add_scatter(
            x=indents[own],
            y=np.flatnonzero(own),
            xaxis="x2",
            name=name,
            mode="markers+text",
            marker={"symbol": symbol, "size": 9, "color": colour, "line": {"width": 1.5 if "open" in symbol else 0}},
            text=[_named(row.data, column) for column in columns[own]],
            textposition="middle right",
            textfont_size=13,
            hovertext=hover_names(row.data, columns[own]),
            hoverinfo="text",
        )


def _named(data: Dataset, column: int) -> str:
    """A label's name, and its code in smaller type if that differs."""
    name = data.names[column]
    label = data.labels[column]
    code = f' <span style="font-size:11px">{plotly_text(shorten(label, 20))}</span>'
    return f" {plotly_text(shorten(name, 60))}{code if name != label else ''}"

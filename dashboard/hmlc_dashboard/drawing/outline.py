"""One row's best labels as an outline of the hierarchy, each beside its consistent score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text, shorten
from hmlc_dashboard.drawing.outcomes import FALSE_ALARM, HIT, MISS

__all__ = ["Row", "row_outline"]

_MOST_SELECTED = 50
_RUNNERS_UP = 4
_MOST_MISSED = 4
_MOST_CHANGED = 6
# indents in the outline's width, and the most that a name gets
_INDENTS = 40
_DEEPEST = 12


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
    columns, indents, above = np.array(_outline(row)).T
    places = np.arange(len(columns))
    scores = row.scores[columns]
    figure = go.Figure()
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
    _tree(figure, row, columns, np.minimum(indents, _DEEPEST), above)
    drawn = np.concatenate([[0, 1], scores, [] if row.raw is None else row.raw[columns]])
    span = np.array([drawn.min(), drawn.max()]) + np.ptp(drawn) * np.array([-0.04, 0.04])
    return figure.update_layout(
        height=104 + 22 * len(places),
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
        xaxis={"title": "score", "domain": [0, 0.22], "showgrid": True, "nticks": 4, "range": span},
        xaxis2={"domain": [0.23, 1], "range": [-1, _INDENTS], "visible": False},
        yaxis={
            "tickvals": places,
            "ticktext": [f"{score:.2f} " for score in scores],
            "range": [len(places) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
        },
        dragmode=False,
    )


def _outline(row: Row) -> list[tuple[int, int, int]]:
    """For each line: the label, its indent, and the line that it hangs from, or -1."""
    hierarchy = row.data.hierarchy
    below: dict[int, list[int]] = {column: [] for column in [-1, *row.shown]}
    for column in row.shown:
        parent = -1
        if hierarchy is not None:
            ancestors = set(hierarchy.with_ancestors([column]).tolist()) & set(row.shown) - {column}
            parent = max(
                sorted(ancestors), key=lambda a: (row.selected[[a, column]].all(), hierarchy.depth[a]), default=-1
            )
        below[parent].append(column)
    lines: list[tuple[int, int, int]] = []
    waiting = [(column, 0, -1) for column in reversed(below[-1])]
    while waiting:
        lines.append(waiting.pop())
        column, indent, _ = lines[-1]
        waiting += [(child, indent + 1, len(lines) - 1) for child in reversed(below[column])]
    return lines


def _tree(figure: go.Figure, row: Row, columns: NDArray, indents: NDArray, above: NDArray) -> None:
    hanging = np.flatnonzero(above >= 0)
    figure.add_scatter(
        x=[x for line in hanging for x in (indents[above[line]], indents[above[line]], indents[line], None)],
        y=[y for line in hanging for y in (above[line], line, line, None)],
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
        named = [(row.data.names[column], row.data.labels[column]) for column in columns[own]]
        figure.add_scatter(
            x=indents[own],
            y=np.flatnonzero(own),
            xaxis="x2",
            name=name,
            mode="markers+text",
            marker={"symbol": symbol, "size": 9, "color": colour, "line": {"width": 1.5 if "open" in symbol else 0}},
            text=[_named(name, label) for name, label in named],
            textposition="middle right",
            textfont_size=13,
            hovertext=[plotly_text(shorten(name, 120)) for name, _ in named],
            hovertemplate="%{hovertext}<extra></extra>",
        )


def _named(name: str, label: str) -> str:
    code = f' <span style="font-size:11px">{plotly_text(shorten(label, 20))}</span>'
    return f" {plotly_text(shorten(name, 60))}{code if name != label else ''}"

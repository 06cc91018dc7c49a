"""Which labels occur together: an UpSet plot and a clustered heat map."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import association, intersections
from hmlc_core.diagnostics.phrases import percent, quoted
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.panel import Panel, axis_names, canvas, hover_names, name_axis

__all__ = ["MEASURE_NAMES", "heat_map", "upset"]

MEASURE_NAMES = {"count": "Count", "jaccard": "Jaccard", "phi": "Phi", "conditional": "Conditional probability"}
_MEANINGS = {
    "count": "the number of rows that hold both labels",
    "jaccard": "the rows that hold both labels, as a share of those that hold either",
    "phi": "the correlation of two labels: above 0 they attract, below 0 they avoid each other",
    "conditional": "the share of the left label's rows that also hold the label below",
}
_MOST_INTERSECTIONS = 20
# Weak cells fade into the page, whichever colour that has.
_RISING = [[0, theme.tint(theme.BLUE, 0.05)], [1, theme.BLUE]]
_OPPOSED = [[0, theme.RED], [0.5, theme.tint(theme.RED, 0.05)], [0.5, theme.tint(theme.BLUE, 0.05)], [1, theme.BLUE]]


def upset(data: Dataset, columns: NDArray[np.intp]) -> Panel:
    """The rows of each exact combination of a few labels (Lex and others, 2014)."""
    found = intersections(data, columns)
    held = found.index.to_frame().to_numpy()
    shown = np.flatnonzero(held.any(axis=1))[:_MOST_INTERSECTIONS]
    marks = held[shown]
    rows = found.to_numpy()[shown]
    names = np.array(hover_names(data, columns))
    figure = canvas(height=290 + 26 * len(columns))
    dots = {"yaxis": "y2", "mode": "markers", "hoverinfo": "skip"}
    figure.add_bar(
        y=rows,
        name="rows with exactly this combination",
        marker_color=theme.BLUE,
        texttemplate="%{y:.3~s}",
        textposition="outside",
        cliponaxis=False,
        hovertext=["<br>".join(names[mark]) for mark in marks],
        hovertemplate="<b>%{y:,} rows</b><br>%{hovertext}<extra></extra>",
    )
    for name, chosen, colour in (
        ("has the label", marks, theme.BLUE),
        ("lacks it", ~marks, theme.tint(theme.GREY, 0.25)),
    ):
        x, y = np.nonzero(chosen)
        figure.add_scatter(x=x, y=y, name=name, marker={"color": colour, "size": 11}, **dots)
    ends = [(place, *np.flatnonzero(mark)[[0, -1]]) for place, mark in enumerate(marks)]
    figure.add_scatter(
        x=[x for place, _, _ in ends for x in (place, place, None)],
        y=[y for _, top, bottom in ends for y in (top, bottom, None)],
        line_color=theme.BLUE,
        showlegend=False,
        **dots | {"mode": "lines"},
    )
    figure.add_bar(
        x=data.counts[columns],
        orientation="h",
        name="all rows of the label",
        marker_color=theme.GREY,
        hovertext=names,
        hovertemplate="%{hovertext}<br>%{x:,} rows<extra></extra>",
        xaxis="x2",
        yaxis="y2",
        width=0.6,
    )
    lower = 26 * len(columns) / (230 + 26 * len(columns))
    lines = name_axis(axis_names(data, columns), range=[len(columns) - 0.5, -0.5], domain=[0, lower])
    figure.update_layout(
        xaxis={"domain": [0, 0.86], "visible": False, "range": [-0.6, len(shown) - 0.4], "fixedrange": True},
        xaxis2={"domain": [0.88, 1], "anchor": "y2", "nticks": 3, "tickformat": "~s", "fixedrange": True},
        yaxis={"domain": [lower + 0.02, 1], "range": [0, rows.max(initial=1) * 1.15], "fixedrange": True},
        yaxis2=lines,
    )
    none = len(data) - found[held.any(axis=1)].sum()
    hidden = len(data) - none - rows.sum()
    sentence = (
        f"Each bar counts the rows that hold the dotted labels and none of the other ones here. "
        f"{percent(none / len(data)).capitalize()} of all rows hold none of these {len(columns)}"
        + (f", and {percent(hidden / len(data))} a rarer combination that is not drawn." if hidden else ".")
    )
    table = found.reset_index(allow_duplicates=True).astype(int)
    return Panel("intersections", "Combinations of a few labels (UpSet plot)", sentence, figure, table)


def heat_map(data: Dataset, columns: NDArray[np.intp], measure: str) -> Panel:
    """One measure for every pair of some labels, with alike labels side by side."""
    table = association(data, columns, measure=measure)
    column_of = {data.labels[column]: column for column in columns}
    order = [column_of[label] for label in table.index]
    values = table.to_numpy(dtype=float, copy=True)
    np.fill_diagonal(values, np.nan)
    hover = hover_names(data, order)
    names = axis_names(data, order)
    largest = np.nan_to_num(np.abs(values)).max() or 1.0
    digits = ",.0f" if measure == "count" else ".2f"
    cells = go.Heatmap(
        z=values,
        zmin=-largest if measure == "phi" else 0,
        zmax=largest,
        colorscale=_OPPOSED if measure == "phi" else _RISING,
        colorbar={"title": {"text": MEASURE_NAMES[measure], "side": "right"}, "thickness": 12, "outlinewidth": 0},
        xgap=1,
        ygap=1,
        hovertext=[[f"{left}<br>{below}" for below in hover] for left in hover],
        hovertemplate=f"%{{hovertext}}<br><b>%{{z:{digits}}}</b><extra></extra>",
        hoverongaps=False,
    )
    span = [-0.5, len(order) - 0.5]
    font = {"size": 12 if len(order) <= 26 else 10}
    figure = canvas(
        cells,
        height=max(560, 170 + 14 * len(order)),
        width=min(700 + 12 * len(order), 1150),
        showlegend=False,
        margin_t=8,
        xaxis=name_axis(names, 28, tickangle=-45, range=span, tickfont=font),
        yaxis=name_axis(names, range=span[::-1], tickfont=font),
    )
    y, x = np.nonzero(~np.isnan(values))
    if len(order) <= 14:
        strong = np.abs(values[y, x]) > 0.6 * largest
        for chosen, colour in ((strong, "white"), (~strong, None)):
            text = [format(value, digits) for value in values[y, x][chosen]]
            figure.add_scatter(
                x=x[chosen], y=y[chosen], text=text, textfont_color=colour, mode="text", hoverinfo="skip"
            )
    sentence = f"A cell is {_MEANINGS[measure]}. All rows count, and alike labels stand side by side."
    if len(y) and values[y, x].max() > 0:
        top = values[y, x].argmax()
        sentence += f" Highest: {quoted(names[y[top]])} with {quoted(names[x[top]])}, {values[y, x][top]:{digits}}."
    return Panel(f"pairs-{measure}", f"Pairs of labels: {MEASURE_NAMES[measure]}", sentence, figure, table)

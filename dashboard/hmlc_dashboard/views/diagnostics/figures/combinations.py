"""Which labels occur together: an UpSet plot and a clustered heat map."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import association, intersections
from hmlc_core.wording import percent, quoted
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.panel import Panel, axis_names, canvas, hover_names, name_axis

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
    marks = found.index.to_frame().to_numpy()
    has_any = marks.any(axis=1)
    marks = marks[has_any][:_MOST_INTERSECTIONS]
    rows = found.to_numpy()[has_any][:_MOST_INTERSECTIONS]
    names = np.array(hover_names(data, columns))
    dots_height = 26 * len(columns)
    dots_share = dots_height / (230 + dots_height)
    figure = canvas(
        height=290 + dots_height,
        xaxis={"domain": [0, 0.86], "visible": False, "range": [-0.6, len(rows) - 0.4], "fixedrange": True},
        xaxis2={"domain": [0.88, 1], "anchor": "y2", "nticks": 3, "tickformat": "~s", "fixedrange": True},
        yaxis={"domain": [dots_share + 0.02, 1], "range": [0, rows.max(initial=1) * 1.15], "fixedrange": True},
        yaxis2=name_axis(axis_names(data, columns), range=[len(columns) - 0.5, -0.5], domain=[0, dots_share]),
    )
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
        x, y = chosen.nonzero()
        figure.add_scatter(x=x, y=y, name=name, mode="markers", marker={"color": colour, "size": 11})
    # A line joins the first and the last dot of each combination. None lifts the pen.
    figure.add_scatter(
        x=[x for place in range(len(marks)) for x in (place, place, None)],
        y=[y for mark in marks for y in (*np.flatnonzero(mark)[[0, -1]], None)],
        mode="lines",
        line_color=theme.BLUE,
        showlegend=False,
    )
    figure.update_traces(selector={"type": "scatter"}, yaxis="y2", hoverinfo="skip")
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
    none = found[~has_any].sum()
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
    order = list(map(data.labels.index, table.index))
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
    known = values[y, x]
    if len(order) <= 14:
        strong = abs(known) > 0.6 * largest
        for chosen, colour in ((strong, "white"), (~strong, None)):
            text = [format(value, digits) for value in known[chosen]]
            figure.add_scatter(
                x=x[chosen], y=y[chosen], text=text, textfont_color=colour, mode="text", hoverinfo="skip"
            )
    sentence = f"A cell is {_MEANINGS[measure]}. All rows count, and alike labels stand side by side."
    if any(known > 0):
        top = known.argmax()
        sentence += f" Highest: {quoted(names[y[top]])} with {quoted(names[x[top]])}, {known[top]:{digits}}."
    return Panel(f"pairs-{measure}", f"Pairs of labels: {MEASURE_NAMES[measure]}", sentence, figure, table)

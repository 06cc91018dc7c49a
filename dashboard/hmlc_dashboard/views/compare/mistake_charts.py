"""Charts of one method's mistakes, whose marks lead to rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hmlc_core.experiments.methods import BASELINE
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.outcomes import FALSE_ALARM, MISS, Outcome
from hmlc_dashboard.views.compare.charts import frame
from hmlc_dashboard.views.compare.styles import METHOD_STYLES, Style

__all__ = ["confusion_bars", "label_cloud"]


def confusion_bars(pairs: pd.DataFrame, names: Sequence[str], chosen: str) -> go.Figure:
    """A bar for each of some ``confusions``, with both names on it. A bar carries its ``pair``."""

    def marked(outcome: Outcome, column: int) -> str:
        return f' <span style="color:{outcome.colour}">{outcome.sign}</span> {plotly_text(names[column])}'

    places = list(range(len(pairs)))
    widest = int(pairs.rows.max())
    texts = [
        f"{marked(MISS, pair.true_column)}<br>{marked(FALSE_ALARM, pair.predicted_column)}"
        for pair in pairs.itertuples()
    ]
    shared = {"y": places, "orientation": "h", "unselected": {"marker": {"opacity": 1}}, "width": 0.9}
    figure = go.Figure()
    figure.add_bar(
        x=pairs.rows.tolist(), name="Rows", marker_color=theme.tint(theme.BLUE, 0.16), hoverinfo="skip", **shared
    )
    # These span the chart, so that a short bar is as easy to click as a long one.
    figure.add_bar(
        x=[widest] * len(pairs),
        name="Pairs",
        marker={
            "color": theme.tint(theme.GREY, 0.06),
            "line": {"color": theme.BLUE, "width": (2 * (pairs.pair == chosen)).tolist()},
        },
        customdata=pairs[["pair", "rows", "true_rows"]].to_numpy().tolist(),
        hovertemplate="In %{customdata[1]} of the %{customdata[2]} rows with the missed label<extra></extra>",
        **shared,
    )
    text = {"mode": "text", "textposition": "middle right", "hoverinfo": "skip", "textfont_size": 13}
    figure.add_scatter(x=[0] * len(pairs), y=places, text=texts, unselected={"textfont": {}}, **text)
    counts = {"tickvals": places, "ticktext": [f"{count:,} " for count in pairs.rows]}
    return figure.update_layout(
        height=24 + 44 * len(pairs),
        margin={"l": 0, "r": 2, "t": 2, "b": 2},
        showlegend=False,
        barmode="overlay",
        dragmode=False,
        xaxis={"visible": False, "range": [-0.005 * widest, 1.005 * widest]},
        yaxis={"title": "Rows", "range": [len(pairs) - 0.5, -0.5], "showgrid": False, "zeroline": False, **counts},
    )


def label_cloud(
    labels: pd.DataFrame, baseline: pd.DataFrame, style: Style, names: Sequence[str], chosen: int | None
) -> go.Figure:
    """One method's average precision on each label against the label's training rows. A point carries its column."""
    figure = go.Figure()
    size = 5 if len(labels) > 200 else 9
    for rows, own, scale in ((baseline, METHOD_STYLES[BASELINE], 0.6), (labels, style, 1)):
        figure.add_scatter(
            x=rows.training_rows.clip(lower=0.7).tolist(),
            y=rows.average_precision.tolist(),
            name=own.title,
            mode="markers",
            marker={"size": scale * size, "color": theme.tint(own.colour, 0.6)},
            unselected={"marker": {"opacity": 1}},
            customdata=rows[["column", "training_rows"]].to_numpy().tolist(),
            text=[plotly_text(names[column]) for column in rows.column],
            hovertemplate="%{text}<br>%{customdata[1]} training rows, average precision %{y:.3f}<extra></extra>",
        )
    for row in labels[labels.column == chosen].itertuples():
        ring = {"symbol": "circle-open", "size": 16, "color": theme.RED, "line": {"width": 2.5}}
        at = {"x": [max(row.training_rows, 0.7)], "y": [row.average_precision]}
        figure.add_scatter(**at, name="Chosen label", mode="markers", marker=ring, hoverinfo="skip")
    frame(figure, "Training rows that hold the label", "The label's average precision")
    figure.update_xaxes(type="log", tickvals=[0.7, *10 ** np.arange(7)], ticktext=["0", *map(str, 10 ** np.arange(7))])
    return figure.update_yaxes(range=[-0.03, 1.04])

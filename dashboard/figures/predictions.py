"""One row's scores, before and after they are made consistent."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from dashboard import theme
from dashboard.escaping import plotly_text, shorten

__all__ = ["SHOWN", "row_scores"]

SHOWN = 12


def row_scores(
    labels: list[str], names: list[str], scores: NDArray, selected: NDArray, raw: NDArray | None, t: float | None
) -> go.Figure:
    """Bars for the highest consistent scores, coloured where selected.

    With ``raw``, a diamond marks each score as it was given, and half the bars go to the labels that changed most.
    """
    change = np.zeros(len(scores)) if raw is None else np.abs(raw - scores)
    changed = np.argsort(-change, kind="stable")[: min(SHOWN // 2, np.count_nonzero(change > 1e-9))]
    highest = np.array(list(dict.fromkeys([*changed, *np.lexsort((-scores, ~selected))[:SHOWN]]))[:SHOWN])
    shown = highest[np.lexsort((-scores[highest], ~selected[highest]))]
    places = np.arange(len(shown))
    titles = np.array([plotly_text(names[c] if names[c] == labels[c] else f"{names[c]} ({labels[c]})") for c in shown])
    figure = go.Figure()
    for name, chosen, colour in (("selected", True, theme.BLUE), ("not selected", False, theme.tint(theme.GREY, 0.4))):
        own = selected[shown] == chosen
        figure.add_bar(
            x=scores[shown][own],
            y=places[own],
            orientation="h",
            name=name,
            marker_color=colour,
            width=0.4,
            hovertext=titles[own],
            hovertemplate="%{hovertext}<br>%{x:.3f}<extra></extra>",
        )
    if raw is not None:
        figure.add_scatter(
            x=raw[shown],
            y=places,
            mode="markers",
            name="your score",
            marker={"symbol": "diamond", "size": 10, "color": theme.ORANGE, "line": {"width": 1, "color": theme.INK}},
            hovertext=titles,
            hovertemplate="%{hovertext}<br>your score %{x:.3f}<extra></extra>",
        )
    if t is not None:
        line = {"dash": "dot", "color": theme.RED, "width": 1.5}
        figure.add_scatter(
            x=[t, t], y=[-0.8, len(shown) - 0.5], mode="lines", line=line, name=f"t = {t:g}", hoverinfo="skip"
        )
    # Names stand above their bars, so that a long one takes no width from them.
    return figure.update_layout(
        height=90 + 33 * len(shown),
        margin={"l": 0, "r": 10, "t": 28, "b": 0},
        barmode="overlay",
        showlegend=True,
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
        xaxis={"title": "consistent score", "showgrid": True, "rangemode": "tozero", "fixedrange": True},
        yaxis={
            "tickvals": places - 0.48,
            "ticktext": [_tick(names[column], labels[column]) for column in shown],
            "ticklabelposition": "inside",
            "ticklabeloverflow": "allow",
            "range": [len(shown) - 0.6, -0.8],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )


def _tick(name: str, label: str) -> str:
    code = f' <span style="color:{theme.GREY}">{plotly_text(shorten(label, 20))}</span>'
    return plotly_text(shorten(name, 70)) + ("" if name == label else code)

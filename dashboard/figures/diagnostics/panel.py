"""A figure with the words and the table that go with it, and the look that all of them share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from dashboard.escaping import plotly_text, shorten
from hmlc_core.dataset import Dataset

__all__ = ["Panel", "canvas", "hover_names", "log_axis", "name_axis"]


@dataclass(frozen=True, eq=False)
class Panel:
    """``title`` and ``sentence`` are plain text. ``name`` is a file name, and ``table`` holds the numbers drawn."""

    name: str
    title: str
    sentence: str
    figure: go.Figure
    table: pd.DataFrame | None = None


def canvas(*traces: Any, height: int = 320, **layout: Any) -> go.Figure:
    """A figure with tight margins and its legend above. The page or the report supplies the background and ink."""
    base = {
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 30, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        "showlegend": True,
        "hoverlabel": {"align": "left", "namelength": -1},
        "xaxis": {"automargin": True},
        "yaxis": {"automargin": True},
    }
    return go.Figure(list(traces), base).update_layout(layout)


def name_axis(names: Iterable[str], limit: int = 34, **options: Any) -> dict[str, Any]:
    """An axis with a name at each of 0, 1, 2, …. A category axis would merge equal names and sort numeric ones."""
    text = [plotly_text(shorten(name, limit)) for name in names]
    ticks = {"tickmode": "array", "tickvals": list(range(len(text))), "ticktext": text}
    return ticks | {"showgrid": False, "zeroline": False, "fixedrange": True, "automargin": True} | options


def log_axis(title: str, low: float, high: float, tickformat: str = ",") -> dict[str, Any]:
    """A logarithmic axis whose ticks are written out."""
    steps = (1, 2, 5) if high <= 300 * low else (1,)
    ticks = [step * 10.0**power for power in range(int(np.floor(np.log10(low))), 10) for step in steps]
    return {"type": "log", "title": f"{title} (log scale)", "tickvals": ticks, "tickformat": tickformat}


def hover_names(data: Dataset, columns: Iterable[int]) -> list[str]:
    """Each label's name with its code, escaped."""
    pairs = ((data.names[column], data.labels[column]) for column in columns)
    return [
        plotly_text(shorten(name, 90) + ("" if name == code else f" ({shorten(code, 40)})")) for name, code in pairs
    ]

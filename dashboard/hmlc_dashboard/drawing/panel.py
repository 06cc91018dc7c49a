"""A figure with the words and the table that go with it, and the look that all of them share."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from hmlc_core.dataset import Dataset
from hmlc_dashboard.drawing.escaping import plotly_text, shorten

__all__ = ["Panel", "axis_names", "canvas", "full_name", "full_names", "hover_names", "log_axis", "name_axis"]

NAME_LENGTH = 38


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


def name_axis(names: Iterable[str], limit: int = NAME_LENGTH, **options: Any) -> dict[str, Any]:
    """An axis with a name at each of 0, 1, 2, …. A category axis would merge equal names and sort numeric ones."""
    text = [plotly_text(_abridged(name, limit)) for name in names]
    ticks = {"tickmode": "array", "tickvals": list(range(len(text))), "ticktext": text}
    return ticks | {"showgrid": False, "zeroline": False, "fixedrange": True, "automargin": True} | options


def log_axis(title: str, low: float, high: float, tickformat: str = ",") -> dict[str, Any]:
    """A logarithmic axis whose ticks are written out."""
    steps = (1, 2, 5) if high <= 300 * low else (1,)
    ticks = [step * 10.0**power for power in range(int(np.floor(np.log10(low))), 10) for step in steps]
    return {"type": "log", "title": f"{title} (log scale)", "tickvals": ticks, "tickformat": tickformat}


def axis_names(data: Dataset, columns: Iterable[int]) -> list[str]:
    """Each label's name, led by its code where two of these labels would read alike."""
    pairs = [(data.names[column], data.labels[column]) for column in columns]
    seen = Counter(_abridged(name, NAME_LENGTH) for name, _ in pairs)
    return [
        name if seen[_abridged(name, NAME_LENGTH)] == 1 or name == code else f"{code} {name}" for name, code in pairs
    ]


def full_name(data: Dataset, column: int) -> str:
    """A label's name with its code beside it."""
    name, code = data.names[column], data.labels[column]
    return _abridged(name, 90) + ("" if name == code else f" ({_abridged(code, 40)})")


def full_names(data: Dataset) -> list[str]:
    """``full_name`` of every label."""
    return [full_name(data, column) for column in range(len(data.labels))]


def hover_names(data: Dataset, columns: Iterable[int]) -> list[str]:
    """Each label's full name, escaped."""
    return [plotly_text(full_name(data, column)) for column in columns]


def _abridged(name: str, limit: int) -> str:
    """Cut out the middle: long names that begin alike mostly differ at the end."""
    whole, tail = " ".join(name.split()), limit // 3
    return whole if len(whole) <= limit else shorten(whole, limit - tail) + whole[-tail:]

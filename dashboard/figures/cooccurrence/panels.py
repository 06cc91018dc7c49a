"""Small parts that the graph's and the prediction's side panels share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dashboard.player.scene import ALWAYS, Canvas, When
from dashboard.theme import GREY, INK, tint

__all__ = ["STYLE", "curves", "swatch"]

STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"


def swatch(colour: str) -> str:
    """A square of a colour, to stand before what it means."""
    return f'<i class="co-swatch" style="background:{colour}"></i>'


def curves(
    name: str, x: Sequence[float], lines: dict[str, Sequence[float]], at: Sequence[When], xaxis: Any, yaxis: Any
) -> Canvas:
    """A small chart of some lines, by colour, with a cursor on the point whose condition in ``at`` holds."""
    axis = {"tickfont": {"size": 11}, "zeroline": False, "gridcolor": tint(GREY, 0.22), "fixedrange": True}
    pad = 0.03 * (x[-1] - x[0])
    layout = {
        "margin": {"l": 36, "r": 8, "t": 6, "b": 18},
        "xaxis": axis | {"showgrid": False, "range": [x[0] - pad, x[-1] + pad]} | xaxis,
        "yaxis": axis | yaxis,
    }
    canvas = Canvas(name, layout=layout)
    cursor = canvas.trace("cursor", mode="lines", line={"color": INK, "width": 1})
    for colour, y in lines.items():
        canvas.trace(colour, mode="lines", line={"color": colour, "width": 2}).add(ALWAYS, x=x, y=y)
    now = canvas.trace("now", mode="markers", marker={"size": 7, "color": list(lines)})
    for point, when in enumerate(at):
        cursor.add(when, x=[x[point]] * 2, y=yaxis["range"])
        now.add(when, x=[x[point]] * len(lines), y=[y[point] for y in lines.values()])
    return canvas

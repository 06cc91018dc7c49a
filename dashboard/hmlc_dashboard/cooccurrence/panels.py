"""Small parts that the graph's and the prediction's side panels share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hmlc_dashboard.drawing.theme import GREY, tint
from hmlc_dashboard.player.markup import box, canvas, slot
from hmlc_dashboard.player.scene import ALWAYS, Canvas, Scene, When

__all__ = ["STYLE", "curves", "swatch"]

STYLE = f"<style>{Path(__file__).with_name('style.css').read_text('utf-8')}</style>"
_MARGIN = {"l": 36, "r": 8, "t": 6, "b": 18}


def swatch(colour: str) -> str:
    """A square of a colour, to stand before what it means."""
    return f'<i class="co-swatch" style="background:{colour}"></i>'


def curves(
    scene: Scene,
    description: str,
    x: Sequence[float],
    lines: dict[str, Sequence[float]],
    at: Sequence[When],
    xaxis: dict[str, Any],
    yaxis: dict[str, Any],
) -> str:
    """Add a small chart of some lines, by colour, and return its HTML. A cursor marks the x whose ``at`` holds."""
    axis = {"tickfont": {"size": 11}, "zeroline": False, "gridcolor": tint(GREY, 0.22), "fixedrange": True}
    pad = 0.03 * (x[-1] - x[0])
    (left, right), (bottom, top) = (x[0] - pad, x[-1] + pad), yaxis["range"]
    xaxis = axis | {"showgrid": False, "range": [left, right]} | xaxis
    chart = Canvas("curves", layout={"margin": _MARGIN, "xaxis": xaxis, "yaxis": axis | yaxis})
    scene.canvases.append(chart)
    for colour, y in lines.items():
        chart.trace(colour, mode="lines", line={"color": colour, "width": 2}).add(ALWAYS, x=x, y=y)
    # The cursor is HTML, which spares a drag the redrawing of the chart.
    for point, when in enumerate(at):
        dots = (
            f'<i style="background:{colour};top:{(top - y[point]) / (top - bottom):.1%}"></i>'
            for colour, y in lines.items()
        )
        scene.say("cursor", when, box("co-cursor", *dots, style=f"left:{(x[point] - left) / (right - left):.1%}"))
    inset = "position:absolute;inset:{t}px {r}px {b}px {l}px".format(**_MARGIN)
    return box("co-chart", canvas(chart, description), box("", slot("cursor"), style=inset))

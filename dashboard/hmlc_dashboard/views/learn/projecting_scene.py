"""The scene of the lesson on m: a label vector rebuilt from its first components."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.models.projection import LabelProjection
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import html_text, plotly_text, shorten
from hmlc_dashboard.drawing.theme import BLUE, GREY, INK, ORANGE, tint
from hmlc_dashboard.player import markup
from hmlc_dashboard.player.markup import box, slot
from hmlc_dashboard.player.scene import ALWAYS, Canvas, Scene, Slider

__all__ = ["rebuilding"]

_GRID = {"gridcolor": tint(GREY, 0.2), "zerolinecolor": tint(GREY, 0.6)}
_CUT = {"color": GREY, "width": 1.2, "dash": "dash"}
_MOST_TRUE, _OTHERS = 14, 5


def rebuilding(data: Dataset, projection: LabelProjection, row: int, reserved: int) -> Scene:
    """One row's labels at each m, the variance kept, and what the m-th component is made of."""
    stops = [m for m in (*range(1, 51), *range(55, 101, 5), *range(110, 201, 10)) if m <= projection.m_]
    rebuilt = {m: projection.rebuild(data.Y[row], m)[0] for m in stops}
    true = sorted(data.Y[row].indices.tolist(), key=lambda column: -data.counts[column])
    kept = np.cumsum(projection.explained_variance_ratio_)
    bars, curve = _bars(data, true, rebuilt), _curve(kept, stops)
    scene = Scene(
        canvases=[bars, curve], sliders=[Slider("m", "how many components to keep", stops, 10)], name="components"
    )
    for m, values in rebuilt.items():
        found = np.count_nonzero(values[true] > 0.5)
        wrong = counted(int(np.count_nonzero(values > 0.5) - found), "other label")
        sentence = (
            f"From {counted(m, 'number')} instead of {len(data.labels):,}, we get back <b>{found} of this gene's "
            f"{len(true)} labels</b> above 0.5, and {wrong}. Over all genes, <b>{kept[m - 1]:.0%} of the variance</b> "
            "is kept."
        )
        scene.say("rebuilt", {"m": m}, sentence)
        scene.say("loadings", {"m": m}, _loadings(data.names, projection.components_[m - 1], m))
    text = (
        "Instead of one model for each label, the label vectors are squeezed to <b>m</b> principal components, and one "
        "regressor learns each. Labels that come together share a component. A small m gives back only broad, frequent "
        "labels; a large m brings back the specific ones, at the price of more to learn. <b>Drag m.</b>"
    )
    swatch = '<rect x="3" y="3" width="14" height="8" fill="{}"/>'
    entries = [
        (swatch.format(BLUE), "a true label of this gene, frequent ones first"),
        (swatch.format(ORANGE), "not its label"),
    ]
    main = box(
        "hp-main",
        markup.canvas(bars, "The rebuilt label vector"),
        markup.legend(entries),
        slot("rebuilt", "hp-sentence", live=True),
    )
    side = box("hp-side", markup.canvas(curve, "The variance kept against m"), slot("loadings", "hp-card"))
    scene.html = markup.lesson(
        text, box("hp-stage", box("hp-dials", markup.slider(scene.sliders[0])), main, side), reserved
    )
    return scene


def _bars(data: Dataset, true: list[int], rebuilt: dict[int, NDArray]) -> Canvas:
    highest = np.max(list(rebuilt.values()), axis=0)
    others = [column for column in np.argsort(-highest).tolist() if column not in true][:_OTHERS]
    true = [true[place] for place in np.unique(np.linspace(0, len(true) - 1, min(len(true), _MOST_TRUE)).astype(int))]
    names = [plotly_text(shorten(data.names[column], 44)) + " " for column in true + others]
    layout = {
        "margin": {"l": 265, "r": 14, "t": 8, "b": 38},
        "xaxis": {
            "range": [-0.06, 1.15],
            "tickvals": [0, 0.5, 1],
            "title": {"text": "rebuilt value (the truth is 0 or 1)"},
            **_GRID,
        },
        "yaxis": {
            "range": [len(names) - 0.4, -0.6],
            "tickvals": list(range(len(names))),
            "ticktext": names,
            "zeroline": False,
            "showgrid": False,
        },
        "barmode": "overlay",
        "shapes": [{"type": "line", "x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1, "line": _CUT}],
    }
    canvas = Canvas("rebuilt", layout=layout)
    for name, colour, columns, first in (("true", BLUE, true, 0), ("other", ORANGE, others, len(true))):
        trace = canvas.trace(name, type="bar", orientation="h", marker={"color": colour}, width=0.68)
        for m, values in rebuilt.items():
            trace.add({"m": m}, x=values[columns].round(3), y=range(first, first + len(columns)), customdata=columns)
    return canvas


def _curve(kept: NDArray, stops: Sequence[int]) -> Canvas:
    layout = {
        "margin": {"l": 58, "r": 14, "t": 8, "b": 36},
        "xaxis": {"title": {"text": "m", "standoff": 2}, "range": [-4, len(kept) + 4], **_GRID},
        "yaxis": {"title": {"text": "variance kept"}, "range": [0, 1.03], "tickformat": ".0%", **_GRID},
    }
    canvas = Canvas("variance", layout=layout)
    canvas.trace("curve", mode="lines", line={"color": BLUE}).add(ALWAYS, x=range(1, len(kept) + 1), y=kept.round(4))
    dot = canvas.trace("kept", mode="markers", marker={"color": INK, "size": 9})
    for m in stops:
        dot.add({"m": m}, x=[m], y=[round(kept[m - 1], 4)])
    return canvas


def _loadings(names: Sequence[str], component: NDArray, m: int) -> str:
    heaviest = np.argsort(-np.abs(component), kind="stable")[:8]
    lines = (
        box(
            "hp-load",
            f'<span title="{html_text(names[column])}">{html_text(names[column])}</span>',
            f'<i style="width:{abs(component[column] / component[heaviest[0]]):.0%};background:{GREY}"></i>',
            f"<b>{component[column]:+.2f}</b>".replace("-", "−"),
        )
        for column in heaviest
    )
    return f"<h4>Component {m} <span>its heaviest labels</span></h4>{''.join(lines)}"

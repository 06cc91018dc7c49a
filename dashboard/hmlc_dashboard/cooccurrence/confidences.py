"""One row's confidences in PPT's classes, summed for each label and cut at t (Read, 2008, Figure 3)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.models.labelsets.classes import summed_confidences
from hmlc_dashboard.cooccurrence.labelset_lists import chip
from hmlc_dashboard.cooccurrence.panels import swatch
from hmlc_dashboard.drawing.escaping import plotly_text
from hmlc_dashboard.drawing.lettering import text_width, wrap
from hmlc_dashboard.drawing.theme import BLUE, GREEN, GREY, INK, ORANGE, PAPER, PINK, PURPLE, RED, SKY, tint
from hmlc_dashboard.player.markup import box, legend
from hmlc_dashboard.player.scene import ALWAYS, Canvas, Slider, When

__all__ = ["BARS_LEGEND", "OFF", "T_SLIDER", "ConfidenceBars", "Vote"]

OFF = -1.0
_THRESHOLDS = [step / 100 for step in range(1, 100)]
T_SLIDER = Slider(
    "t",
    "keep labels whose sum is above this; off takes the best class",
    [OFF, *_THRESHOLDS],
    0.21,
    labels=["off", *(f"{t:g}" for t in _THRESHOLDS)],
)
_COLOURS = [BLUE, ORANGE, PURPLE, SKY, PINK]
_OTHERS = tint(GREY, 0.6)
_VERDICTS = {
    (True, True): ("✓ hit", GREEN),
    (True, False): ("✗ false alarm", RED),
    (False, True): ("○ miss", RED),
    (False, False): ("", GREY),
}
_TOP, _BOTTOM, _VERDICT_WIDTH = 24, 22, 88
_BAR = f'<path d="M1 2h11v10H1z" fill="{BLUE}"/><path d="M13 2h6v10h-6z" fill="{ORANGE}"/>'
BARS_LEGEND = legend(
    [(_BAR, "predicted: a block for each class that holds the label"), (f'<g opacity=".4">{_BAR}</g>', "not predicted")]
)


@dataclass(frozen=True)
class Vote:
    """A row's confidence in each class, the labels of the classes (CSR), and the row's true labels (a mask)."""

    confidences: NDArray[np.float64]
    classes: sparse.csr_matrix
    truth: NDArray[np.bool_]

    @cached_property
    def sums(self) -> NDArray[np.float64]:
        return summed_confidences(self.confidences, self.classes)

    @cached_property
    def leaders(self) -> NDArray[np.intp]:
        """The most confident classes, which get a colour each."""
        return np.argsort(-self.confidences, kind="stable")[: len(_COLOURS)]

    def predicted(self, t: float) -> NDArray[np.bool_]:
        """The labels predicted at a stop of ``T_SLIDER``."""
        return self.classes[self.leaders[0]].toarray()[0] if t == OFF else self.sums > t

    def key(self, names: Sequence[str], shown_as: sparse.csr_matrix) -> str:
        """The legend of the colours, as HTML. ``shown_as`` holds the labels by which each class is named."""
        entries = [
            (colour, self.confidences[leader], chip(shown_as[leader].indices, names))
            for colour, leader in zip(_COLOURS, self.leaders, strict=False)
        ]
        if others := len(self.confidences) - len(self.leaders):
            rest = np.delete(self.confidences, self.leaders).sum()
            entries.append((_OTHERS, rest, f"<em>{others:,} other class{'es' * (others > 1)}</em>"))
        return "".join(
            box("co-line", f"<b>{swatch(colour)}{confidence:.2f}</b>", what) for colour, confidence, what in entries
        )


class ConfidenceBars:
    """A canvas with a bar for each label, built from the confidences of the classes that hold it."""

    def __init__(self, names: Sequence[str], width: int, pitch: int = 24) -> None:
        n_bars = len(names)
        self.canvas = canvas = Canvas("confidences", width, _TOP + pitch * n_bars + _BOTTOM, max_scale=1.15)
        names = [wrap(name, 0.42 * width, 13, 1)[0] for name in names]
        self._left = 16 + max(text_width(name, 13) for name in names)
        self._length, self._half = width - self._left - _VERDICT_WIDTH, 0.34 * pitch
        self._y = _TOP + pitch * (np.arange(n_bars) + 0.5)
        bottom = _TOP + pitch * n_bars

        ticks = [0, 0.25, 0.5, 0.75, 1]
        grid = canvas.trace("grid", mode="lines", line={"color": tint(GREY, 0.25), "width": 1})
        scale = canvas.trace("scale", mode="text", textfont={"size": 11.5, "color": GREY})
        for tick in ticks:
            grid.add(ALWAYS, x=[self._x(tick), self._x(tick), None], y=[_TOP, bottom, None])
            scale.add(ALWAYS, x=[self._x(tick)], y=[bottom + 10], text=[f"{tick:g}"])
        canvas.trace("names", mode="text", textposition="middle left", textfont={"size": 13, "color": INK}).add(
            ALWAYS, x=[self._left - 8] * n_bars, y=self._y.tolist(), text=list(map(plotly_text, names))
        )
        block = {"mode": "lines", "fill": "toself", "line": {"color": PAPER, "width": 1}}
        self._blocks = [canvas.trace("class", fillcolor=colour, **block) for colour in (*_COLOURS, _OTHERS)]

        canvas.layer()
        self._veil = canvas.trace("left out", fillcolor=PAPER, opacity=0.6, **block)
        self._verdicts = canvas.trace("verdicts", mode="text", textposition="middle right", textfont={"size": 13})
        cut = canvas.trace(
            "t", mode="lines+text", textposition="top center", line={"color": INK, "width": 1.5, "dash": "4px,3px"}
        )
        for t in _THRESHOLDS:
            cut.add({"t": t}, x=[self._x(t)] * 2, y=[_TOP - 3, bottom], text=[f"t = {t:g}", ""])

    def add(self, when: When, vote: Vote, columns: Sequence[int]) -> None:
        """Draw a vote on the labels in ``columns``, for every t."""
        held = vote.classes[vote.leaders][:, columns].toarray() * vote.confidences[vote.leaders, None]
        ends = np.vstack([np.zeros(len(columns)), held.cumsum(axis=0), vote.sums[columns]])
        for trace, start, end in zip([*self._blocks[: len(held)], self._blocks[-1]], ends, ends[1:], strict=False):
            for bar in np.flatnonzero(end - start > 0.001).tolist():
                trace.add(when, **self._rectangle(bar, start[bar], end[bar]))
        predicted = np.array([vote.predicted(t)[columns] for t in T_SLIDER.stops])
        for bar, column in enumerate(columns):
            for chosen in (True, False):
                during = when | {"t": set(np.compress(predicted[:, bar] == chosen, T_SLIDER.stops).tolist())}
                text, colour = _VERDICTS[chosen, bool(vote.truth[column])]
                place = {"x": [self._x(1) + 6], "y": [self._y[bar]]}
                self._verdicts.add(during, text=[text], textfont_color=[colour], customdata=[column], **place)
                if not chosen:
                    self._veil.add(during, **self._rectangle(bar, 0, vote.sums[column]))

    def _x(self, confidence: float) -> float:
        return round(self._left + self._length * confidence, 1)

    def _rectangle(self, bar: int, start: float, end: float) -> dict[str, list[float | None]]:
        left, right, top, bottom = self._x(start), self._x(end), self._y[bar] - self._half, self._y[bar] + self._half
        return {"x": [left, right, right, left, left, None], "y": [top, top, bottom, bottom, top, None]}

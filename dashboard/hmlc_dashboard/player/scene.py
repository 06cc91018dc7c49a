"""What the player shows, and when.

A scene is a bag of pieces: stretches of a Plotly trace, clickable spots and bits of HTML. Each carries a
condition on the player's position (the step, the sliders, the clicked spot), and the player shows the
pieces whose conditions hold. So a drag needs no round trip, and the script needs no algorithm.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from hmlc_dashboard.drawing.theme import INK, PAPER

__all__ = ["ALWAYS", "Canvas", "Choice", "Question", "Scene", "Slider", "Trace", "When"]

When = dict[str, Any]
"""For each variable, a number, a set of numbers, or an inclusive (low, high) range with None for an open end."""

ALWAYS: When = {}
FONT = "'Source Sans', 'Source Sans Pro', 'Source Sans 3', 'Segoe UI', Helvetica, Arial, sans-serif"


@dataclass
class Trace:
    """A Plotly trace whose arrays are the concatenation of its visible pieces."""

    style: dict[str, Any]
    pieces: list[tuple[When, dict[str, Any]]] = field(default_factory=list)

    def add(self, when: When, **arrays: Any) -> None:
        """Add points. ``marker_size`` means ``marker.size``; end a line with None in x and y."""
        self.pieces.append((when, arrays))


@dataclass
class Canvas:
    """A figure laid out in pixels, y downward. The player scales it as a whole, so text that fits always fits.

    It is never shrunk below ``min_scale`` unless the visitor asks; it scrolls instead. With a Plotly
    ``layout`` it is an ordinary chart, which takes its box's size and has one layer.
    """

    name: str
    width: float = 0
    height: float = 0
    min_scale: float = 0
    max_scale: float = 1.3
    layout: dict[str, Any] | None = None
    layers: list[list[Trace]] = field(default_factory=lambda: [[]])
    spots: list[tuple[When, dict[str, Any]]] = field(default_factory=list)
    gazes: list[tuple[When, Sequence[float]]] = field(default_factory=list)

    def trace(self, name: str, **style: Any) -> Trace:
        """Start a scatter trace above the earlier ones. ``style`` holds plotly.js attributes, as nested dicts."""
        self.layers[-1].append(Trace({"type": "scatter", "name": name, **style}))
        return self.layers[-1][-1]

    def layer(self) -> None:
        """Put later traces on a new sheet. Only sheets that changed are redrawn, so keep still text on its own."""
        self.layers.append([])

    def spot(self, when: When, box: Sequence[float], focus: int, label: str, tip: str) -> None:
        """Make a box (left, top, width, height) set ``focus`` when clicked. ``label`` is text and ``tip`` is HTML."""
        self.spots.append((when, {"box": box, "focus": focus, "label": label, "tip": tip}))

    def gaze(self, when: When, box: Sequence[float]) -> None:
        """Keep a box in view, if the canvas scrolls."""
        self.gazes.append((when, box))


@dataclass
class Slider:
    """A variable with a list of stops. ``last_steps`` gives, for each stop, the step at which the run ends."""

    name: str
    help: str
    stops: Sequence[float]
    default: float
    labels: Sequence[str] | None = None
    last_steps: Sequence[int] | None = None

    def label(self, stop: int) -> str:
        """How a stop reads, on the page and in the address."""
        return self.labels[stop] if self.labels else f"{self.stops[stop]:g}"


@dataclass
class Choice:
    """An answer, and what to say to whoever gives it. Both are HTML."""

    text: str
    correct: bool
    feedback: str


@dataclass
class Question:
    """What practice mode asks while the player stands at ``step``."""

    step: int
    prompt: str
    choices: list[Choice]


@dataclass
class Scene:
    """Everything that one player shows. ``html`` arranges it from the parts in ``markup``.

    The variables are the sliders' names, ``step`` (0 to ``steps``), ``ended`` (1 at the last step that the
    sliders allow), ``focus`` (-1 for none), ``practice`` (0 or 1) and those in ``fixed``.
    Finish a scene before ``json`` is read.
    """

    html: str = ""
    canvases: list[Canvas] = field(default_factory=list)
    sliders: list[Slider] = field(default_factory=list)
    fixed: dict[str, float] = field(default_factory=dict)
    steps: int = 0
    opening_step: int = 0
    questions: list[Question] = field(default_factory=list)
    slots: dict[str, list[tuple[When, str]]] = field(default_factory=dict)
    name: str = "hmlc"

    def say(self, slot: str, when: When, html: str) -> None:
        """Add HTML to a slot. An element with ``data-focus="3"`` acts like that spot."""
        self.slots.setdefault(slot, []).append((when, html))

    @cached_property
    def json(self) -> str:
        """The scene as the player reads it."""
        content = vars(self) | {
            "sliders": [
                vars(slider) | {"labels": [slider.label(stop) for stop in range(len(slider.stops))]}
                for slider in self.sliders
            ],
            "look": {"paper": PAPER, "ink": INK, "font": FONT},
        }
        return json.dumps(content, default=_plain, separators=(",", ":"), allow_nan=False, check_circular=False)

    @cached_property
    def fingerprint(self) -> str:
        """Tells the player whether it already shows this scene."""
        return hashlib.sha1(self.json.encode(), usedforsecurity=False).hexdigest()


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return {"among": sorted(value)}
    return value.tolist() if hasattr(value, "tolist") else list(value) if isinstance(value, range) else vars(value)

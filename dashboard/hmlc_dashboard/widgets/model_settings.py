"""The sliders of the model's L, m, x and t, which Compare and Predictions share."""

from collections.abc import Iterable
from typing import Any

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.method_result import THRESHOLDS
from hmlc_core.experiments.sweeps import DIMENSIONS
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.parameters import optional_slider, slider

LARGEST_X = 30


def setting_slider(name: str, data: Dataset, largest_L: int = 100, about_stops: str | None = None) -> Any:
    """One setting, which starts at the library's default. L and t are None when they are off."""
    n_labels = len(data.labels)
    if name == "t":
        return t_slider(None, THRESHOLDS, help=about_stops)
    if name == "x":
        return slider("x", 0, 0, min(len(data), max(LARGEST_X, address.get("x", 0))))
    if name == "m":
        from hmlc_core.models.projection import default_m

        return slider("m", default_m(data.X, n_labels), 1, min(max(DIMENSIONS), n_labels))
    linked = max(1, address.get("L", 1))
    L = optional_slider("L", None, [*range(1, min(largest_L, n_labels) + 1), linked], help=about_stops)
    return L and int(L)


def t_slider(default: float | None, stops: Iterable[float], **options: Any) -> float | None:
    """t, or None for off. A value from a link is offered too."""
    linked = address.optional("t")
    return optional_slider("t", default, stops if linked is None else [*stops, linked], **options)

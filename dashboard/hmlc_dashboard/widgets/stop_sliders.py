"""The sliders of L and t where either may be off. They also offer whatever value another page has set."""

from collections.abc import Iterable
from typing import Any

from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.parameters import optional_slider

__all__ = ["L_slider", "t_slider"]


def L_slider(default: int | None, largest: int, **options: Any) -> int | None:
    """L, or None for off."""
    chosen = optional_slider("L", default, [*range(1, largest + 1), max(1, address.get("L", 1))], **options)
    return None if chosen is None else int(chosen)


def t_slider(default: float | None, stops: Iterable[float], **options: Any) -> float | None:
    """t, or None for off."""
    present = address.optional("t")
    return optional_slider("t", default, stops if present is None else [*stops, present], **options)

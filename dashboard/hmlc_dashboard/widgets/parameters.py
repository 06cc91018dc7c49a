"""The sliders of L, m, x and t, which read alike on every page and keep their values in the address."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.choice import choice

MEANINGS = {
    "L": "stop at this many labels",
    "m": "label components kept",
    "x": "prune what is in ≤ x rows",
    "t": "keep scores above this",
}
_OFF = "off"


def slider(name: str, default: int, low: int, high: int, **options: Any) -> int:
    """A whole number."""
    value = address.number(name, default, low, high)
    if low < high:
        st.slider(f"**{name}** {MEANINGS[name]}", low, high, **address.bind(name, value), **options)
    return value


def optional_slider(name: str, default: float | None, stops: Iterable[float], **options: Any) -> float | None:
    """One of some stops or the default, or None for off."""
    offered = sorted(stops if default is None else [*stops, default])
    texts = [_OFF, *dict.fromkeys(f"{stop:g}" for stop in offered)]
    opening = _OFF if default is None else f"{default:g}"
    chosen = choice(f"**{name}** {MEANINGS[name]}", name, texts, opening, widget=st.select_slider, **options)
    return None if chosen == _OFF else float(chosen)

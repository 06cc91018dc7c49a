"""Controls whose values are kept in the address."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import streamlit as st

from hmlc_dashboard.visitor import address

__all__ = ["choice", "toggle"]


def choice(
    label: str,
    name: str,
    options: Collection[Any],
    default: Any = None,
    *,
    widget: Callable[..., Any] = st.segmented_control,
    resets: tuple[str, ...] = (),
    **looks: Any,
) -> Any:
    """Offer some options, and return the one that the address holds under ``name``: by default the first.

    A dict of options gives each a title. ``resets`` names the values that a change outdates. The label of a row of
    buttons is only for screen readers, unless ``label_visibility`` says otherwise.
    """
    chosen = address.get(name, default or next(iter(options)), among=options)
    if widget == st.segmented_control:
        looks = {"label_visibility": "collapsed", "required": True} | looks
    title = options.get if isinstance(options, Mapping) else str
    widget(label, list(options), format_func=title, **address.bind(name, chosen, resets=resets), **looks)
    return chosen


def toggle(label: str, name: str, default: bool = False, **looks: Any) -> bool:
    """A switch. Returns whether it is on."""
    return st.toggle(label, **address.bind(name, address.get(name, default)), **looks)

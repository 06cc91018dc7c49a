"""A row of buttons of which one is on, kept in the address."""

from collections.abc import Collection, Mapping
from typing import Any

import streamlit as st

from hmlc_dashboard.visitor import address

__all__ = ["choice"]


def choice(
    label: str, name: str, options: Collection[str], default: str = "", *, resets: tuple[str, ...] = (), **looks: Any
) -> str:
    """Draw the buttons, and return the option that the address holds under ``name``: by default the first.

    A dict of options gives each a title. ``resets`` names the values that a change outdates. The label is only for
    screen readers, unless ``label_visibility`` says otherwise.
    """
    chosen = address.get(name, default or next(iter(options)), among=options)
    looks.setdefault("label_visibility", "collapsed")
    title = options.get if isinstance(options, Mapping) else str
    bound = address.bind(name, chosen, resets=resets)
    st.segmented_control(label, list(options), format_func=title, required=True, **bound, **looks)
    return chosen

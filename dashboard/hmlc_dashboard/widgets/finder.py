"""A box for choosing one of very many named things."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st

from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import address

__all__ = ["Choices", "finder"]

_MOST_LISTED = 5000


class Choices:
    """The texts of things that go by number, in the order in which to offer them."""

    def __init__(self, texts: Sequence[str], order: Sequence[int]) -> None:
        repeats = Counter(texts)
        self.texts = [text if repeats[text] == 1 else f"{text} (no. {k + 1})" for k, text in enumerate(texts)]
        self.order = order
        self.listed = {self.texts[number]: number for number in order[:_MOST_LISTED]}

    def find(self, typed: str) -> int | None:
        """The entry that was chosen, or else the shortest one that contains what was typed."""
        if typed in self.listed:
            return self.listed[typed]
        wanted = typed.strip().casefold()
        matches = (number for number in self.order if wanted in self.texts[number].casefold())
        return min(matches, key=lambda number: len(self.texts[number]), default=None)


def finder(
    label: str, name: str, entries: Choices, value: int | None, resets: tuple[str, ...] = (), **options: Any
) -> None:
    """Choose an entry into the address. Past the first few thousand, entries are found by typing and pressing Enter."""
    key, chosen = f"{st.session_state['page']}-{name}", None if value is None else entries.texts[value]
    st.session_state[key] = chosen

    def write() -> None:
        typed = st.session_state[key]
        found = None if typed is None else entries.find(typed)
        if typed is not None and found is None:
            st.toast(f"Nothing is named “{markdown_text(typed)}”.")
        else:
            address.replace(resets, **{name: found})

    offered = [*entries.listed] if chosen is None or chosen in entries.listed else [chosen, *entries.listed]
    typing = len(entries.listed) < len(entries.order)
    st.selectbox(label, offered, key=key, on_change=write, accept_new_options=typing, filter_mode="contains", **options)

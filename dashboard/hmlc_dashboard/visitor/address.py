"""The view, held in the page's address so that a link reproduces it.

Each page has its own values. The session remembers them, so a visitor finds a page as they left it.
"""

import math
from collections.abc import Container
from typing import Any, TypeVar

import streamlit as st

__all__ = [
    "bind",
    "enter",
    "forget",
    "get",
    "number",
    "optional",
    "preset",
    "publish",
    "put",
    "replace",
    "replacements",
]

Value = TypeVar("Value", int, float, str, bool)


def get(name: str, default: Value, *, among: Container[Any] | None = None, page: str | None = None) -> Value:
    """A value of this page or another, typed like the default, which stands in for one that is absent or unusable."""
    text = _view(page).get(name)
    if text is None:
        return default
    try:
        value: Any = text == "1" if isinstance(default, bool) else type(default)(text)
    except ValueError:
        return default
    usable = not isinstance(value, float) or math.isfinite(value)
    return value if usable and (among is None or value in among) else default


def number(name: str, default: Value, low: Value, high: Value, *, page: str | None = None) -> Value:
    """Like ``get``, pulled into a range."""
    return min(max(get(name, default, page=page), low), high)


def optional(name: str, *, page: str | None = None) -> float | None:
    """A number that can be off."""
    value = get(name, math.nan, page=page)
    return None if math.isnan(value) else value


def put(**values: object) -> None:
    """Set values of this page, from a callback or the page's body. None removes one."""
    _update(_view(), values)
    st.session_state["address edited"] = True


def replace(outdated: tuple[str, ...], **values: object) -> None:
    """Like ``put``, and remove the values that the change outdates."""
    put(**dict.fromkeys(outdated), **values)
    if outdated:
        st.session_state.setdefault("outdated", {}).update(dict.fromkeys(outdated, replacements() + 1))


def replacements(name: str | None = None) -> int:
    """Counts the changes that outdated values; for one value, gives the count when it was last outdated."""
    outdated = st.session_state.get("outdated", {})
    return max(outdated.values(), default=0) if name is None else outdated.get(name, 0)


def preset(page: str, **values: object) -> None:
    """Set values of another page, for when the visitor goes there."""
    _update(_view(page), values)


def bind(name: str, value: object, *, resets: tuple[str, ...] = ()) -> Any:
    """The keyword arguments that make a widget show ``value`` and write its changes to the address.

    ``resets`` names values that a change outdates.
    """
    key = f"{st.session_state['page']}-{name}"
    st.session_state[key] = value

    def write() -> None:
        replace(resets, **{name: st.session_state[key]})

    return {"key": key, "on_change": write}


def enter(page: str) -> str | None:
    """Start a run: take up the browser's address, and return the data set that it names."""
    edited = st.session_state.pop("address edited", False)
    arrived = st.session_state.get("page") != page
    st.session_state["page"] = page
    incoming = st.query_params.to_dict()
    # After an edit the browser's address lags behind, and a click in the menu brings none.
    if not incoming or (edited and not arrived):
        return None
    named = incoming.pop("data", None)
    if named not in (None, st.session_state.get("data name")):
        forget()
    st.session_state.setdefault("views", {})[page] = incoming
    return named


def publish() -> None:
    """Show the present view in the browser's address."""
    view = {"data": st.session_state["data name"], **_view()}
    if view != st.query_params.to_dict():
        st.query_params.from_dict(view)


def forget() -> None:
    """Drop every value that belongs to the open data set. The lessons' own examples stay."""
    st.session_state["views"] = {"learn": _view("learn")}


def _view(page: str | None = None) -> dict[str, str]:
    return st.session_state.setdefault("views", {}).setdefault(page or st.session_state["page"], {})


def _update(view: dict[str, str], values: dict[str, object]) -> None:
    for name, value in values.items():
        if value is None:
            view.pop(name, None)
        else:
            view[name] = str(int(value) if isinstance(value, bool) else value)

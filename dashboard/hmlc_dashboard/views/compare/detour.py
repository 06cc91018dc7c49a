"""Showing one method's row on another page, without changing the comparison.

L and t are the same on every page, so the t at which that method stopped by itself would come back as every method's.
"""

from typing import NoReturn

from hmlc_dashboard.visitor import address, pages, state

__all__ = ["come_back", "go"]

_KEY = "detour"


def go(page: str, **values: object) -> NoReturn:
    """Switch to a page with some of its values set, and remember what L and t were."""
    before = _stops()
    address.put(row=None)
    address.preset(page, **values)
    state.remember(_KEY, {"before": before, "during": _stops()})
    pages.go(page)


def come_back() -> None:
    """Restore L and t, unless the visitor has moved them since."""
    if detour := state.recall(_KEY):
        state.remember(_KEY, None)
        if _stops() == detour["during"]:
            address.put(**detour["before"])


def _stops() -> dict[str, str | None]:
    return {name: address.get(name, "") or None for name in ("L", "t")}

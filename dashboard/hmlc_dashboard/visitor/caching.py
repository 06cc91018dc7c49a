"""Results shared by all visitors, keyed on content and bounded in number."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.hierarchy import Hierarchy

__all__ = ["shared"]

Function = TypeVar("Function", bound=Callable[..., Any])


def shared(entries: int, working: str | None = None) -> Callable[[Function], Function]:
    """Keep a function's latest results. They are not copied, so never change one.

    Visitors who ask for the same result at once wait for one computation. ``working`` is shown beside a spinner.
    """
    cache = st.cache_resource(
        max_entries=entries,
        show_spinner=working or False,
        show_time=True,
        hash_funcs={Dataset: lambda data: data.fingerprint, Hierarchy: lambda hierarchy: hierarchy.fingerprint},
    )
    return cast(Callable[[Function], Function], cache)

"""Use ``visitor.models`` and ``widgets.slow_fit``."""

from importlib import import_module
from typing import Any

from hmlc_dashboard.visitor.models import is_slow, pruning
from hmlc_dashboard.visitor.models import ppt as held_out

__all__ = ["held_out", "is_slow", "may_fit", "pruning"]


def may_fit(*arguments: Any) -> bool:
    return import_module("hmlc_dashboard.widgets.slow_fit").may_fit(*arguments)

"""Moved to hmlc_core.limits."""

from hmlc_core.limits import LIMITS, check_limit

__all__ = ["LIMITS", "check_limit"]

"""How a prediction compares with the truth, in the same words on every page."""

from hmlc_core.wording import counted

__all__ = ["outcome_counts"]


def outcome_counts(hits: int, false_alarms: int, misses: int) -> str:
    """For example, "3 hits, 1 false alarm, 2 misses"."""
    return f"{counted(hits, 'hit')}, {counted(false_alarms, 'false alarm')}, {counted(misses, 'miss', 'misses')}"

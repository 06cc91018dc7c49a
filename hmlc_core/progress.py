"""How long work reports back."""

from collections.abc import Callable

__all__ = ["Progress", "silent", "within"]

Progress = Callable[[float, str], object]
"""Called with the share done, from 0 to 1, and a few words on the work at hand."""


def silent(share: float, message: str) -> None:
    """The default: report to nobody."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Report one part of a fit as its stretch of the whole."""
    return lambda share, work: progress(start + share * (end - start), work)

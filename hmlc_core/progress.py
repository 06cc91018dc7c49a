"""How long work reports back."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[float, str], object]
"""Called with the share done, from 0 to 1, and a few words on the work at hand."""


def silent(share: float, message: str) -> None:
    """The default: report to nobody."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """Report one part of a fit as its stretch of the whole."""
    return lambda share, work: progress(start + share * (end - start), work)


def in_turn(items: Sequence[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Each item, with a callback that reports its work as an equal part of the whole."""
    for done, item in enumerate(items):
        yield item, within(progress, done / len(items), (done + 1) / len(items))


def with_time(work: str, seconds: float) -> str:
    """A message with the time so far, which shows that a step without reports of its own is still going.

    >>> with_time("Growing the tree", 75)
    'Growing the tree (1:15)'
    """
    return f"{work} ({int(seconds) // 60}:{int(seconds) % 60:02})"

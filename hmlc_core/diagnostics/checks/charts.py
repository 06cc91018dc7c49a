"""The kinds of chart that can show a finding's evidence. They are plain data, which the dashboard draws."""

from collections.abc import Iterable
from typing import Any, NamedTuple

__all__ = ["Bars", "Chart", "CountHistogram", "FeatureByRow", "FeatureHistogram", "Shortcuts"]


class Bars(NamedTuple):
    """A bar for each named case in each series. An axis whose title starts with "share" shows percentages.

    ``mode`` is how the bars of one case stand to each other: "group", "stack" or "overlay".
    """

    names: Iterable[str]
    series: dict[str, Any]
    axis: str = "rows"
    mode: str = "group"


class CountHistogram(NamedTuple):
    """How many ``items`` have each count, with those that have a ``flagged`` count picked out.

    ``axis`` says what was counted, and ``legend`` names the flagged items and the others.
    """

    counts: Any
    axis: str
    items: str
    legend: tuple[str, str]
    flagged: range = range(1)


class FeatureHistogram(NamedTuple):
    """The values of one column of X in each of some named groups of rows."""

    column: int
    groups: dict[str, Any]


class FeatureByRow(NamedTuple):
    """The values of one column of X, in the order of the rows."""

    column: int


class Shortcuts(NamedTuple):
    """Edges that skip a longer path. Each line of ``names`` has a parent, a label on that path, and a child."""

    names: Any


Chart = Bars | CountHistogram | FeatureHistogram | FeatureByRow | Shortcuts

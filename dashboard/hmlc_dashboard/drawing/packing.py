"""Rectangles packed to fill a room of a given shape. Graphviz's own packing cannot aim at a shape."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

__all__ = ["Line", "pack"]

Line = Literal["row", "column"]

_GAPS = (22, 32)  # beside and below a rectangle


def pack(sizes: NDArray, room: tuple[float, float], line: Line | None = None) -> tuple[NDArray, NDArray]:
    """The corners of rectangles, of shape (n, 2) like their sizes, and the width and height of them all.

    With ``line`` they keep their order and stand in one row or column.
    """
    padded = sizes + _GAPS
    widest = padded[:, 0].max()
    total = padded[:, 0].sum()
    if line is None:
        order = np.argsort(-padded.prod(axis=1), kind="stable")
        widths = np.unique(np.geomspace(widest, total, 8))
    else:
        order = np.arange(len(sizes))
        widths = np.array([total if line == "row" else 0])
    packings = [_drop(padded, order, width) for width in widths]
    corners = max(packings, key=lambda corners: min(room / (corners + sizes).max(axis=0)))
    return corners, (corners + sizes).max(axis=0)


def _drop(sizes: NDArray, order: NDArray, strip: float) -> NDArray:
    """Put rectangles, one by one, as high as they go in a strip of some width."""
    corners = np.zeros_like(sizes)
    skyline: list[tuple[float, float, float]] = []  # left, right and bottom of those that others may rest on
    for number in order:
        width, height = sizes[number].tolist()
        lefts = {0.0} | {right for _, right, _ in skyline if right + width <= strip + 1}
        top, left = min(
            (max((bottom for start, end, bottom in skyline if start < x + width and x < end), default=0.0), x)
            for x in lefts
        )
        corners[number] = left, top
        skyline = [(start, end, bottom) for start, end, bottom in skyline if start < left or end > left + width]
        skyline.append((left, left + width, top + height))
    return corners

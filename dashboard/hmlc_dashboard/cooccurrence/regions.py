"""The communities of a map as regions: their outlines, colours and names."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d

from hmlc_dashboard.cooccurrence.graph import LabelGraph
from hmlc_dashboard.drawing.lettering import text_width, wrap
from hmlc_dashboard.drawing.theme import CATEGORIES

__all__ = ["Region", "find_regions"]

_FEWEST_LABELS = 3
_FONT_SIZE = 13.5
_USUAL_SCALE = 0.72  # screen pixels for one of the map's, on a laptop
_NUDGES = np.array([(x, y) for x in range(-30, 31, 15) for y in range(-48, 49, 8)])
_DIRECTIONS = np.exp(2j * np.pi * np.arange(72) / 72)


@dataclass(frozen=True, eq=False)
class Region:
    """A community on the map. ``lines`` spell its name, which keeps its size in pixels whatever the zoom."""

    nodes: NDArray[np.intp]
    centre: NDArray[np.float64]
    outline: NDArray[np.float64]
    colour: str
    lines: list[str]
    name_size: NDArray[np.float64]
    name_place: NDArray[np.float64]


def find_regions(
    graph: LabelGraph, community: NDArray[np.intp], points: NDArray, radii: NDArray, padding: float
) -> list[Region]:
    """A region for each community of a few labels or more, the largest first."""
    regions: list[Region] = []
    for number in range(community.max() + 1):
        nodes = np.flatnonzero(community == number)
        if len(nodes) < _FEWEST_LABELS:
            break
        centre = np.median(points[nodes], axis=0)
        lines = wrap(_typical_name(graph, nodes), 132, _FONT_SIZE, 3)
        size = np.array([max(text_width(line, _FONT_SIZE) for line in lines), 15 * len(lines)])
        outline = _outline(points[nodes], centre, padding)
        place = _name_place(centre, size, points, radii, regions)
        regions.append(Region(nodes, centre, outline, _colour(centre, regions), lines, size, place))
    return regions


def _typical_name(graph: LabelGraph, nodes: NDArray) -> str:
    """The name of a label that is common, tied to much of its community and to little else, and short."""
    names = [graph.names[node] for node in nodes]
    squared = graph.strengths[nodes].power(2)
    inside, everywhere = (np.asarray(part.sum(axis=1)).ravel() + 0.01 for part in (squared[:, nodes], squared))
    length = np.array([max(len(name), 24) for name in names])
    return names[np.argmax(inside**1.5 / everywhere * graph.counts[nodes] ** 0.7 / length)]


def _name_place(centre: NDArray, size: NDArray, points: NDArray, radii: NDArray, earlier: list[Region]) -> NDArray:
    """Near the centre, clear of the earlier names, and covering few dots."""
    places = centre + _NUDGES
    half = size / 2 / _USUAL_SCALE
    near = (np.abs(points - centre) < half + _NUDGES.max() + radii.max()).all(axis=1)
    covered = (np.abs(places[:, None] - points[near]) < half + radii[near, None]).all(axis=2) @ radii[near] ** 2
    cost = 0.1 * covered + (_NUDGES**2).sum(axis=1) / 100
    for region in earlier:
        cost += 1000 * (np.abs(places - region.name_place) < half + region.name_size / 2 / _USUAL_SCALE).all(axis=1)
    return places[cost.argmin()]


def _outline(points: NDArray, centre: NDArray, padding: float) -> NDArray:
    """A smooth closed line around the points, but for those that stray far from the others."""
    offsets = (points - centre) @ [1, 1j]
    offsets = offsets[np.abs(offsets) <= 2.4 * np.median(np.abs(offsets)) + padding]
    # How far a ray in each direction runs before it has left the last of the padded points.
    turned = offsets[:, None] / _DIRECTIONS
    leaves = turned.real + np.sqrt((padding**2 - turned.imag**2).clip(0))
    reach = np.where(np.abs(turned.imag) < padding, leaves, 0).max(axis=0).clip(padding)
    rim = gaussian_filter1d(np.maximum(reach, gaussian_filter1d(reach, 4, mode="wrap")), 2, mode="wrap") * _DIRECTIONS
    return centre + np.column_stack([rim.real, rim.imag])


def _colour(centre: NDArray, earlier: list[Region]) -> str:
    """The colour whose nearest region is the farthest away."""
    nearest = dict.fromkeys(CATEGORIES, np.inf)
    for region in earlier:
        nearest[region.colour] = min(nearest[region.colour], np.hypot(*(region.centre - centre)))
    return max(nearest, key=nearest.__getitem__)

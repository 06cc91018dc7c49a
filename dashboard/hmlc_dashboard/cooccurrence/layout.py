"""Place a small weighted graph in a frame, in pixels, so that no dot or name touches another.

Graphviz is quicker, but removes overlaps by growing the picture, so its names shrink in a given frame.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

__all__ = ["GAP", "Placement", "footprints", "place"]

GAP = 2.0  # between a dot and its name
_CLEARANCE = np.array([8.0, 5.0])  # between two labels
_SIDES = np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])  # below, above, right, left: y runs down
_GRID = 6.0
_MOVES = np.array(
    [[0, 0], *([r * np.cos(a), r * np.sin(a)] for r in (8, 18, 32, 52, 80) for a in r + np.arange(12) * np.pi / 6)]
)
_ROOM = 220  # the most that a label gets, so that a few do not fly to the corners


class Placement(NamedTuple):
    """The centres of the dots and of their names, each of shape (n, 2)."""

    dots: NDArray[np.float64]
    names: NDArray[np.float64]


def footprints(radii: NDArray, name_sizes: NDArray) -> NDArray:
    """The width and height that each dot takes with its name below it, clearance included."""
    width = np.maximum(name_sizes[:, 0], 2 * radii)
    return np.column_stack([width, 2 * radii + GAP + name_sizes[:, 1]]) + _CLEARANCE


def place(
    lengths: NDArray, bold: NDArray, radii: NDArray, name_sizes: NDArray, frame: tuple[float, float]
) -> Placement:
    """Lay out the graph whose edges have these preferred lengths (a square matrix, 0 for no edge).

    Dots and names keep off the edges that the matrix ``bold`` marks. Earlier nodes get the better places.
    The footprints should cover about half, at most, of the frame.
    """
    size = np.array(frame, dtype=float)
    boxes = footprints(radii, name_sizes)
    edges = np.argwhere(np.triu(bold))
    to_dot = np.outer(GAP + name_sizes[:, 1], [0, -0.5])
    centres = size / 2 + _spread(_stress_layout(lengths)) * np.minimum(
        size - boxes, _ROOM * size / size.max() * len(radii) ** 0.5
    )
    # Boxes ask first for air between them, then only for room.
    for air in np.linspace(24, 1, 200):
        centres += _box_repulsion(centres, boxes + air, rounded=air > 8)
        centres = centres.clip(boxes / 2, size - boxes / 2)
    dots = _untangled(_without_overlap(centres, boxes, size), boxes, to_dot, radii, bold, size) + to_dot
    return Placement(dots, _names_off_edges(dots, radii, name_sizes, edges, size))


def _stress_layout(lengths: NDArray) -> NDArray:
    """Positions whose distances follow the shortest paths: classical scaling, then stress majorisation."""
    n = len(lengths)
    distance = shortest_path(lengths, directed=False)
    connected = np.isfinite(distance)
    distance[~connected] = max(0.8 * distance[connected].max(), 1.0)
    centring = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-0.5 * centring @ distance**2 @ centring)
    start = (vectors * np.sqrt(values.clip(0)))[:, np.arange(-1, -3, -1).clip(-n)]
    points = start + np.random.default_rng(0).normal(scale=0.05, size=(n, 2))
    weight = np.divide(1, distance**2, out=np.zeros((n, n)), where=distance > 0)
    solve = np.linalg.pinv(np.diag(weight.sum(axis=1)) - weight)
    for _ in range(150):
        pull = weight * distance / np.linalg.norm(points[:, None] - points, axis=2).clip(1e-9)
        points = solve @ (np.diag(pull.sum(axis=1)) - pull) @ points
    # The long axis goes across. Its direction is fixed by the first node, as an SVD's signs are arbitrary.
    points = points @ np.linalg.svd(points.T @ points)[2].T
    return points * np.where(points[0] > 0, -1, 1)


def _spread(points: NDArray) -> NDArray:
    """Map into a unit square around the origin, widening crowded stretches."""
    n = len(points)
    linear = (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9)
    even = points.argsort(axis=0).argsort(axis=0) / max(n - 1, 1)
    return 0.6 * linear + 0.4 * even - 0.5


def _box_repulsion(centres: NDArray, boxes: NDArray, *, rounded: bool) -> NDArray:
    """A step that parts overlapping boxes. Rounded corners let them slide past each other."""
    offset = centres[:, None] - centres
    squared = (2 * offset / (boxes[:, None] + boxes)) ** 2
    apart = np.sqrt(np.hypot(*squared.T) if rounded else np.maximum(*squared.T))
    return 0.3 * np.einsum("ijk,ij->ik", offset, (1 - apart).clip(0) / apart.clip(0.05))


def _without_overlap(centres: NDArray, boxes: NDArray, size: NDArray) -> NDArray:
    """Move each box that still overlaps another to the nearest free spot."""
    centres = centres.copy()
    grid = np.stack(np.meshgrid(*(np.arange(0, side, _GRID) for side in size)), axis=-1).reshape(-1, 2)
    for node in reversed(range(len(centres))):
        others = np.arange(len(centres)) != node
        if _overlaps(centres[[node]], boxes[node], centres[others], boxes[others])[0]:
            spots = grid[_inside(grid, boxes[node], size)]
            taken = _overlaps(spots, boxes[node], centres[others], boxes[others])
            centres[node] = spots[np.lexsort((np.linalg.norm(spots - centres[node], axis=1), taken))[0]]
    return centres


def _untangled(
    centres: NDArray, boxes: NDArray, to_dot: NDArray, radii: NDArray, bold: NDArray, size: NDArray
) -> NDArray:
    """Move one node at a time to the free spot nearby where edges least graze dots and cross each other."""
    home = centres
    centres = centres.copy()
    edges = np.argwhere(np.triu(bold))
    for node in np.tile(np.arange(len(centres)), 3):
        others = np.arange(len(centres)) != node
        spots = centres[node] + _MOVES
        free = _inside(spots, boxes[node], size) & ~_overlaps(spots, boxes[node], centres[others], boxes[others])
        free[0] = True
        spots = spots[free]
        # Points are complex numbers here. The axes are spots, the node's own edges, and everything else.
        dots = (centres + to_dot) @ [1, 1j]
        dot = ((spots + to_dot[node]) @ [1, 1j])[:, None, None]
        ends = dots[bold[node], None]
        (first, second) = dots[edges[(edges != node).all(axis=1)]].T
        grazed = _grazing(dot, first, second, radii[node]) + _grazing(dots[others], dot, ends, radii[others])
        crossings = (_straddles(dot, ends, first, second) & _straddles(first, second, dot, ends)).sum(axis=(1, 2))
        crowding = _overlaps(spots, boxes[node] + 16, centres[others], boxes[others])
        strayed = ((spots - home[node]) ** 2).sum(axis=1) / 70**2
        stretched = np.abs(ends - dot).sum(axis=(1, 2)) / 250
        centres[node] = spots[np.argmin(4 * grazed + 0.35 * crossings + 0.7 * crowding + strayed + stretched)]
    return centres


def _grazing(dots: NDArray, start: NDArray, end: NDArray, radii: NDArray) -> NDArray:
    """For each spot, how deeply edges cut into the margins of dots that they do not end at."""
    span = end - start
    relative = (dots - start) / span
    beside = (relative.real > 0.01) & (relative.real < 0.99)
    return (beside * (1 - np.abs(relative.imag * span) / (radii + 12)).clip(0)).sum(axis=(1, 2))


def _straddles(start: NDArray, end: NDArray, first: NDArray, second: NDArray) -> NDArray[np.bool_]:
    """Whether two points lie on opposite sides of a line."""
    across = (end - start).conj()
    return ((first - start) * across).imag * ((second - start) * across).imag < -1


def _names_off_edges(dots: NDArray, radii: NDArray, name_sizes: NDArray, edges: NDArray, size: NDArray) -> NDArray:
    """Move each name from below its dot to the free side that the fewest edges cross."""
    n = len(dots)
    sides = dots[:, None] + _SIDES * (radii[:, None] + GAP + name_sizes / 2 + [2, 0])[:, None]
    share = np.linspace(0, 1, 40)[:, None, None]
    ink = (dots[edges[:, 0]] * share + dots[edges[:, 1]] * (1 - share)).reshape(-1, 2)
    crossed = np.array(
        [(np.abs(sides[node, :, None] - ink) < name_sizes[node] / 2).all(axis=2).sum(axis=1) for node in range(n)]
    )
    names = sides[:, 0].copy()
    for node in np.tile(np.arange(n), 2):
        others = np.arange(n) != node
        obstacles = np.vstack([dots[others], names[others]])
        extents = np.vstack([np.outer(radii[others], [2, 2]), name_sizes[others]])
        # A wide berth, so that a name is never read as its neighbour's.
        free = ~_overlaps(sides[node], name_sizes[node] + 3 * _CLEARANCE, obstacles, extents)
        free &= _inside(sides[node], name_sizes[node], size)
        if free.any():
            names[node] = sides[node, np.where(free, crossed[node], np.inf).argmin()]
    return names


def _overlaps(spots: NDArray, box: NDArray, centres: NDArray, boxes: NDArray) -> NDArray[np.bool_]:
    return (np.abs(spots[:, None] - centres) < (box + boxes) / 2).all(axis=2).any(axis=1)


def _inside(spots: NDArray, box: NDArray, size: NDArray) -> NDArray[np.bool_]:
    return ((spots >= box / 2) & (spots <= size - box / 2)).all(axis=1)

"""Place a small weighted graph in a frame, in pixels, so that no dot or name touches another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path
from scipy.stats import rankdata

__all__ = ["GAP", "Placement", "footprints", "place"]

GAP = 2.0  # between a dot and its name
_CLEARANCE = np.array([8.0, 5.0])  # between two labels
_SIDES = np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])  # below, above, right, left: y runs down
_GRID = 6.0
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
        if air > 4:
            centres += _edge_repulsion(centres + to_dot, radii, edges)
        centres = centres.clip(boxes / 2, size - boxes / 2)
    dots = _without_overlap(centres, boxes, size) + to_dot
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
    even = (rankdata(points, axis=0) - 1) / max(n - 1, 1)
    return 0.6 * linear + 0.4 * even - 0.5


def _box_repulsion(centres: NDArray, boxes: NDArray, *, rounded: bool) -> NDArray:
    """A step that parts overlapping boxes. Rounded corners let them slide past each other."""
    offset = centres[:, None] - centres
    squared = (2 * offset / (boxes[:, None] + boxes)) ** 2
    apart = np.sqrt(np.hypot(*squared.T) if rounded else np.maximum(*squared.T))
    return 0.3 * np.einsum("ijk,ij->ik", offset, (1 - apart).clip(0) / apart.clip(0.05))


def _edge_repulsion(dots: NDArray, radii: NDArray, edges: NDArray) -> NDArray:
    """A step that moves dots off the edges of others, where they would seem to be joined."""
    points = dots @ [1, 1j]
    start, span = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
    length = np.abs(span).clip(1e-9)
    direction = span / length
    relative = (points[:, None] - start) * direction.conj()
    beside = (relative.real > 1) & (relative.real < length - 1)
    step = (
        0.25
        * (beside * np.sign(relative.imag) * (radii[:, None] + 12 - np.abs(relative.imag)).clip(0))
        @ (1j * direction)
    )
    return np.column_stack([step.real, step.imag])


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

"""Place thousands of labels by their ties, so that each community is a region of its own."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

from hmlc_core.compiled import kernel

__all__ = ["FRAME", "place_on_map"]

FRAME = np.array([1000.0, 670.0])
_MARGIN = 30
_ACROSS_COMMUNITIES = 0.15  # the share of its pull that a tie between two communities keeps
_ROUNDS = 360
_GATHERING_ROUNDS = 110
_REPELLING = 512  # labels that push each other one away in a round


def place_on_map(strengths: sparse.csr_matrix, community: NDArray[np.intp], radii: NDArray) -> NDArray[np.float64]:
    """Positions in ``FRAME``, of shape (n, 2), from a symmetric matrix of each label's strongest ties."""
    n = len(community)
    random = np.random.default_rng(0)
    ties = strengths.tocoo()
    # Every label pulls equally hard in all, however strong its ties are.
    pull = ties.data / np.bincount(ties.row, ties.data, n)[ties.row]
    pull *= np.where(community[ties.row] == community[ties.col], 1, _ACROSS_COMMUNITIES)
    # A community starts out in one place, so it is not torn in two.
    start = random.normal(size=(community.max() + 2, 2))[community] + random.normal(scale=0.3, size=(n, 2))
    samples = random.integers(n, size=(_ROUNDS, _REPELLING)) if n > _REPELLING else np.tile(np.arange(n), (_ROUNDS, 1))
    points = _embed(*start.T.astype(np.float32, order="C"), ties.row.astype(int), ties.col.astype(int), pull, samples)
    return _spaced(_in_frame(np.column_stack(points).astype(float)), radii, community)


@partial(kernel, fastmath=True, error_model="numpy")
def _embed(
    x: NDArray, y: NDArray, first: NDArray, second: NDArray, pull: NDArray, samples: NDArray
) -> tuple[NDArray, NDArray]:
    """t-SNE's descent, with the repulsion estimated from a sample of the labels in each round.

    scikit-learn's TSNE takes over ten times as long (benchmarks/cooccurrence.py), and cannot hold lone labels near.
    """
    n = len(x)
    one = np.float32(1)
    push = np.zeros((n, 2))
    force = np.zeros((n, 2))
    speed = np.zeros((n, 2))
    for turn in range(len(samples)):
        other_x = x[samples[turn]]
        other_y = y[samples[turn]]
        total = 0.0
        for node in range(n):
            push_x = push_y = nearness_sum = np.float32(0)
            for other in range(len(other_x)):
                dx = x[node] - other_x[other]
                dy = y[node] - other_y[other]
                nearness = one / (one + dx * dx + dy * dy)
                nearness_sum += nearness
                push_x += nearness * nearness * dx
                push_y += nearness * nearness * dy
            push[node, 0] = push_x
            push[node, 1] = push_y
            total += float(nearness_sum)
        gathering = turn < _GATHERING_ROUNDS
        for node in range(n):
            # Gravity, stronger up and down, gives the map the shape of a screen.
            force[node, 0] = 2 * n * push[node, 0] / total - 0.00012 * x[node]
            force[node, 1] = 2 * n * push[node, 1] / total - 0.0003 * y[node]
        for tie in range(len(pull)):
            a = first[tie]
            b = second[tie]
            dx = x[a] - x[b]
            dy = y[a] - y[b]
            tension = (3.0 if gathering else 1.2) * pull[tie] / (1 + dx * dx + dy * dy)
            force[a, 0] -= tension * dx
            force[a, 1] -= tension * dy
            force[b, 0] += tension * dx
            force[b, 1] += tension * dy
        for node in range(n):
            speed[node, 0] = 0.85 * speed[node, 0] + 0.3 * force[node, 0]
            speed[node, 1] = 0.85 * speed[node, 1] + 0.3 * force[node, 1]
            x[node] += speed[node, 0]
            y[node] += speed[node, 1]
    return x, y


def _in_frame(points: NDArray) -> NDArray:
    """Turn the long axis across, and stretch the points over the frame, widening crowded stretches a little."""
    points = points - points.mean(axis=0)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    linear = (points - points.min(axis=0)) / np.ptp(points, axis=0).clip(1e-9)
    even = points.argsort(axis=0).argsort(axis=0) / max(len(points) - 1, 1)
    return _MARGIN + (0.8 * linear + 0.2 * even) * (FRAME - 2 * _MARGIN)


def _spaced(points: NDArray, radii: NDArray, community: NDArray) -> NDArray:
    """Part the dots that crowd each other, and leave a lane between communities."""
    room = np.sqrt(FRAME.prod() / len(points))
    border = min(10 + 0.35 * room, 60)  # for the outline of a region
    for _ in range(30):
        distance, nearest = (found[:, 1:] for found in KDTree(points).query(points, min(9, len(points))))
        gap = room * np.where(community[nearest] == community[:, None], 0.24, 0.75)
        overlap = (radii[:, None] + radii[nearest] + gap - distance).clip(0)
        away = (points[:, None] - points[nearest]) / distance.clip(1e-6)[..., None]
        points = (points + 0.3 * (away * overlap[..., None]).sum(axis=1)).clip(border, FRAME - border)
    return points

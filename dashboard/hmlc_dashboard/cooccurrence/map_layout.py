"""Place thousands of labels by their ties, so that each community is a region of its own."""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

from hmlc_core.compiled import kernel
from hmlc_dashboard.cooccurrence.layout import spread_out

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
    x, y = start.T.astype(np.float32, order="C")
    _descend(x, y, ties.row.astype(int), ties.col.astype(int), pull, samples)
    square = spread_out(np.column_stack([x, y]), evenness=0.2)
    return _spaced(FRAME / 2 + square * (FRAME - 2 * _MARGIN), radii, community)


@partial(kernel, fastmath=True, error_model="numpy")
def _descend(x: NDArray, y: NDArray, first: NDArray, second: NDArray, pull: NDArray, samples: NDArray) -> None:
    """Move the points by t-SNE's descent, with the repulsion estimated from a sample of them in each round.

    scikit-learn's TSNE takes over ten times as long (benchmarks/cooccurrence.py), and cannot hold lone labels near.
    """
    n = len(x)
    one = np.float32(1)  # keeps the inner loop in single precision
    # Forces and speeds are complex numbers, x + iy.
    push = np.zeros(n, np.complex128)
    speed = np.zeros_like(push)
    for turn, sample in enumerate(samples):
        other_x = x[sample]
        other_y = y[sample]
        total = 0.0
        for node in range(n):
            push_x = push_y = nearness_sum = np.float32(0)
            for other in range(len(sample)):
                dx = x[node] - other_x[other]
                dy = y[node] - other_y[other]
                nearness = one / (one + dx * dx + dy * dy)
                nearness_sum += nearness
                push_x += nearness * nearness * dx
                push_y += nearness * nearness * dy
            push[node] = complex(push_x, push_y)
            total += float(nearness_sum)
        force = push * (2 * n / total)
        exaggeration = 3.0 if turn < _GATHERING_ROUNDS else 1.2
        for tie in range(len(pull)):
            dx = x[first[tie]] - x[second[tie]]
            dy = y[first[tie]] - y[second[tie]]
            tension = exaggeration * pull[tie] / (1 + dx * dx + dy * dy) * complex(dx, dy)
            force[first[tie]] -= tension
            force[second[tie]] += tension
        for node in range(n):
            # Gravity, stronger up and down, gives the map the shape of a screen.
            gravity = complex(0.00012 * x[node], 0.0003 * y[node])
            speed[node] = 0.85 * speed[node] + 0.3 * (force[node] - gravity)
            x[node] += speed[node].real
            y[node] += speed[node].imag


def _spaced(points: NDArray, radii: NDArray, community: NDArray) -> NDArray:
    """Part the dots that crowd each other, and leave a lane between communities."""
    room = np.sqrt(FRAME.prod() / len(points))
    border = min(10 + 0.35 * room, 60)  # for the outline of a region
    for _ in range(30):
        # Each dot's eight nearest others. The nearest of all is the dot itself.
        distance, nearest = KDTree(points).query(points, range(2, min(9, len(points)) + 1))
        gap = room * np.where(community[nearest] == community[:, None], 0.24, 0.75)
        overlap = (radii[:, None] + radii[nearest] + gap - distance).clip(0)
        away = (points[:, None] - points[nearest]) / distance.clip(1e-6)[..., None]
        points = (points + 0.3 * (away * overlap[..., None]).sum(axis=1)).clip(border, FRAME - border)
    return points

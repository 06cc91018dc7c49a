"""Scores as sortable integers, so that noise cannot break a tie and one comparison orders two supernodes.

A score is rounded to ten decimals (more if the whole row is small) and held as a whole number, which makes
sums exact. A key is that number's bit pattern, negated, with the label's topological rank in the lowest
bits: the smallest key has the largest value and, among equal values, the earliest label.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel

__all__ = ["GONE", "MAX_LABELS", "decode", "encode", "encode_rows", "heap_pop", "heap_push", "rank_mask"]

GONE = np.iinfo(np.int64).max  # the key of a supernode that is no longer waiting
MAX_LABELS = 1 << 18  # more ranks would leave too few bits for ten decimals
_INFINITY_BITS = 0x7FF << 52


def rank_mask(n_labels: int) -> int:
    """The bits of a key that hold the rank."""
    return (1 << max(10, (n_labels - 1).bit_length())) - 1


@inner
def encode(value: float, mask: int) -> int:
    """The key of a scaled value, with the rank bits left empty."""
    size: Any = ((np.float64(value).view(np.int64) & GONE) + (mask >> 1)) & ~mask
    return size if value < 0 else -size


@inner
def decode(key: int, mask: int) -> float:
    """The scaled value in a key."""
    bits = key & ~mask
    size = np.int64(abs(bits)).view(np.float64)
    return -size if bits > 0 else size


@kernel
def encode_rows(scores: NDArray, rank: NDArray, mask: int, t: float) -> tuple[NDArray, NDArray, NDArray]:
    """Return every label's key, each row's scale (0 if a score is not finite), and each row's key for t."""
    keys = np.empty(scores.shape, np.int64)
    scales = np.zeros(len(scores))
    t_keys = np.empty(len(scores), np.int64)
    bits = scores.view(np.int64)
    for row in range(len(scores)):
        largest = 0
        for column in range(scores.shape[1]):
            largest = max(largest, bits[row, column] & GONE)
        if largest >= _INFINITY_BITS:
            continue
        size = min(max(np.int64(largest).view(np.float64), 1e-290), 1.0)
        scale = scales[row] = 10.0 ** float(10 - math.ceil(math.log10(size)))
        t_keys[row] = encode(np.rint(t * scale), mask)
        for column in range(scores.shape[1]):
            whole = min(max(np.rint(scores[row, column] * scale), -1e300), 1e300)
            keys[row, column] = encode(whole, mask) | rank[column]
    return keys, scales, t_keys


@inner
def heap_push(heap: NDArray, size: int, key: int) -> None:
    """Add a key to a min-heap that holds ``size`` keys and is padded with GONE."""
    while size > 0 and heap[(size - 1) >> 1] > key:
        heap[size] = heap[(size - 1) >> 1]
        size = (size - 1) >> 1
    heap[size] = key


@inner
def heap_pop(heap: NDArray, size: int) -> None:
    """Remove the smallest key. The hole sinks to a leaf first, which needs no branch on the keys."""
    size -= 1
    last = heap[size]
    heap[size] = GONE
    hole, child = 0, 1
    while child < size:
        child += heap[child + 1] < heap[child]
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    if size:
        heap_push(heap, hole, last)

"""Scores as sortable integers, so that noise cannot break a tie and one comparison orders two supernodes.

A row is scaled by a power of ten until its largest score has ten digits before the point. Scores are then rounded to
whole numbers, which makes sums exact, but never to fewer than eight significant digits, which keeps small scores apart.
A key is such a value's bit pattern, negated, with the label's topological rank in the lowest bits: the smallest key has
the largest value and, among equal values, the earliest label.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel

GONE = np.iinfo(np.int64).max  # the key of a supernode that is no longer waiting
MAX_LABELS = 1 << 18  # more ranks would leave too few bits for ten digits
RANK = MAX_LABELS - 1  # the bits of a key that hold the rank
_INFINITY_BITS = 0x7FF << 52
# For each exponent of a float32, the powers of ten that leave it from ten significant digits down to at most six.
_SHIFTS = 10.0 ** (np.arange(9, 4, -1) - np.floor((np.arange(256)[:, None] - 126) * math.log10(2)))


class Graph(NamedTuple):
    """The arrays of a ``Hierarchy`` that a kernel reads."""

    order: NDArray[np.int32]
    parent_start: NDArray[np.int32]
    parents: NDArray[np.int32]


class KeyedRows(NamedTuple):
    """For each row: every label's key, the best of them in order, the scale, and the key of t."""

    keys: NDArray[np.int64]
    candidates: NDArray[np.int64]
    scales: NDArray[np.float64]
    t_keys: NDArray[np.int64]


@inner
def encode(value: float) -> int:
    """The key of a scaled value, with the rank bits left empty."""
    size: Any = ((np.float64(value).view(np.int64) & GONE) + (RANK >> 1)) & ~RANK
    return size if value < 0 else -size


@inner
def decode(key: int) -> float:
    """The scaled value in a key."""
    bits = key & ~RANK
    size = np.int64(abs(bits)).view(np.float64)
    return -size if bits > 0 else size


@kernel
def encode_rows(scores: NDArray, rank: NDArray, t: float) -> tuple[NDArray, NDArray, NDArray]:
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
        scale = scales[row] = _scale(np.int64(largest).view(np.float64))
        t_keys[row] = encode(_rounded(t * scale))
        for column in range(scores.shape[1]):
            keys[row, column] = encode(_rounded(scores[row, column] * scale)) | rank[column]
    return keys, scales, t_keys


@inner
def _rounded(value: float) -> float:
    """The nearest whole number or, if that is finer, the nearest one of 27 bits. A sum keeps only 53."""
    power_of_two = np.int64(np.float64(value).view(np.int64) & _INFINITY_BITS).view(np.float64)
    large = 1.5 * min(2.0**52, power_of_two * 2.0**26)
    return (value + large) - large


@inner
def _scale(largest: float) -> float:
    if largest > 1e290:
        return 2.0**-32  # so that no sum overflows
    return 10.0 ** float(max(0, 10 - math.ceil(math.log10(max(largest, 1e-290)))))


@kernel
def as_printed(values: NDArray) -> NDArray:
    """Widen each float32 to the shortest decimal that stands for it. Otherwise 0.1 would count as above t = 0.1."""
    widened = values.astype(np.float64)
    for place, bits in enumerate(values.view(np.int32)):
        value = widened[place]
        for precision in range(5):
            shift = _SHIFTS[(bits >> 23) & 255, precision]
            decimal = np.rint(value * shift) / shift
            widened[place] = decimal if np.float32(decimal) == values[place] else widened[place]
    return widened

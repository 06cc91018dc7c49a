"""The waiting supernodes, by key.

Single labels come sorted, and new supernodes go into a heap. A key that has changed stays where it is, and is
skipped when it comes up. Each operation returns the queue as it is afterwards, which lets its counts stay in registers.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner
from hmlc_core.condense.kernels.keys import GONE, RANK


class Queue(NamedTuple):
    """``taken`` counts the candidates used. The ``newest`` key stays out of the heap: it often comes up at once."""

    candidates: NDArray[np.int64]
    heap: NDArray[np.int64]
    taken: int
    heaped: int
    newest: int


@inner
def new_queue(candidates: NDArray, heap: NDArray) -> Queue:
    heap[0] = GONE
    return Queue(candidates, heap, 0, 0, GONE)


@inner
def pop(queue: Queue, key: NDArray, order: NDArray) -> tuple[int, Queue]:
    """Take the smallest key that its supernode still has; GONE if that cannot be told without more candidates."""
    candidates, heap, taken, heaped, newest = queue
    while taken < len(candidates) or taken == len(key):
        if taken < len(candidates) and candidates[taken] < min(heap[0], newest):
            best = candidates[taken]
            taken += 1
        elif newest < heap[0]:
            best = newest
            newest = GONE
        else:
            best = heap[0]
            heap_pop(heap, heaped)
            heaped -= 1
        if key[order[best & RANK]] == best:
            return best, Queue(candidates, heap, taken, heaped, newest)
    return GONE, queue


@inner
def push(queue: Queue, key: NDArray, order: NDArray, supernode: int) -> Queue:
    """Add a supernode under its present key."""
    candidates, heap, taken, heaped, newest = queue
    if newest != GONE and key[order[newest & RANK]] == newest:
        heap_push(heap, heaped, newest)
        heaped += 1
    return Queue(candidates, heap, taken, heaped, key[supernode])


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
    hole = 0
    child = 1
    while child < size:
        child += heap[child + 1] < heap[child]
        heap[hole] = heap[child]
        hole = child
        child = 2 * child + 1
    if size:
        heap_push(heap, hole, last)

"""CSSAG under the OR rule (Bi and Kwok's Algorithm 4).

A supernode is named by its top label. Replicas let a label sit in several at once, so every other member
is an entry in two linked lists: its supernode's members and its label's holders.
"""

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel
from hmlc_core.condense.kernels.keys import GONE, decode, encode, heap_pop, heap_push
from hmlc_core.condense.kernels.record import (
    CONDENSE,
    DISSOLVE,
    FREE,
    MERGE,
    NEEDS_CANDIDATES,
    NEEDS_ROOM,
    SELECT,
    note,
    outcome,
)

__all__ = ["condense_or"]

_LABEL, _HOLDER, _NEXT_MEMBER, _NEXT_HOLDER, _PREVIOUS_HOLDER = range(5)


@kernel
def condense_or(
    keys: NDArray,
    candidates: NDArray,
    scales: NDArray,
    t_keys: NDArray,
    graph: tuple[NDArray, NDArray, NDArray],
    mask: int,
    L: int,
    wanted: int,
    room: int,
    out: NDArray,
    log: NDArray,
) -> tuple[NDArray, int]:
    """Run every row, given each row's best keys in order. Returns condensations per row and events logged."""
    order, parent_start, parents = graph
    n = keys.shape[1]
    condensations = np.zeros(len(keys), np.int64)
    key = np.empty(n, np.int64)
    first_member, first_holder = np.empty(n, np.int32), np.empty(n, np.int32)
    total, size = np.empty(n), np.empty(n, np.int32)  # only set while a supernode has members besides its top
    is_assigned = np.empty(n, np.bool_)
    entries = np.empty((room, 5), np.int32)
    spare = np.empty(2, np.int64)  # the first recycled entry, and the first one never used
    heap = np.empty(room + 2, np.int64)
    members, loose, found = np.empty(n, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    found_at, visit = np.zeros(n, np.int64), 0
    logged = 0

    for row in range(len(keys)):
        own, queue = keys[row], candidates[row]
        for label in range(n):
            key[label] = own[label]
        first_member[:], first_holder[:], is_assigned[:] = -1, -1, False
        spare[0], spare[1], heap[0] = -1, 0, GONE
        cursor = heaped = assigned = held = 0
        score = np.inf
        while assigned < L and condensations[row] >= 0:
            if cursor == len(queue) and cursor < n:
                condensations[row] = NEEDS_CANDIDATES
                break
            if cursor < n and queue[cursor] < heap[0]:
                best = queue[cursor]
                cursor += 1
            else:
                best = heap[0]
                heap_pop(heap, heaped)
                heaped -= 1
            if best >= t_keys[row]:
                break
            picked = order[best & mask]
            if key[picked] != best:
                continue

            value = (total[picked] / size[picked] if first_member[picked] >= 0 else decode(best, mask)) / scales[row]
            key[picked] = GONE
            count = _release(entries, first_member, first_holder, spare, picked, members)
            held -= count - 1
            above = parents[parent_start[picked] : parent_start[picked + 1]]
            supported = len(above) == 0
            for parent in above:
                supported |= bool(is_assigned[parent])
            logged = note(log, logged, SELECT if supported else CONDENSE, picked, picked, value)

            # The supernodes that hold a selected label, or else those that hold a parent of the top.
            visit += 1
            n_found = 0
            for label in members[:count] if supported else above:
                holder, entry = label, first_holder[label]
                while True:
                    if key[holder] != GONE and found_at[holder] != visit:
                        found_at[holder], found[n_found] = visit, holder
                        n_found += 1
                    if entry < 0:
                        break
                    holder, entry = entries[entry, _HOLDER], entries[entry, _NEXT_HOLDER]

            if supported:
                score = min(score, value)
                number = outcome(wanted, L, assigned, count, score)
                for label in members[:count]:
                    out[row, label], is_assigned[label] = number, True
                assigned += count
                for holder in found[:n_found]:
                    key[holder] = GONE
                    logged = note(log, logged, DISSOLVE, holder, holder, 0.0)
                for holder in found[:n_found]:
                    count = _release(entries, first_member, first_holder, spare, holder, loose)
                    held -= count - 1
                    if heaped + count > room:
                        condensations[row] = NEEDS_ROOM
                        break
                    for label in loose[:count]:
                        if key[label] == GONE and not is_assigned[label]:
                            key[label] = own[label]
                            heap_push(heap, heaped, key[label])
                            heaped += 1
                            logged = note(log, logged, FREE, label, label, decode(key[label], mask) / scales[row])
                continue

            if max(held + count * n_found, heaped + n_found) > room:
                condensations[row] = NEEDS_ROOM
                break
            condensations[row] += 1
            for holder in found[:n_found]:
                if first_member[holder] < 0:
                    total[holder], size[holder] = decode(own[holder], mask), 1
            for label in members[:count]:
                visit += 1
                entry = first_holder[label]
                while entry >= 0:
                    found_at[entries[entry, _HOLDER]] = visit
                    entry = entries[entry, _NEXT_HOLDER]
                for holder in found[:n_found]:
                    if found_at[holder] != visit:
                        _hold(entries, first_member, first_holder, spare, holder, label)
                        total[holder] += decode(own[label], mask)
                        size[holder] += 1
                        held += 1
            for holder in found[:n_found]:
                mean = total[holder] / size[holder]
                key[holder] = encode(mean, mask) | (own[holder] & mask)
                heap_push(heap, heaped, key[holder])
                heaped += 1
                logged = note(log, logged, MERGE, holder, holder, mean / scales[row])
    return condensations, logged


@inner
def _hold(
    entries: NDArray, first_member: NDArray, first_holder: NDArray, spare: NDArray, holder: int, label: int
) -> None:
    """Add a label to a supernode that lacks it."""
    if spare[0] >= 0:
        entry = spare[0]
        spare[0] = entries[entry, _NEXT_MEMBER]
    else:
        entry = spare[1]
        spare[1] += 1
    entries[entry, _LABEL], entries[entry, _HOLDER], entries[entry, _PREVIOUS_HOLDER] = label, holder, -1
    entries[entry, _NEXT_MEMBER], entries[entry, _NEXT_HOLDER] = first_member[holder], first_holder[label]
    if first_holder[label] >= 0:
        entries[first_holder[label], _PREVIOUS_HOLDER] = entry
    first_member[holder] = first_holder[label] = entry


@inner
def _release(
    entries: NDArray, first_member: NDArray, first_holder: NDArray, spare: NDArray, top: int, labels: NDArray
) -> int:
    """Empty a supernode into ``labels``, and count them."""
    labels[0], count = top, 1
    while first_member[top] >= 0:
        entry = first_member[top]
        labels[count] = entries[entry, _LABEL]
        before, after = entries[entry, _PREVIOUS_HOLDER], entries[entry, _NEXT_HOLDER]
        if before >= 0:
            entries[before, _NEXT_HOLDER] = after
        else:
            first_holder[labels[count]] = after
        if after >= 0:
            entries[after, _PREVIOUS_HOLDER] = before
        first_member[top] = entries[entry, _NEXT_MEMBER]
        entries[entry, _NEXT_MEMBER], spare[0] = spare[0], entry
        count += 1
    return count

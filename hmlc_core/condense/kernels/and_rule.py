"""CSSAG under the AND rule (Bi and Kwok's Algorithm 3), which on a tree is CSSA (Algorithm 1).

Supernodes are union-find sets, named by their first label. Each keeps a linked list of the edges to its
parents, and finds the smallest parent by scanning it. Scanning a long list again and again would be quadratic,
so its edges are then parked in a mergeable heap; a parent whose SNV changes sends those that point at it back.
"""

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel
from hmlc_core.condense.kernels.keys import GONE, decode, encode, heap_pop, heap_push
from hmlc_core.condense.kernels.record import CONDENSE, MERGE, NEEDS_CANDIDATES, SELECT, note, outcome

__all__ = ["condense_and"]

_LONG_LIST = 24
_PATIENCE = 40  # parking an edge costs about as much as scanning it this often
_UNTOUCHED, _SELECTED = -1, -2  # in place of a leader
# The fields of a supernode, and of a parked edge.
_SIZE, _NEXT_MEMBER, _FIRST_EDGE, _LAST_EDGE, _PARKED, _WATCHERS, _LONG_SCANS = range(7)
_KEY, _LEFT, _RIGHT, _EDGE, _OWNER, _NEXT_WATCHER = range(6)


@kernel
def condense_and(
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
    leader = np.empty(n, np.int32)  # a label's other fields are set up on first use, since a short run needs few
    nodes = np.empty((n, 7), np.int32)
    total = np.empty(n)
    next_edge = np.empty(len(parents), np.int32)
    parking = np.empty((room, 6), np.int64)
    heap = np.empty(n + 2, np.int64)
    logged = 0

    def open_label(label: int, key: int) -> None:
        leader[label] = nodes[label, _NEXT_MEMBER] = label
        total[label] = decode(key, mask)
        nodes[label, _SIZE], nodes[label, _LONG_SCANS] = 1, 0
        nodes[label, _PARKED] = nodes[label, _WATCHERS] = nodes[label, _FIRST_EDGE] = -1
        nodes[label, _LAST_EDGE] = parent_start[label]
        for edge in range(parent_start[label], parent_start[label + 1]):
            next_edge[edge] = nodes[label, _FIRST_EDGE]
            nodes[label, _FIRST_EDGE] = edge

    for row in range(len(keys)):
        key, queue = keys[row], candidates[row]
        leader[:] = _UNTOUCHED
        heap[0] = GONE
        cursor = heaped = parked = assigned = 0
        score, newest = np.inf, GONE  # the newest supernode stays out of the heap: it is often merged again at once
        while assigned < L:
            # Pick the waiting supernode with the largest SNV.
            if cursor == len(queue) and cursor < n:
                condensations[row] = NEEDS_CANDIDATES
                break
            if cursor < n and queue[cursor] < min(heap[0], newest):
                best = queue[cursor]
                cursor += 1
            elif newest < heap[0]:
                best, newest = newest, GONE
            else:
                best = heap[0]
                heap_pop(heap, heaped)
                heaped -= 1
            if best >= t_keys[row]:
                break
            picked = order[best & mask]
            if key[picked] != best:
                continue
            if leader[picked] < 0:
                # Most picks are one label under one or two selected parents; a loop would mispredict its branches.
                first, last = parent_start[picked], parent_start[picked + 1] - 1
                if 0 <= last - first <= 1 and max(leader[parents[first]], leader[parents[last]]) == _SELECTED:
                    leader[picked] = _SELECTED
                    key[picked], value = GONE, decode(best, mask) / scales[row]
                    logged, score = note(log, logged, SELECT, picked, picked, value), min(score, value)
                    out[row, picked] = outcome(wanted, L, assigned, 1, score)
                    assigned += 1
                    continue
                open_label(picked, best)

            # Find its waiting parent with the smallest SNV, and drop the edges that lead to none.
            weakest, live, last = -GONE, 0, -1
            edge = nodes[picked, _FIRST_EDGE]
            nodes[picked, _FIRST_EDGE] = -1
            while edge >= 0:
                following = next_edge[edge]
                parent = _find(leader, parents[edge])
                if parent != picked and key[parent] != GONE:
                    weakest = max(weakest, key[parent] ^ mask)  # ranks inverted: the earliest label wins ties
                    next_edge[edge] = nodes[picked, _FIRST_EDGE]
                    nodes[picked, _FIRST_EDGE] = edge
                    last = edge if live == 0 else last
                    live += 1
                edge = following
            nodes[picked, _LAST_EDGE] = last
            nodes[picked, _LONG_SCANS] += live > _LONG_LIST
            if nodes[picked, _LONG_SCANS] > _PATIENCE and parked + live <= room:
                nodes[picked, _LONG_SCANS] = 0
                edge = nodes[picked, _FIRST_EDGE]
                nodes[picked, _FIRST_EDGE] = -1
                while edge >= 0:
                    parent = _find(leader, parents[edge])
                    if leader[parent] < 0:
                        open_label(parent, key[parent])
                    watcher = nodes[parent, _WATCHERS]
                    # One edge to each parent is enough.
                    if watcher < 0 or _find(leader, np.int32(parking[watcher, _OWNER])) != picked:
                        _park(nodes, parking, parked, edge, picked, parent, key[parent] ^ mask)
                        parked += 1
                    edge = next_edge[edge]
            while nodes[picked, _PARKED] >= 0:
                top = nodes[picked, _PARKED]
                if parking[top, _EDGE] >= 0 and key[order[~parking[top, _KEY] & mask]] != GONE:
                    weakest = max(weakest, parking[top, _KEY])
                    break
                nodes[picked, _PARKED] = _meld(parking, parking[top, _LEFT], parking[top, _RIGHT])

            size = nodes[picked, _SIZE]
            value = total[picked] / (size * scales[row])
            key[picked] = GONE
            if weakest == -GONE:
                logged = note(log, logged, SELECT, picked, picked, value)
                score = min(score, value)
                number = outcome(wanted, L, assigned, size, score)
                for _ in range(size):
                    out[row, picked], leader[picked] = number, _SELECTED
                    picked = nodes[picked, _NEXT_MEMBER]
                assigned += size
                continue

            # Condense the two under the name of the earlier one.
            partner = order[~weakest & mask]
            if leader[partner] < 0:
                open_label(partner, key[partner])
            key[partner] = GONE
            first_rank = min(best & mask, ~weakest & mask)
            merged = order[first_rank]
            other = picked + partner - merged
            leader[other] = merged
            total[merged] += total[other]
            _join(nodes, next_edge, merged, other)
            if max(nodes[merged, _WATCHERS], nodes[other, _WATCHERS], nodes[other, _PARKED]) >= 0:
                _join_parked(nodes, next_edge, parking, leader, merged, other)
            mean = total[merged] / nodes[merged, _SIZE]
            if newest != GONE and key[order[newest & mask]] == newest:
                heap_push(heap, heaped, newest)
                heaped += 1
            newest = key[merged] = encode(mean, mask) | first_rank
            condensations[row] += 1
            logged = note(log, logged, CONDENSE, picked, picked, value)
            logged = note(log, logged, MERGE, partner, merged, mean / scales[row])
    return condensations, logged


@inner
def _find(leader: NDArray, label: int) -> int:
    while leader[label] >= 0 and leader[label] != label:
        leader[label] = leader[leader[label]]
        label = leader[label]
    return label


@inner
def _join(nodes: NDArray, next_edge: NDArray, merged: int, other: int) -> None:
    """Splice the two rings of members and the two lists of edges."""
    nodes[merged, _SIZE] += nodes[other, _SIZE]
    nodes[merged, _LONG_SCANS] = max(nodes[merged, _LONG_SCANS], nodes[other, _LONG_SCANS])
    nodes[merged, _NEXT_MEMBER], nodes[other, _NEXT_MEMBER] = nodes[other, _NEXT_MEMBER], nodes[merged, _NEXT_MEMBER]
    if nodes[other, _FIRST_EDGE] >= 0:
        if nodes[merged, _FIRST_EDGE] < 0:
            nodes[merged, _LAST_EDGE] = nodes[other, _LAST_EDGE]
        next_edge[nodes[other, _LAST_EDGE]] = nodes[merged, _FIRST_EDGE]
        nodes[merged, _FIRST_EDGE] = nodes[other, _FIRST_EDGE]


@inner
def _park(nodes: NDArray, parking: NDArray, spot: int, edge: int, owner: int, parent: int, key: int) -> None:
    parking[spot, _KEY], parking[spot, _EDGE], parking[spot, _OWNER] = key, edge, owner
    parking[spot, _LEFT] = parking[spot, _RIGHT] = -1
    parking[spot, _NEXT_WATCHER] = nodes[parent, _WATCHERS]
    nodes[parent, _WATCHERS] = spot
    nodes[owner, _PARKED] = _meld(parking, np.int64(nodes[owner, _PARKED]), spot)


@inner
def _join_parked(
    nodes: NDArray, next_edge: NDArray, parking: NDArray, leader: NDArray, merged: int, other: int
) -> None:
    """Meld the two heaps, and unpark every edge that knew one of the two supernodes by its old SNV."""
    nodes[merged, _PARKED] = _meld(parking, np.int64(nodes[merged, _PARKED]), np.int64(nodes[other, _PARKED]))
    for spot in (nodes[merged, _WATCHERS], nodes[other, _WATCHERS]):
        while spot >= 0:
            edge, owner = parking[spot, _EDGE], _find(leader, np.int32(parking[spot, _OWNER]))
            parking[spot, _EDGE] = -1
            if nodes[owner, _FIRST_EDGE] < 0:
                nodes[owner, _LAST_EDGE] = edge
            next_edge[edge] = nodes[owner, _FIRST_EDGE]
            nodes[owner, _FIRST_EDGE] = edge
            spot = parking[spot, _NEXT_WATCHER]
    nodes[merged, _WATCHERS] = -1


@inner
def _meld(parking: NDArray, one: int, other: int) -> int:
    """Merge two skew heaps that have their largest key on top; -1 is the empty heap."""
    top = tail = -1
    while one >= 0 or other >= 0:
        if one < 0 or (other >= 0 and parking[other, _KEY] > parking[one, _KEY]):
            one, other = other, one
        if tail < 0:
            top = one
        else:
            parking[tail, _LEFT] = one
        if other < 0:
            break
        tail, one = one, parking[one, _RIGHT]
        parking[tail, _RIGHT] = parking[tail, _LEFT]
    return top

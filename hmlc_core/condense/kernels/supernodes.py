"""The supernodes of the AND rule: disjoint sets of labels, each named by its first label in topological order.

They are union-find sets. Each has a ring of its members and a linked list of the edges to its parents.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel
from hmlc_core.condense.kernels.keys import GONE, RANK, Graph, decode, encode

NONE = -1
# in place of a leader
_UNOPENED = -1
_ASSIGNED = -2
_SET = np.dtype([("total", "f8"), ("size", "i4"), ("next_member", "i4"), ("first_edge", "i4"), ("last_edge", "i4")])


class Supernodes(NamedTuple):
    """A label's entry in ``sets`` is filled in on first use, since a short run needs few."""

    graph: Graph
    leader: NDArray[np.int32]
    sets: NDArray
    next_edge: NDArray[np.int32]


@kernel
def allocate(graph: Graph) -> Supernodes:
    n = len(graph.order)
    return Supernodes(graph, np.empty(n, np.int32), np.empty(n, _SET), np.empty(len(graph.parents), np.int32))


@inner
def reset(nodes: Supernodes) -> None:
    nodes.leader[:] = _UNOPENED


@inner
def size(nodes: Supernodes, node: int) -> int:
    return 1 if nodes.leader[node] == _UNOPENED else nodes.sets[node].size


@inner
def value(nodes: Supernodes, key: NDArray, node: int) -> float:
    """The SNV, scaled as the keys are."""
    return decode(key[node]) if nodes.leader[node] == _UNOPENED else nodes.sets[node].total / nodes.sets[node].size


@inner
def weakest_parent(nodes: Supernodes, key: NDArray, node: int) -> int:
    """The unassigned parent with the smallest SNV, or NONE. Edges that lead to no such parent are dropped for good."""
    graph = nodes.graph
    leader = nodes.leader
    if leader[node] == _UNOPENED:
        # Most picks are one label under one or two assigned parents; a loop would mispredict its branches.
        first = graph.parent_start[node]
        last = graph.parent_start[node + 1] - 1
        if 0 <= last - first <= 1 and max(leader[graph.parents[first]], leader[graph.parents[last]]) == _ASSIGNED:
            return NONE
        _open(nodes, key, node)
    own = nodes.sets[node]
    weakest = -GONE
    edge = own.first_edge
    own.first_edge = NONE
    while edge != NONE:
        following = nodes.next_edge[edge]
        parent = _find(leader, graph.parents[edge])
        if parent != node and key[parent] != GONE:
            weakest = max(weakest, key[parent] ^ RANK)  # ranks inverted: the earliest label wins ties
            _add_edge(nodes, node, edge)
        edge = following
    return NONE if weakest == -GONE else graph.order[~weakest & RANK]


@inner
def assign(nodes: Supernodes, key: NDArray, node: int, outcomes: NDArray, number: float) -> None:
    """Take a supernode out of the running, and write a number for each of its labels."""
    key[node] = GONE
    for _ in range(size(nodes, node) - 1):
        outcomes[node] = number
        nodes.leader[node] = _ASSIGNED
        node = nodes.sets[node].next_member
    outcomes[node] = number
    nodes.leader[node] = _ASSIGNED


@inner
def merge(nodes: Supernodes, key: NDArray, node: int, parent: int) -> int:
    """Make one supernode of two, and return its name."""
    if nodes.leader[parent] == _UNOPENED:
        _open(nodes, key, parent)
    rank = min(key[node] & RANK, key[parent] & RANK)
    first = nodes.graph.order[rank]
    second = node + parent - first
    merged = nodes.sets[first]
    other = nodes.sets[second]
    nodes.leader[second] = first
    merged.total += other.total
    merged.size += other.size
    merged.next_member, other.next_member = other.next_member, merged.next_member
    if other.first_edge != NONE:
        _add_edge(nodes, first, other.last_edge)
        merged.first_edge = other.first_edge
    key[first] = encode(merged.total / merged.size) | rank
    key[second] = GONE
    return first


@inner
def _open(nodes: Supernodes, key: NDArray, label: int) -> None:
    own = nodes.sets[label]
    nodes.leader[label] = own.next_member = label
    own.total = decode(key[label])
    own.size = 1
    own.first_edge = NONE
    for edge in range(nodes.graph.parent_start[label], nodes.graph.parent_start[label + 1]):
        _add_edge(nodes, label, edge)


@inner
def _add_edge(nodes: Supernodes, node: int, edge: int) -> None:
    own = nodes.sets[node]
    if own.first_edge == NONE:
        own.last_edge = edge
    nodes.next_edge[edge] = own.first_edge
    own.first_edge = edge


@inner
def _find(leader: NDArray, label: int) -> int:
    while leader[label] >= 0 and leader[label] != label:
        leader[label] = leader[leader[label]]
        label = leader[label]
    return label

"""The supernodes of the OR rule, each named by its top label.

Replicas let a label sit in several at once, so every member but the top is a link in two lists: its supernode's
members and its label's holders.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel
from hmlc_core.condense.kernels.keys import GONE, RANK, Graph, decode, encode

_NONE = -1
_LINK = np.dtype([(name, "i4") for name in ("label", "holder", "next_member", "next_holder", "previous_holder")])
_SUM = np.dtype([("total", "f8"), ("size", "i8")])
_COUNTS = np.dtype([(name, "i8") for name in ("first_recycled", "ever_used", "searches")])


class Replicas(NamedTuple):
    """Arrays by label, but for ``links``, the one entry of ``counts``, and the results in ``labels`` and ``found``."""

    graph: Graph
    key: NDArray[np.int64]
    is_assigned: NDArray[np.bool_]
    first_member: NDArray[np.int32]
    first_holder: NDArray[np.int32]
    sums: NDArray  # only set while a supernode has members besides its top
    last_search: NDArray[np.int64]  # the number of the search that last came across the supernode
    links: Any
    counts: NDArray
    labels: NDArray[np.int32]
    found: NDArray[np.int32]


@kernel
def allocate(graph: Graph, room: int) -> Replicas:
    n = len(graph.order)
    return Replicas(
        graph,
        key=np.empty(n, np.int64),
        is_assigned=np.empty(n, np.bool_),
        first_member=np.empty(n, np.int32),
        first_holder=np.empty(n, np.int32),
        sums=np.empty(n, _SUM),
        last_search=np.zeros(n, np.int64),
        links=np.empty(room, _LINK),
        counts=np.zeros(1, _COUNTS),
        labels=np.empty(n, np.int32),
        found=np.empty(n, np.int32),
    )


@inner
def reset(nodes: Replicas, own: NDArray) -> None:
    """Start a row whose labels have the keys ``own``."""
    for label in range(len(own)):
        nodes.key[label] = own[label]
    nodes.first_member[:] = _NONE
    nodes.first_holder[:] = _NONE
    nodes.is_assigned[:] = False
    nodes.counts[0].first_recycled = _NONE
    nodes.counts[0].ever_used = 0


@inner
def value(nodes: Replicas, top: int) -> float:
    """The SNV, scaled as the keys are."""
    return decode(nodes.key[top]) if nodes.first_member[top] == _NONE else nodes.sums[top].total / nodes.sums[top].size


@inner
def is_supported(nodes: Replicas, parents: NDArray) -> bool:
    """Whether a label with these parents may be selected."""
    supported = len(parents) == 0
    for parent in parents:
        supported |= bool(nodes.is_assigned[parent])
    return supported


@inner
def assign(nodes: Replicas, labels: NDArray, outcomes: NDArray, number: float) -> None:
    for label in labels:
        outcomes[label] = number
        nodes.is_assigned[label] = True


@inner
def find_holders(nodes: Replicas, labels: NDArray) -> int:
    """Put the waiting supernodes that hold one of the labels in ``nodes.found``, and count them."""
    search = _new_search(nodes)
    count = 0
    for label in labels:
        holder = label
        link = nodes.first_holder[label]
        while True:
            if nodes.key[holder] != GONE and nodes.last_search[holder] != search:
                nodes.last_search[holder] = search
                nodes.found[count] = holder
                count += 1
            if link == _NONE:
                break
            holder = nodes.links[link].holder
            link = nodes.links[link].next_holder
    return count


@inner
def replicate(nodes: Replicas, own: NDArray, labels: NDArray, holders: NDArray) -> bool:
    """Add each label to each of the holders that lacks it. False if there is no room."""
    for holder in holders:
        if nodes.first_member[holder] == _NONE:
            nodes.sums[holder].total = decode(own[holder])
            nodes.sums[holder].size = 1
    for label in labels:
        if nodes.counts[0].ever_used + len(holders) > len(nodes.links):
            return False
        search = _new_search(nodes)
        link = nodes.first_holder[label]
        while link != _NONE:
            nodes.last_search[nodes.links[link].holder] = search
            link = nodes.links[link].next_holder
        for holder in holders:
            if nodes.last_search[holder] != search:
                _link(nodes, holder, label)
                nodes.sums[holder].total += decode(own[label])
                nodes.sums[holder].size += 1
    for holder in holders:
        nodes.key[holder] = encode(value(nodes, holder)) | (own[holder] & RANK)
    return True


@inner
def release(nodes: Replicas, top: int) -> int:
    """Empty a supernode into ``nodes.labels``, and count its labels."""
    nodes.labels[0] = top
    count = 1
    while nodes.first_member[top] != _NONE:
        place = nodes.first_member[top]
        link = nodes.links[place]
        if link.previous_holder == _NONE:
            nodes.first_holder[link.label] = link.next_holder
        else:
            nodes.links[link.previous_holder].next_holder = link.next_holder
        if link.next_holder != _NONE:
            nodes.links[link.next_holder].previous_holder = link.previous_holder
        nodes.labels[count] = link.label
        nodes.first_member[top] = link.next_member
        link.next_member = nodes.counts[0].first_recycled
        nodes.counts[0].first_recycled = place
        count += 1
    return count


@inner
def _link(nodes: Replicas, holder: int, label: int) -> None:
    counts = nodes.counts[0]
    if counts.first_recycled == _NONE:
        place = counts.ever_used
        counts.ever_used += 1
    else:
        place = counts.first_recycled
        counts.first_recycled = nodes.links[place].next_member
    link = nodes.links[place]
    link.label = label
    link.holder = holder
    link.previous_holder = _NONE
    link.next_member = nodes.first_member[holder]
    link.next_holder = nodes.first_holder[label]
    if link.next_holder != _NONE:
        nodes.links[link.next_holder].previous_holder = place
    nodes.first_member[holder] = nodes.first_holder[label] = place


@inner
def _new_search(nodes: Replicas) -> int:
    nodes.counts[0].searches += 1
    return nodes.counts[0].searches

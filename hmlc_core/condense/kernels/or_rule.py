"""CSSAG under the OR rule (Bi and Kwok's Algorithm 4)."""

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel
from hmlc_core.condense.kernels import replicas
from hmlc_core.condense.kernels.keys import GONE, RANK, Graph, KeyedRows, decode
from hmlc_core.condense.kernels.queue import Queue, new_queue, pop, push
from hmlc_core.condense.kernels.record import (
    CONDENSE,
    DISSOLVE,
    FREE,
    MERGE,
    NEEDS_CANDIDATES,
    NEEDS_ROOM,
    SELECT,
    Record,
    log_event,
    outcome,
)
from hmlc_core.condense.kernels.replicas import Replicas


@kernel
def condense_or(row_fields: tuple, graph_fields: tuple, L: int, record_fields: tuple, room: int) -> NDArray:
    """Run every row with ``room`` for that many replicas, and count its condensations."""
    rows = KeyedRows(*row_fields)
    graph = Graph(*graph_fields)
    record = Record(*record_fields)
    nodes = replicas.allocate(graph, room)
    heap = np.empty(room + len(graph.order) + 2, np.int64)
    condensations = np.empty(len(rows.keys), np.int64)
    for row in range(len(rows.keys)):
        condensations[row] = _condense_row(rows, row, L, record, nodes, heap)
    return condensations


@inner
def _condense_row(rows: KeyedRows, row: int, L: int, record: Record, nodes: Replicas, heap: NDArray) -> int:
    """The numbers in the comments are the lines of Algorithm 4."""
    own = rows.keys[row]
    scale = rows.scales[row]
    graph = nodes.graph
    replicas.reset(nodes, own)  # 1: each label is a supernode, and none is assigned
    queue = new_queue(rows.candidates[row], heap)
    assigned = 0
    condensations = 0
    score = np.inf
    while assigned < L:  # 2
        if queue.heaped > len(nodes.links):
            return NEEDS_ROOM
        best, queue = pop(queue, nodes.key, graph.order)  # 3: pick the unassigned supernode with the largest SNV
        if best >= rows.t_keys[row]:
            return NEEDS_CANDIDATES if best == GONE else condensations
        top = graph.order[best & RANK]
        value = replicas.value(nodes, top) / scale
        nodes.key[top] = GONE
        members = nodes.labels[: replicas.release(nodes, top)]
        parents = graph.parents[graph.parent_start[top] : graph.parent_start[top + 1]]
        if replicas.is_supported(nodes, parents):  # 4: one of its parents is assigned
            score = min(score, value)
            replicas.assign(
                nodes, members, record.outcomes[row], outcome(record, L, assigned, len(members), score)
            )  # 5
            assigned += len(members)  # 6
            log_event(record, SELECT, top, top, value)
            overlapping = nodes.found[: replicas.find_holders(nodes, members)]  # 7
            queue = _dissolve(nodes, own, overlapping, queue, record, scale)  # 8 to 10
        else:  # 11
            partners = nodes.found[: replicas.find_holders(nodes, parents)]  # 12: its unassigned parents
            if not replicas.replicate(nodes, own, members, partners):  # 13: condense it with each
                return NEEDS_ROOM
            condensations += 1
            log_event(record, CONDENSE, top, top, value)
            for partner in partners:
                queue = push(queue, nodes.key, graph.order, partner)
                log_event(record, MERGE, partner, partner, replicas.value(nodes, partner) / scale)
    return condensations


@inner
def _dissolve(nodes: Replicas, own: NDArray, tops: NDArray, queue: Queue, record: Record, scale: float) -> Queue:
    """Delete some supernodes. Their unassigned labels stand alone again, unless they are the top of another."""
    for top in tops:
        nodes.key[top] = GONE
        log_event(record, DISSOLVE, top, top, 0.0)
    for top in tops:
        for label in nodes.labels[: replicas.release(nodes, top)]:
            if nodes.key[label] == GONE and not nodes.is_assigned[label]:
                nodes.key[label] = own[label]
                queue = push(queue, nodes.key, nodes.graph.order, label)
                log_event(record, FREE, label, label, decode(own[label]) / scale)
    return queue

"""CSSAG under the AND rule (Bi and Kwok's Algorithm 3), which on a tree is CSSA (Algorithm 1)."""

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner, kernel
from hmlc_core.condense.kernels import supernodes
from hmlc_core.condense.kernels.keys import GONE, RANK, Graph, KeyedRows
from hmlc_core.condense.kernels.queue import new_queue, pop, push
from hmlc_core.condense.kernels.record import CONDENSE, MERGE, NEEDS_CANDIDATES, SELECT, Record, log_event, outcome
from hmlc_core.condense.kernels.supernodes import NONE, Supernodes


@kernel
def condense_and(row_fields: tuple, graph_fields: tuple, L: int, record_fields: tuple) -> NDArray:
    """Run every row, and count its condensations."""
    rows = KeyedRows(*row_fields)
    graph = Graph(*graph_fields)
    record = Record(*record_fields)
    nodes = supernodes.allocate(graph)
    heap = np.empty(len(graph.order) + 2, np.int64)
    condensations = np.empty(len(rows.keys), np.int64)
    for row in range(len(rows.keys)):
        condensations[row] = _condense_row(rows, row, L, record, nodes, heap)
    return condensations


@inner
def _condense_row(rows: KeyedRows, row: int, L: int, record: Record, nodes: Supernodes, heap: NDArray) -> int:
    """The numbers in the comments are the lines of Algorithm 3."""
    key = rows.keys[row]
    scale = rows.scales[row]
    order = nodes.graph.order
    supernodes.reset(nodes)  # 1: each label is a supernode, and none is assigned
    queue = new_queue(rows.candidates[row], heap)
    assigned = 0
    condensations = 0
    score = np.inf
    while assigned < L:  # 2
        best, queue = pop(queue, key, order)  # 3: pick the unassigned supernode with the largest SNV
        if best >= rows.t_keys[row]:
            return NEEDS_CANDIDATES if best == GONE else condensations
        picked = order[best & RANK]
        size = supernodes.size(nodes, picked)
        value = supernodes.value(nodes, key, picked) / scale
        parent = supernodes.weakest_parent(nodes, key, picked)  # 8: its unassigned parent with the smallest SNV
        if parent == NONE:  # 4: all its parents are assigned
            score = min(score, value)
            supernodes.assign(nodes, key, picked, record.outcomes[row], outcome(record, L, assigned, size, score))  # 5
            assigned += size  # 6
            log_event(record, SELECT, picked, picked, value)
        else:  # 7
            merged = supernodes.merge(nodes, key, picked, parent)  # 9: condense the two
            queue = push(queue, key, order, merged)
            condensations += 1
            log_event(record, CONDENSE, picked, picked, value)
            log_event(record, MERGE, parent, merged, supernodes.value(nodes, key, merged) / scale)
    return condensations

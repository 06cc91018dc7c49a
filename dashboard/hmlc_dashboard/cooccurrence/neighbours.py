"""Every label's closest others, as player/neighbours.js lists them when the label is clicked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hmlc_core.diagnostics.ties import largest_in_rows
from hmlc_dashboard.cooccurrence.graph import LabelGraph

__all__ = ["LISTED", "neighbours_for_player"]

LISTED = 18


def neighbours_for_player(graph: LabelGraph, stops: Sequence[int]) -> dict[str, Any]:
    """For each node, its neighbours ranked in two ways, and how many it has in all and at each stop of x."""
    shared = graph.shared
    percent = (100 * graph.strengths.data).round().astype(int)
    rankings = {
        ranking: [
            {"nodes": shared.indices[entries], "shared": shared.data[entries], "percent": percent[entries]}
            for entries in largest_in_rows(matrix, LISTED)
        ]
        for ranking, matrix in (("strongest", graph.strengths), ("commonest", shared))
    }
    rows = np.split(shared.data, shared.indptr[1:-1])
    return {
        "columns": graph.columns,
        "names": graph.short_names(90),
        "counts": graph.counts,
        "rankings": rankings,
        "degrees": np.diff(shared.indptr),
        "degreesKept": [len(row) - np.searchsorted(np.sort(row), stops, side="right") for row in rows],
        "stops": stops,
    }

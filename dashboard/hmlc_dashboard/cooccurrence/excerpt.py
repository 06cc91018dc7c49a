"""Choose the part of a co-occurrence graph that one picture can hold, and lay it out once for every x."""

from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.cooccurrence import Cooccurrence, label_communities
from hmlc_core.errors import InputError
from hmlc_dashboard.cooccurrence.layout import Placement, footprints, place
from hmlc_dashboard.drawing.lettering import text_width, wrap

__all__ = ["FONT_SIZE", "STRONGEST", "Excerpt", "graph_excerpt"]

FONT_SIZE = 13
STRONGEST = 3  # ties drawn for each label of a dense graph
_MAX_LABELS = 64
_FRAME, _SMALL_FRAME = (840, 530), (600, 380)  # the player enlarges a small one, and so a few labels' names
_FILL_FOR_ALL, _FILL_FOR_SOME = 0.52, 0.42  # of the frame, covered by dots and names
_MAX_EDGES, _MAX_DEGREE = 600, 10  # above either, a graph is dense; the degree is the mean at x = 2
_REPEATS = 0.8


@dataclass(frozen=True)
class Excerpt:
    """The labels drawn, most important first, and the whole that they are a part of.

    Attributes
    ----------
    columns : the data set's column of each node
    neighbours : CSR of shape (n_nodes, n_labels), the rows that a node shares with each label, drawn or not
    edges : the pairs of nodes whose edge is drawn
    community : each node's group, from 0; -1 for a label that meets no other
    lines : each node's name, wrapped
    centre : the column around which the labels were chosen, if they are not the most frequent ones
    n_labels : how many labels of the whole graph occur
    n_repeats : how many of those were passed over for repeating a child
    coverage : the whole graph's ``pruning_coverage``
    """

    columns: NDArray[np.intp]
    neighbours: sparse.csr_matrix
    edges: NDArray[np.intp]
    community: NDArray[np.intp]
    radii: NDArray[np.float64]
    lines: list[list[str]]
    name_sizes: NDArray[np.float64]
    placement: Placement
    frame: tuple[int, int]
    centre: int | None
    n_labels: int
    n_repeats: int
    coverage: pd.DataFrame

    @cached_property
    def shared(self) -> NDArray[np.int32]:
        """The rows that each two nodes share."""
        return self.neighbours[:, self.columns].toarray()

    @cached_property
    def hidden(self) -> list[NDArray[np.int32]]:
        """For each node, the counts of its edges that are not drawn, the heaviest first."""
        left_out = self.neighbours.toarray()
        for node, other in (self.edges.T, self.edges.T[::-1]):
            left_out[node, self.columns[other]] = 0
        return [np.sort(counts[counts > 0])[::-1] for counts in left_out]


def graph_excerpt(
    data: Dataset,
    *,
    ancestor_pairs: bool = False,
    level: int | None = None,
    centre: int | None = None,
    frame: tuple[int, int] | None = None,
) -> Excerpt:
    """All labels if they fit in the frame; else the most frequent, or the column ``centre`` and its closest ties."""
    scope = Cooccurrence(data, ancestor_pairs=ancestor_pairs, level=level)
    occurring = scope.columns_by_count
    if not len(occurring):
        raise InputError(f"No row has a label{'' if level is None else ' on this level'}, so there is no graph.")
    frame = frame or (_SMALL_FRAME if _fitting(data, occurring, _SMALL_FRAME, 0.25) == len(occurring) else _FRAME)
    columns, repeats = occurring, occurring[:0]
    if _fitting(data, occurring, frame, _FILL_FOR_ALL) == len(occurring):
        centre = None
    else:
        if level is None and not ancestor_pairs:
            repeats = _repeats(data)
            columns = occurring[~np.isin(occurring, repeats)]
        if centre is not None:
            columns = _closest(data, scope, columns, centre)
        columns = columns[: _fitting(data, columns, frame, _FILL_FOR_SOME)]

    counts = data.counts[columns]
    pairs = scope.pairs(around=columns)
    neighbours = pairs.counts[columns] + pairs.counts[:, columns].T.tocsr()
    shared = neighbours[:, columns].toarray()
    tie = _correlation(shared, counts[:, None], counts, len(data))
    backbone = _strongest(np.where(shared > 0, tie, -np.inf))
    community = _communities(shared * backbone, counts)
    # The heaviest edges outlast all others: without them a high x would empty the picture too soon.
    backbone |= shared > np.sort(shared, axis=None)[-len(columns) // 2]
    dense = np.count_nonzero(shared) > 2 * _MAX_EDGES or np.count_nonzero(shared > 2) > _MAX_DEGREE * len(columns)
    together = community[:, None] == community
    lengths = (0.6 - 0.35 * np.log(tie.clip(0.02))) * np.where(together, 1, 1.8)
    bold = backbone if dense else backbone | (together & (shared > 4))
    radii, lines, name_sizes = _marks(data, columns)
    return Excerpt(
        columns=columns,
        neighbours=neighbours,
        edges=np.argwhere(np.triu(backbone if dense else shared)),
        community=community,
        radii=radii,
        lines=lines,
        name_sizes=name_sizes,
        placement=place(lengths * backbone, bold, radii, name_sizes, frame),
        frame=frame,
        centre=centre,
        n_labels=len(occurring),
        n_repeats=int(np.count_nonzero(data.counts[repeats] > counts.min())),
        coverage=scope.coverage(pairs),
    )


def _repeats(data: Dataset) -> NDArray[np.intp]:
    """Labels with nearly the rows of one child. A chain of them would fill the picture with a single fact."""
    parent, child = np.empty((2, 0), dtype=int) if data.hierarchy is None else data.hierarchy.edges.T
    return np.unique(parent[data.counts[child] > _REPEATS * data.counts[parent]])


def _closest(data: Dataset, scope: Cooccurrence, columns: NDArray, centre: int) -> NDArray[np.intp]:
    around = scope.pairs(around=[centre]).counts
    shared = (around[centre] + around[:, centre].T).toarray()[0]
    met = columns[shared[columns] > 0]
    # Weighting by the rows shared keeps chance meetings of rare labels from coming first.
    tie = _correlation(shared[met], data.counts[met], data.counts[centre], len(data)) * np.log1p(shared[met])
    return np.concatenate([[centre], met[np.argsort(-tie, kind="stable")]])


def _fitting(data: Dataset, columns: NDArray, frame: tuple[int, int], fill: float) -> int:
    """How many of the first columns fit."""
    radii, _, name_sizes = _marks(data, columns[:_MAX_LABELS])
    return int(np.searchsorted(footprints(radii, name_sizes).prod(axis=1).cumsum(), fill * frame[0] * frame[1]))


def _marks(data: Dataset, columns: NDArray) -> tuple[NDArray, list[list[str]], NDArray]:
    """The radius of each dot, and the lines and size of its name."""
    counts = data.counts[columns]
    lines = [wrap(data.names[column], 135, FONT_SIZE, 3) for column in columns]
    sizes = np.array(
        [[max(text_width(line, FONT_SIZE) for line in name), 1.3 * FONT_SIZE * len(name)] for name in lines]
    )
    return 3.5 + 15 * np.sqrt(counts / counts.max()), lines, sizes


def _correlation(shared: NDArray, first: NDArray, second: NDArray, n_rows: int) -> NDArray[np.float64]:
    """Phi, from the rows that two labels share and the rows that each has; 0 for a label on every row."""
    p, q = first / n_rows, second / n_rows
    return (shared / n_rows - p * q) / np.sqrt(p * (1 - p) * (q * (1 - q))).clip(1e-9)


def _strongest(tie: NDArray) -> NDArray[np.bool_]:
    marked = np.zeros(tie.shape, dtype=bool)
    np.put_along_axis(marked, np.argsort(-tie, axis=1, kind="stable")[:, :STRONGEST], True, axis=1)
    return (marked | marked.T) & np.isfinite(tie)


def _communities(shared: NDArray, counts: NDArray) -> NDArray[np.intp]:
    graph = nx.from_numpy_array(shared, edge_attr="count")
    nx.set_node_attributes(graph, dict(enumerate(counts.tolist())), "count")
    found = label_communities(graph)
    return np.array([found.get(node, -1) for node in range(len(counts))])

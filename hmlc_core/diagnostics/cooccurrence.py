"""Which labels go together, and what pruning at x keeps of that (Read, 2008, Figure 1)."""

import io
import re
from numbers import Integral
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import comb

from hmlc_core.compiled import kernel
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import frequent_labels
from hmlc_core.diagnostics.statistics import hierarchy_of
from hmlc_core.diagnostics.ties import tie_strength
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, label_matrix
from hmlc_core.models.labelsets.classes import distinct_labelsets

MAX_OCCURRENCES = 4_000_000_000
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Cooccurrence:
    """The labels of a data set whose pairs are counted: all of them, or one level of its hierarchy.

    Attributes
    ----------
    columns : the data set's columns that take part
    columns_by_count : those that occur, the most frequent first
    hierarchy : the edges along which labels are no pair
    Y : the data set's labels, with every other column emptied
    """

    def __init__(self, data: Dataset, *, ancestor_pairs: bool = False, level: int | None = None) -> None:
        hierarchy = hierarchy_of(data)
        self.hierarchy = Hierarchy(data.labels) if ancestor_pairs else hierarchy
        self.columns = np.arange(len(data.labels))
        self.Y = data.labelled.Y
        if level is not None:
            self.columns = np.flatnonzero(hierarchy.depth == level)
            if not len(self.columns):
                raise InputError(f"There is no level {level!r}: the levels run from 1 to {hierarchy.depth.max()}.")
            self.Y = self._only(self.columns)
        self.columns_by_count = frequent_labels(data, len(data.labels), level=level)

    def shared(self, columns: ArrayLike) -> sparse.csr_matrix:
        """The rows that each two of these labels share, as a symmetric matrix in the order of ``columns``."""
        counts, _, _ = _count_pairs(self._only(columns), self.hierarchy)
        counts = counts[columns][:, columns]
        return counts + counts.T

    def coverage(self) -> pd.DataFrame:
        """The table of ``pruning_coverage``."""
        n_rows = self.Y.shape[0]
        _, pair_histogram, rarest = _count_pairs(self.Y, self.hierarchy, n_rows)
        counts = distinct_labelsets(self.Y).counts
        last_x = max(counts.max(initial=0), np.flatnonzero(pair_histogram).max(initial=0))
        histograms = {
            "edges": pair_histogram,
            "rows_with_pairs": np.bincount(rarest, minlength=last_x + 1),
            "rows_with_labelset": np.bincount(counts, counts, minlength=last_x + 1),
            "labelsets": np.bincount(counts, minlength=last_x + 1),
        }
        table = pd.DataFrame({name: seen.sum() - seen[: last_x + 1].cumsum() for name, seen in histograms.items()})
        table[["rows_with_pairs", "rows_with_labelset"]] /= max(n_rows, 1)
        return table.rename_axis("x")

    def _only(self, columns: ArrayLike) -> sparse.csr_matrix:
        return self.Y @ sparse.diags(np.isin(range(self.Y.shape[1]), columns), dtype=bool)


def cooccurrence_graph(
    data: Dataset, x: int = 2, *, ancestor_pairs: bool = False, level: int | None = None
) -> nx.Graph:
    """Join the labels that share more than x rows. Nodes and edges have a "count" over all rows, nodes a "name".

    Every label is a node, whatever x. On a hierarchy a label always occurs with its ancestors, so those pairs are
    left out unless ``ancestor_pairs``; ``level`` keeps the labels of one depth, the top being 1.

    Examples
    --------
    >>> data = Dataset(Y=[[1, 1, 0], [1, 1, 1]], labels=["a", "b", "c"])
    >>> list(cooccurrence_graph(data, x=1).edges(data="count"))
    [('a', 'b', 2)]
    """
    if not isinstance(x, Integral) or x < 0:
        raise InputError(f"x must be a whole number, 0 or more, not {x!r}.")
    scope = Cooccurrence(data, ancestor_pairs=ancestor_pairs, level=level)
    counts, _, _ = _count_pairs(scope.Y, scope.hierarchy, x)
    graph = nx.Graph()
    for column in scope.columns:
        graph.add_node(data.labels[column], name=data.names[column], count=int(data.counts[column]))
    firsts, seconds = np.array(data.labels, dtype=object).take(counts.nonzero())
    graph.add_weighted_edges_from(zip(firsts, seconds, counts.data.tolist(), strict=True), "count")
    return graph


def pruning_coverage(data: Dataset, *, ancestor_pairs: bool = False, level: int | None = None) -> pd.DataFrame:
    """What survives at each x, over all rows, from 0 to the first x at which no edge and no labelset does.

    The columns are ``edges``; ``rows_with_pairs``, the share of rows whose label pairs are all edges;
    ``rows_with_labelset``, the share whose whole labelset is seen more than x times; and ``labelsets``, how many are.

    Examples
    --------
    >>> data = Dataset(Y=[[1, 1, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], labels=["a", "b", "c"])
    >>> pruning_coverage(data).loc[1].tolist()
    [1.0, 0.75, 0.5, 1.0]
    """
    return Cooccurrence(data, ancestor_pairs=ancestor_pairs, level=level).coverage()


def label_communities(graph: nx.Graph) -> dict[Any, int]:
    """Number the groups of labels that go together, the largest first. A label without an edge is in none.

    Louvain's method, seeded, with each edge weighted by its strength of tie (the cosine of its two labels), so that
    a label that is merely frequent does not draw all the others to it.

    Examples
    --------
    >>> data = Dataset(Y=[[1, 1, 0, 0], [0, 0, 1, 1]], labels=["a", "b", "c", "d"])
    >>> label_communities(cooccurrence_graph(data, x=0))
    {'a': 0, 'b': 0, 'c': 1, 'd': 1}
    """
    count = dict(graph.nodes(data="count"))
    labels = list(graph)
    # Sets of integers iterate in one order in every process; sets of strings do not.
    number = {label: index for index, label in enumerate(labels)}
    weighted = nx.Graph()
    weighted.add_weighted_edges_from(
        (number[a], number[b], tie_strength(shared, count[a], count[b])) for a, b, shared in graph.edges(data="count")
    )
    groups = nx.community.louvain_communities(weighted, seed=0) if weighted else []
    groups.sort(key=lambda group: (-len(group), min(group)))
    return {labels[index]: community for community, group in enumerate(groups) for index in sorted(group)}


def graphml(graph: nx.Graph) -> bytes:
    """Write a co-occurrence graph for Gephi or Cytoscape. Control characters, which XML forbids, become escapes."""

    def clean(text: str) -> str:
        return _NOT_IN_XML.sub(lambda found: found[0].encode("unicode_escape").decode(), text)

    cleaned = nx.relabel_nodes(graph, clean)
    for attributes in cleaned.nodes.values():
        attributes["name"] = clean(attributes["name"])
    file = io.BytesIO()
    nx.write_graphml(cleaned, file)
    return file.getvalue()


def _count_pairs(Y: Any, hierarchy: Hierarchy, x: int = 0) -> tuple[sparse.csr_matrix, NDArray, NDArray]:
    """Count the rows that each two labels share. A label and its ancestor are no pair.

    It goes one label at a time, so that unwanted pairs take no memory.

    Returns
    -------
    counts : of shape (n_labels, n_labels), the strict upper triangle, of the pairs seen more than x times
    histogram : how many of all pairs are seen 0, 1, … n_rows times; pairs never seen are not counted
    rarest : for each row, the count of its rarest pair; n_rows + 1 if it has none

    >>> _count_pairs([[1, 1, 0], [1, 1, 1]], Hierarchy("abc"))[0].toarray().tolist()
    [[0, 2, 1], [0, 0, 1], [0, 0, 0]]
    """
    # In topological order, a pair is met from its later label, and only that label can be the descendant.
    order = hierarchy.order
    by_row = label_matrix(Y)[:, order].sorted_indices()
    occurrences = int(comb(by_row.getnnz(axis=1), 2).sum())
    if occurrences > MAX_OCCURRENCES:
        raise InputError(f"The rows hold {occurrences:,} pairs of labels; the limit is {MAX_OCCURRENCES:,}.")
    by_label = by_row.tocsc()
    up = hierarchy.adjacency[order][:, order].tocsc()
    found, histogram, rarest = _sweep(
        by_row.indptr, by_row.indices, by_label.indptr, by_label.indices, up.indptr, up.indices, int(x)
    )
    found = found.reshape(-1, 3)  # Each line has two labels and their count.
    ends = order[found[:, 0]], order[found[:, 1]]
    return sparse.csr_matrix((found[:, 2], (np.minimum(*ends), np.maximum(*ends))), up.shape), histogram, rarest


@kernel
def _sweep(
    row_start: NDArray,
    columns: NDArray,
    column_start: NDArray,
    rows: NDArray,
    parent_start: NDArray,
    parents: NDArray,
    x: int,
) -> tuple[NDArray, NDArray, NDArray]:
    no_pair = len(row_start)
    shared = np.zeros(len(column_start), np.int32)
    histogram = np.zeros(no_pair, np.int64)
    rarest = np.full(no_pair - 1, no_pair, np.int32)
    row_end = row_start.copy()  # This is just past each row's labels that come before the current one.
    found: list[Any] = []
    for label in np.flatnonzero(column_start[1:] > column_start[:-1]).astype(np.int32):
        holders = rows[column_start[label] : column_start[label + 1]]
        # Marking the label's ancestors with no_pair keeps them out of the counts and of every minimum.
        touched = [label]
        for child in touched:
            for parent in parents[parent_start[child] : parent_start[child + 1]]:
                if not shared[parent]:
                    shared[parent] = no_pair
                    touched.append(parent)
        for row in holders:
            for other in columns[row_start[row] : row_end[row]]:
                if not shared[other]:
                    touched.append(other)
                shared[other] += 1
        for row in holders:
            least = rarest[row]
            for other in columns[row_start[row] : row_end[row]]:
                least = min(least, shared[other])
            rarest[row] = least
            row_end[row] += 1
        for other in touched[1:]:
            if shared[other] < no_pair:
                histogram[shared[other]] += 1
                if shared[other] > x:
                    found.extend((other, label, shared[other]))
            shared[other] = 0
    return np.array(found), histogram, rarest

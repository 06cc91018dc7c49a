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

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.pairs import Pairs, count_pairs
from hmlc_core.diagnostics.ties import tie_strength
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.classes import distinct_labelsets

__all__ = ["Cooccurrence", "cooccurrence_graph", "graphml", "label_communities", "pruning_coverage"]

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Cooccurrence:
    """The labels of a data set whose pairs are counted: all of them, or one level of its hierarchy.

    Attributes
    ----------
    columns : the data set's columns that take part
    columns_by_count : those that occur, the most frequent first
    Y : the data set's labels, with every other column emptied
    """

    def __init__(self, data: Dataset, *, ancestor_pairs: bool = False, level: int | None = None) -> None:
        self._excluded = None if ancestor_pairs else data.hierarchy
        self.columns = np.arange(len(data.labels))
        self.Y = data.Y
        if level is not None:
            depth = np.ones(len(data.labels)) if data.hierarchy is None else data.hierarchy.depth
            self.columns = np.flatnonzero(depth == level)
            if not len(self.columns):
                raise InputError(f"There is no level {level!r}: the levels run from 1 to {int(depth.max(initial=1))}.")
            self.Y = data.Y @ sparse.diags(depth == level, dtype=bool)
        occurring = self.columns[data.counts[self.columns] > 0]
        self.columns_by_count = occurring[np.argsort(-data.counts[occurring], kind="stable")]

    def pairs(self, *, x: int = 0) -> Pairs:
        """Count the pairs, as ``count_pairs`` does."""
        return count_pairs(self.Y, self._excluded, x=x)

    def shared(self, columns: ArrayLike) -> sparse.csr_matrix:
        """The rows that each two of these labels share, as a symmetric matrix in the order of ``columns``."""
        wanted = sparse.diags(np.isin(np.arange(self.Y.shape[1]), columns), dtype=bool)
        counts = count_pairs(self.Y @ wanted, self._excluded).counts[columns][:, columns]
        return counts + counts.T

    def coverage(self) -> pd.DataFrame:
        """The table of ``pruning_coverage``."""
        pairs = self.pairs(x=self.Y.shape[0])
        labelsets = distinct_labelsets(self.Y)
        n_rows = self.Y.shape[0]
        size = max(labelsets.counts.max(initial=0), np.flatnonzero(pairs.histogram).max(initial=0)) + 1

        def above(histogram: NDArray) -> NDArray:
            return (histogram.sum() - np.cumsum(histogram))[:size]

        seen = np.bincount(labelsets.counts, minlength=size)
        table = {
            "edges": above(pairs.histogram),
            "rows_with_pairs": above(np.bincount(pairs.rarest, minlength=size)) / max(n_rows, 1),
            "rows_with_labelset": above(seen * np.arange(size)) / max(n_rows, 1),
            "labelsets": above(seen),
        }
        return pd.DataFrame(table).rename_axis("x")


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
    counts = scope.pairs(x=x).counts.tocoo()
    graph = nx.Graph()
    for column in scope.columns.tolist():
        graph.add_node(data.labels[column], name=data.names[column], count=int(data.counts[column]))
    labels = np.array(data.labels, dtype=object)
    graph.add_weighted_edges_from(
        zip(labels[counts.row], labels[counts.col], counts.data.tolist(), strict=True), "count"
    )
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

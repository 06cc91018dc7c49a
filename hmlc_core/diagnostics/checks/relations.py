"""Checks on pairs of labels: those that are the same, and those that imply another."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import gammaln

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import ALPHA, Finding, Skipped
from hmlc_core.diagnostics.checks.labels import RARE
from hmlc_core.diagnostics.phrases import listed, percent, quoted
from hmlc_core.diagnostics.statistics import named_labels
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.wording import counted

__all__ = ["identical_labels", "implied_labels"]

Columns = NDArray[np.intp]
PROBES = RARE + 1
LOOKUPS_AT_ONCE = 2_000_000
TOO_FEW_ROWS = Skipped("no label has enough rows to rule out chance")


def identical_labels(data: Dataset) -> Iterator[Finding | Skipped]:
    """Labels with the very same rows, unless chance or a shared descendant explains it."""
    n = len(data)
    log_chance = _log_chance_within(data.counts, data.counts, n)
    eligible = log_chance + 2 * np.log(len(data.labels)) < np.log(ALPHA)
    if not eligible.any():
        yield TOO_FEW_ROWS
    columns = np.flatnonzero(eligible & ~_same_as_a_neighbour(data, end=0))
    if len(columns) < 2:
        return
    groups = distinct_labelsets(data.Y.T.tocsr()[columns])
    table = named_labels(data, columns).assign(group=groups.of_row, rows=data.counts[columns])
    table = table[groups.counts[groups.of_row] > 1].sort_values(["rows", "group"], ascending=False, kind="stable")
    if data.hierarchy is not None and len(table):
        # Two parents of the same children share their rows by design.
        specific = data.hierarchy.most_specific(data.Y).getnnz(axis=0) > 0
        table = table[pd.Series(specific[table.index], index=table.index).groupby(table["group"]).transform("any")]
    if not len(table):
        return
    table["group"] = pd.factorize(table["group"])[0] + 1
    first = table[table["group"] == 1]
    yield Finding(
        kind="identical_labels",
        severity="warning" if data.hierarchy is None else "note",
        reach=len(table) / len(data.labels),
        title=f"{len(table):,} labels have exactly the same rows as another",
        evidence=f"{listed(first['name'])} mark the "
        f"same {first['rows'].iloc[0]:,} rows."
        + (f" There are {table['group'].max():,} such groups." if len(first) < len(table) else ""),
        advice="Merge each group into one label, or check whether a column was copied. No model can tell them apart, "
        "and every score counts them twice.",
        table=table,
        labels=table.index,
    )


def implied_labels(data: Dataset) -> Iterator[Finding | Skipped]:
    """Labels that never occur without some other label, which is not their ancestor."""
    hierarchy = data.hierarchy or Hierarchy(data.labels)
    by_label = data.Y.T.tocsr()
    counts = data.counts
    narrow, wide = _candidates(data, hierarchy, by_label)
    limit = np.log(ALPHA) - 2 * np.log(np.count_nonzero(counts > RARE) or 1)
    used = counts[counts >= PROBES]
    if not (_log_chance_within(used, used, len(data)) < limit).any():
        yield TOO_FEW_ROWS
        return
    unlikely = (counts[narrow] < counts[wide]) & (_log_chance_within(counts[narrow], counts[wide], len(data)) < limit)
    narrow = narrow[unlikely]
    wide = wide[unlikely]
    always = _shared_rows(data.Y, by_label, narrow, wide) == counts[narrow]
    narrow = narrow[always]
    wide = wide[always]
    if len(narrow) and len(hierarchy.edges):
        news = _is_news(data, hierarchy, by_label, narrow, wide, limit)
        narrow = narrow[news]
        wide = wide[news]
    if not len(narrow):
        return
    implied = named_labels(data, wide).add_prefix("implied_").set_axis(narrow)
    table = named_labels(data, narrow).assign(rows=counts[narrow], **implied, implied_rows=counts[wide])
    table = table.iloc[np.argsort(_log_chance_within(counts[narrow], counts[wide], len(data)), kind="stable")]
    first = table.iloc[0]
    n_labels = len(np.unique(narrow))
    yield Finding(
        kind="implied_labels",
        severity="note",
        reach=n_labels / len(data.labels),
        title=f"{counted(n_labels, 'label implies', 'labels imply')} another without an edge",
        evidence=f"All {first['rows']:,} rows of {quoted(first['name'])} also hold {quoted(first['implied_name'])}, "
        f"which only {percent(first['implied_rows'] / len(data))} of rows do.",
        advice="Where that is true by definition, add the edge, with the implied label as the parent. Predictions will "
        "then respect it.",
        table=table,
        labels=narrow,
    )


def _candidates(data: Dataset, hierarchy: Hierarchy, by_label: Any) -> tuple[Columns, Columns]:
    """Pair each label with those that are in a few of its rows, evenly spread. That avoids counting all pairs."""
    # A row that is one path down the hierarchy shows that none of its labels implies anything off that path.
    sizes = np.diff(data.Y.indptr)
    starts = data.Y.indptr[:-1]
    is_path = np.maximum.reduceat(np.append(hierarchy.depth[data.Y.indices], 0), starts) == sizes
    on_a_path = by_label @ is_path
    columns = np.flatnonzero((data.counts >= PROBES) & ~on_a_path & ~_same_as_a_neighbour(data, end=1))
    places = by_label.indptr[columns, None] + data.counts[columns, None] * np.arange(PROBES) // PROBES
    probes = _marks(
        np.repeat(np.arange(len(columns)), PROBES), by_label.indices[places.ravel()], len(columns), len(data)
    )
    above = hierarchy.close(_marks(np.arange(len(columns)), columns, len(columns), len(hierarchy)))
    narrow, wide = (((probes.astype(np.int8) @ data.Y) == PROBES) > above).nonzero()
    return columns[narrow], wide


def _is_news(
    data: Dataset, hierarchy: Hierarchy, by_label: Any, narrow: Columns, wide: Columns, limit: float
) -> NDArray[np.bool_]:
    """Mark the implications that follow neither from the hierarchy nor from another implication."""
    n = len(hierarchy)
    counts = data.counts
    up = _marks(hierarchy.edges[:, 1], hierarchy.edges[:, 0], n, n)
    implied = _marks(narrow, wide, n, n)
    news = ~np.asarray((implied @ up + up @ implied)[narrow, wide]).ravel()
    pairs = np.flatnonzero(news)
    narrow = narrow[pairs]
    wide = wide[pairs]
    # Rows that hold a descendant of both labels are no evidence.
    downward = Hierarchy(hierarchy.labels, hierarchy.edges[:, ::-1])
    specific = hierarchy.most_specific(data.Y).T.tocsr()
    evidence = counts[narrow]
    for block in _blocks(np.full(len(pairs), n // 10)):
        first, second = (downward.close(sparse.identity(n, format="csr")[ends[block]]) for ends in (narrow, wide))
        evidence[block] -= (first.multiply(second) @ specific).getnnz(axis=1)
    # A label may be common under a parent and rare elsewhere, so the parent's rows set the odds too.
    odds = counts[wide] / len(data)
    pair, parent = up[narrow].nonzero()
    np.maximum.at(odds, pair, _shared_rows(data.Y, by_label, parent, wide[pair]) / np.maximum(counts[parent], 1))
    news[pairs] = evidence * np.log(odds) < limit
    return news


def _same_as_a_neighbour(data: Dataset, end: int) -> NDArray[np.bool_]:
    """Mark the parents (end 0) or children (end 1) of the edges whose two labels have the same rows."""
    same = np.zeros(len(data.labels), dtype=bool)
    if data.hierarchy is not None:
        edges = data.hierarchy.edges
        edges = edges[data.counts[edges[:, 0]] == data.counts[edges[:, 1]]]
        if data.rule == "or":
            edges = edges[_shared_rows(data.Y, data.Y.T.tocsr(), *edges.T) == data.counts[edges[:, 0]]]
        same[edges[:, end]] = True
    return same


def _shared_rows(Y: Any, by_label: Any, first: Columns, second: Columns) -> NDArray[np.intp]:
    """How many rows hold both labels of each pair, by looking up the rows of the rarer one."""
    counts = np.diff(by_label.indptr)
    rarer, other = np.where(counts[first] <= counts[second], [first, second], [second, first])
    shared = np.zeros(len(first), dtype=np.intp)
    for block in _blocks(counts[rarer]):
        pair, rows = by_label[rarer[block]].nonzero()
        if len(rows):
            shared[block] = np.bincount(pair[np.asarray(Y[rows, other[block][pair]]).ravel()], minlength=len(block))
    return shared


def _blocks(costs: NDArray) -> list[Columns]:
    """Cut a list of jobs into runs that fit in memory."""
    return np.split(np.arange(len(costs)), np.flatnonzero(np.diff(np.cumsum(costs) // LOOKUPS_AT_ONCE)) + 1)


def _marks(rows: NDArray, columns: NDArray, n_rows: int, n_columns: int) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(rows), dtype=bool), (rows, columns)), shape=(n_rows, n_columns))


def _log_chance_within(drawn: NDArray, marked: NDArray, n: int) -> NDArray[np.float64]:
    """The log of the chance that rows drawn at random from n are all among the marked ones."""
    return gammaln(marked + 1) - gammaln(np.maximum(marked - drawn, 0) + 1) - gammaln(n + 1) + gammaln(n - drawn + 1)

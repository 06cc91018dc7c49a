"""Checks on the hierarchy, and on how the rows obey it."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import Finding, Skipped
from hmlc_core.diagnostics.phrases import percent, quoted
from hmlc_core.diagnostics.statistics import named_labels
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.wording import counted

__all__ = ["broken_rows", "redundant_edges"]

NO_HIERARCHY = Skipped("the labels have no hierarchy")


def broken_rows(data: Dataset) -> Iterator[Finding | Skipped]:
    """Rows that came with a label but without its parent."""
    if data.hierarchy is None:
        yield NO_HIERARCHY
        return
    # A path names its ancestors.
    if data.given.nnz == data.Y.nnz or (data.layout is not None and data.layout.path_separator):
        return
    orphans = data.hierarchy.orphans(data.given, data.rule)
    n_rows = int(np.count_nonzero(orphans.getnnz(axis=1)))
    counts = orphans.getnnz(axis=0)
    columns = np.flatnonzero(counts)
    by_label = orphans.tocsc()
    examples = [data.row_titles[row] for row in by_label.indices[by_label.indptr[columns]]]
    table = named_labels(data, columns).assign(rows=counts[columns], first_row=examples)
    table = table.sort_values("rows", ascending=False, kind="stable")
    # Annotation files name the most specific labels only. That is a convention; an exception to the rule is a slip.
    below_top = np.count_nonzero(data.given @ (data.hierarchy.depth > 1))
    convention = n_rows >= 0.9 * below_top
    first = table.iloc[0]
    yield Finding(
        kind="broken_rows",
        severity="note" if convention else "warning",
        reach=0 if convention else n_rows / len(data),
        title=f"{counted(n_rows, 'row')} came without {'its' if n_rows == 1 else 'their'} ancestors"
        if convention
        else f"{counted(n_rows, 'row breaks', 'rows break')} the hierarchy",
        evidence=f"In {percent(n_rows / len(data))} of rows a label lacks a parent, most often {quoted(first['name'])} "
        f"(first in {quoted(first['first_row'])}). hmlc added {counted(data.Y.nnz - data.given.nnz, 'ancestor')}.",
        advice="That is usual for a file that lists only the most specific labels. If you score a model elsewhere, add "
        "the ancestors there too; the download here has them."
        if convention
        else "The other rows list their ancestors, so look at these: either the parent was forgotten, which is now "
        "mended, or the label or the edge is wrong.",
        table=table,
        rows=np.flatnonzero(orphans.getnnz(axis=1)),
    )


def redundant_edges(data: Dataset) -> Iterator[Finding | Skipped]:
    """Edges that a longer path implies. Under the OR rule such an edge is a way in of its own, so none is."""
    if data.hierarchy is None:
        yield NO_HIERARCHY
        return
    if data.hierarchy.is_tree or data.rule == "or":
        return
    found = np.array(list(_shortcuts(data.hierarchy)))
    if not len(found):
        return
    ends = zip(("parent_", "via_", "child_"), found.T, strict=True)
    table = pd.concat([named_labels(data, end).add_prefix(role).reset_index(drop=True) for role, end in ends], axis=1)
    first = table.iloc[0]
    yield Finding(
        kind="redundant_edges",
        severity="note",
        reach=len(table) / len(data.hierarchy.edges),
        title=f"{counted(len(table), 'edge is', 'edges are')} redundant",
        evidence=f"For example, {quoted(first['child_name'])} has an edge from {quoted(first['parent_name'])}, but "
        f"already lies below it through {quoted(first['via_name'])}.",
        advice="Remove such an edge if it is left over from an edit. Under the AND rule the same sets of labels stay "
        "consistent; under the OR rule it lets a label skip a level.",
        table=table,
        labels=found[:, 2],
    )


def _shortcuts(hierarchy: Hierarchy) -> Iterator[tuple[int, int, int]]:
    """Yield (parent, another parent below it, child) for each edge that a longer path implies."""
    depth = hierarchy.depth.tolist()
    start = hierarchy.parent_start.tolist()
    above = hierarchy.parent_columns.tolist()
    # Levels follow the longest path, so only an edge that skips a level can have a detour.
    skipping = hierarchy.edges[np.diff(hierarchy.depth[hierarchy.edges]).ravel() > 1]
    for child in np.unique(skipping[:, 1]).tolist():
        parents = above[start[child] : start[child + 1]]
        wanted = {parent for parent in parents if depth[parent] < depth[child] - 1}
        highest = min(depth[parent] for parent in wanted)
        climbing = deque((parent, parent) for parent in parents)
        seen = set(parents)
        while climbing and wanted:
            label, via = climbing.popleft()
            for parent in above[start[label] : start[label + 1]]:
                if parent in wanted:
                    wanted.remove(parent)
                    yield parent, via, child
                if parent not in seen and depth[parent] > highest:
                    seen.add(parent)
                    climbing.append((parent, via))

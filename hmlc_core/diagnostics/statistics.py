"""The numbers that characterise a multi-label data set (Charte and Charte, 2015), and those of its hierarchy."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import entr

from hmlc_core.dataset import Dataset
from hmlc_core.edits.draft import feature_origins
from hmlc_core.edits.sentences import label_titles
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.labelsets.classes import distinct_labelsets

_flat_hierarchy = lru_cache(maxsize=2)(Hierarchy)


def describe(data: Dataset) -> pd.Series:
    """Summarise the labelled rows of a data set. A measure that the data does not define is NaN.

    The result is a Series. ``cardinality`` is the mean number of labels in a row, ``labelsets`` the number of distinct
    combinations, and ``mean_ir`` the mean of the labels' imbalance ratios (see ``label_table``).
    A hierarchy adds ``edges``, ``top_labels``, ``leaves``, ``depth``, ``mean_depth``, ``branching``,
    ``multi_parent_share``, ``specific_cardinality`` and ``rows_closed``.

    Examples
    --------
    >>> summary = describe(Dataset(Y=[[1, 0], [1, 1], [1, 0], [1, 0]], labels=["a", "b"]))
    >>> summary[["rows", "labelsets", "cardinality", "mean_ir"]].tolist()
    [4.0, 2.0, 1.25, 2.5]
    """
    data = data.labelled
    n_rows, n_labels = data.Y.shape
    if not n_rows or not n_labels:
        raise InputError(f"There is nothing to describe in {n_rows} rows and {n_labels} labels.")
    labelsets = distinct_labelsets(data.Y).counts
    ratios = pd.Series(_imbalance_ratios(data))
    n_attributes = len(set(feature_origins(data)))
    summary = {
        "rows": n_rows,
        "attributes": n_attributes,
        "labels": n_labels,
        "labels_used": np.count_nonzero(data.counts),
        "labelsets": len(labelsets),
        "single_labelsets": np.count_nonzero(labelsets == 1),
        "cardinality": data.Y.nnz / n_rows,
        "density": data.Y.nnz / n_rows / n_labels,
        "pdist": len(labelsets) / n_rows,
        "mean_ir": ratios.mean(),
        "max_ir": ratios.max(),
        "cvir": ratios.std() / ratios.mean(),
        "scumble": _row_scumble(data).mean(),
        "tcs": np.log(float(n_attributes) * n_labels * len(labelsets)) if n_attributes else np.nan,
        "entropy": _binary_entropy(data.counts / n_rows).mean(),
        "labelset_entropy": entr(labelsets / n_rows).sum() / np.log(2),
    }
    if hierarchy := data.hierarchy:
        children = pd.Series(hierarchy.n_children)
        summary |= {
            "edges": len(hierarchy.edges),
            "top_labels": np.sum(hierarchy.n_parents == 0),
            "leaves": np.sum(children == 0),
            "depth": hierarchy.depth.max(),
            "mean_depth": hierarchy.depth.mean(),
            "branching": children[children > 0].mean(),
            "multi_parent_share": np.mean(hierarchy.n_parents > 1),
            "specific_cardinality": hierarchy.most_specific(data.Y).nnz / n_rows,
            "rows_closed": np.sum(data.Y.getnnz(axis=1) > data.given.getnnz(axis=1)),
        }
    return pd.Series(summary, name=data.name, dtype=float)


def label_table(data: Dataset) -> pd.DataFrame:
    """One line per label, in column order: its rows (in each part too), their share, and its place in the hierarchy.

    ``irlbl``, the imbalance ratio, is the commonest label's count over this one's. ``scumble`` runs from 0 to 1, and is
    high if the label's rows mix rare labels with common ones. ``entropy`` is in bits.
    """
    data = data.labelled
    shares = data.counts / len(data)
    table = named_labels(
        data,
        slice(None),
        rows=data.counts,
        **part_counts(data),
        share=shares,
        irlbl=_imbalance_ratios(data),
        scumble=data.Y.T @ _row_scumble(data) / _used_counts(data),
        entropy=_binary_entropy(shares),
    )
    if hierarchy := data.hierarchy:
        return table.assign(level=hierarchy.depth, parents=hierarchy.n_parents, children=hierarchy.n_children)
    return table


def level_table(data: Dataset) -> pd.DataFrame:
    """One line per level: its labels, how many are used or leaves, their support, and the rows that reach the level."""
    if data.hierarchy is None:
        raise InputError(f"{data.name} has no hierarchy, so it has no levels.")
    depth = data.hierarchy.depth
    labels = pd.DataFrame({"rows": data.counts, "support": _used_counts(data), "leaf": data.hierarchy.n_children == 0})
    table = labels.groupby(depth).agg(
        labels=("rows", "size"),
        labels_used=("support", "count"),
        leaves=("leaf", "sum"),
        assignments=("rows", "sum"),
        median_support=("support", "median"),
        max_support=("rows", "max"),
    )
    deepest = data.Y.multiply(depth).max(axis=1).toarray().ravel()
    table["rows_reaching"] = len(data) - np.searchsorted(np.sort(deepest), table.index)
    return table.reset_index(names="level")


def labels_per_row(data: Dataset) -> pd.DataFrame:
    """How many rows hold 0, 1, 2, … labels. On a hierarchy, ``rows_specific`` counts without the ancestors."""
    data = data.labelled
    table = pd.DataFrame({"rows": np.bincount(data.Y.getnnz(axis=1))})
    if data.hierarchy is not None:
        table["rows_specific"] = np.bincount(data.hierarchy.most_specific(data.Y).getnnz(axis=1), minlength=len(table))
    return table.reset_index(names="labels")


def named_labels(data: Dataset, chosen: Any, **per_label: Any) -> pd.DataFrame:
    """A line for each label that a mask or a list of columns chooses, indexed by its column.

    The line has the label's identifier and name, and its entry in each ``per_label`` array.

    >>> data = Dataset(Y=[[1, 0], [1, 1]], labels=["a", "b"])
    >>> named_labels(data, data.counts < 2, rows=data.counts).to_dict("index")
    {1: {'label': 'b', 'name': 'b', 'rows': 1}}
    """
    return pd.DataFrame({"label": data.labels, "name": label_titles(data)} | per_label).iloc[chosen]


def largest_first(table: pd.DataFrame, by: Any) -> pd.DataFrame:
    """Sort a table by one column or several. Equal lines keep their order."""
    return table.sort_values(by, ascending=False, kind="stable")


def hierarchy_of(data: Dataset) -> Hierarchy:
    """The data set's hierarchy. Flat labels have one without edges, so they need no case of their own."""
    return data.hierarchy or _flat_hierarchy(tuple(data.labels))


def with_ancestors(hierarchy: Hierarchy, columns: NDArray) -> sparse.csr_matrix:
    """A line for each of some labels, which marks it and all that lies above it."""
    return hierarchy.close(sparse.identity(len(hierarchy), format="csr")[columns])


def part_rows(data: Dataset) -> dict[str, NDArray[np.intp]]:
    """The rows of each part that the data came with; nothing if it came in one piece."""
    parts = {part: np.flatnonzero(data.split == part) for part in ("train", "valid", "test")}
    return {part: rows for part, rows in parts.items() if 0 < len(rows) < len(data)}


def part_counts(data: Dataset) -> dict[str, NDArray[np.intp]]:
    """For each part of ``part_rows``, how many of its rows hold each label."""
    return {part: data.Y[rows].getnnz(axis=0) for part, rows in part_rows(data).items()}


def _used_counts(data: Dataset) -> NDArray[np.float64]:
    """Each label's rows; NaN for a label that never occurs, so that means and ratios pass over it."""
    return np.where(data.counts, data.counts, np.nan)


def _imbalance_ratios(data: Dataset) -> NDArray[np.float64]:
    """IRLbl: the largest label count over each label's own; NaN for a label that never occurs."""
    return data.counts.max() / _used_counts(data)


def _row_scumble(data: Dataset) -> NDArray[np.float64]:
    """One minus the geometric over the arithmetic mean of each row's IRLbl values."""
    ratios = _imbalance_ratios(data)
    sizes = data.Y.getnnz(axis=1)
    geometric = np.exp(data.Y @ np.log(ratios) / sizes.clip(1))
    arithmetic = (data.Y @ ratios / sizes.clip(1)).clip(1)
    return np.where(sizes > 1, 1 - geometric / arithmetic, 0).clip(0)


def _binary_entropy(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    return (entr(shares) + entr(1 - shares)) / np.log(2)

"""The numbers that characterise a multi-label data set (Charte and Charte, 2015), and those of its hierarchy."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr

from hmlc_core.dataset import Dataset
from hmlc_core.edits.draft import feature_origins
from hmlc_core.edits.sentences import label_titles
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.labelsets.classes import distinct_labelsets

__all__ = ["describe", "label_table", "labels_per_row", "level_table", "named_labels", "part_rows"]


def describe(data: Dataset) -> pd.Series:
    """Summarise all rows of a data set. A measure that the data does not define is NaN.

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
    if data.hierarchy is not None:
        summary |= _describe_hierarchy(data, data.hierarchy)
    return pd.Series(summary, name=data.name, dtype=float)


def label_table(data: Dataset) -> pd.DataFrame:
    """One line per label, in column order: its rows (in each part too), their share, and its place in the hierarchy.

    ``irlbl``, the imbalance ratio, is the commonest label's count over this one's. ``scumble`` runs from 0 to 1, and is
    high if the label's rows mix rare labels with common ones. ``entropy`` is in bits.
    """
    table = named_labels(data, np.arange(len(data.labels))).assign(rows=data.counts)
    for part, rows in part_rows(data).items():
        table[part] = data.Y[rows].getnnz(axis=0)
    table["share"] = data.counts / len(data)
    table["irlbl"] = _imbalance_ratios(data)
    table["scumble"] = (data.Y.T @ _row_scumble(data)) / table["rows"].where(data.counts > 0)
    table["entropy"] = _binary_entropy(table["share"].to_numpy())
    if data.hierarchy is not None:
        table["level"] = data.hierarchy.depth
        table["parents"] = np.diff(data.hierarchy.parent_start)
        table["children"] = np.diff(data.hierarchy.child_start)
    return table


def level_table(data: Dataset) -> pd.DataFrame:
    """One line per level: its labels, how many are used or leaves, their support, and the rows that reach the level."""
    if data.hierarchy is None:
        raise InputError(f"{data.name} has no hierarchy, so it has no levels.")
    labels = pd.DataFrame(
        {"level": data.hierarchy.depth, "rows": data.counts, "leaf": np.diff(data.hierarchy.child_start) == 0}
    )
    labels["support"] = labels["rows"].where(data.counts > 0)
    table = labels.groupby("level").agg(
        labels=("rows", "size"),
        labels_used=("support", "count"),
        leaves=("leaf", "sum"),
        assignments=("rows", "sum"),
        median_support=("support", "median"),
        max_support=("rows", "max"),
    )
    deepest = data.Y.multiply(data.hierarchy.depth).max(axis=1).toarray().ravel()
    table["rows_reaching"] = len(data) - np.searchsorted(np.sort(deepest), table.index)
    return table.reset_index()


def labels_per_row(data: Dataset) -> pd.DataFrame:
    """How many rows hold 0, 1, 2, … labels. On a hierarchy, ``rows_specific`` counts without the ancestors."""
    rows = np.bincount(np.diff(data.Y.indptr))
    table = pd.DataFrame({"labels": np.arange(len(rows)), "rows": rows})
    if data.hierarchy is not None:
        table["rows_specific"] = np.bincount(np.diff(data.hierarchy.most_specific(data.Y).indptr), minlength=len(rows))
    return table


def named_labels(data: Dataset, columns: ArrayLike) -> pd.DataFrame:
    """The identifier and name of some labels, indexed by their columns."""
    chosen = np.asarray(columns, dtype=np.intp)
    titles = label_titles(data)
    text = {"label": [data.labels[column] for column in chosen], "name": [titles[column] for column in chosen]}
    return pd.DataFrame(text, index=chosen, dtype=str)


def part_rows(data: Dataset) -> dict[str, NDArray[np.intp]]:
    """The rows of each part that the data came with; nothing if it came in one piece."""
    parts = {part: np.flatnonzero(data.split == part) for part in ("train", "valid", "test") if data.split is not None}
    return {part: rows for part, rows in parts.items() if 0 < len(rows) < len(data)}


def _describe_hierarchy(data: Dataset, hierarchy: Hierarchy) -> dict[str, float]:
    parents = np.diff(hierarchy.parent_start)
    children = np.diff(hierarchy.child_start)
    return {
        "edges": len(hierarchy.edges),
        "top_labels": int(np.count_nonzero(parents == 0)),
        "leaves": int(np.count_nonzero(children == 0)),
        "depth": int(hierarchy.depth.max()),
        "mean_depth": float(hierarchy.depth.mean()),
        "branching": children[children > 0].mean() if children.any() else np.nan,
        "multi_parent_share": float(np.mean(parents > 1)),
        "specific_cardinality": hierarchy.most_specific(data.Y).nnz / len(data),
        "rows_closed": int(np.count_nonzero(np.diff(data.Y.indptr) > np.diff(data.given.indptr))),
    }


def _imbalance_ratios(data: Dataset) -> NDArray[np.float64]:
    """IRLbl: the largest label count over each label's own; NaN for a label that never occurs."""
    return data.counts.max() / np.where(data.counts > 0, data.counts, np.nan)


def _row_scumble(data: Dataset) -> NDArray[np.float64]:
    """One minus the geometric over the arithmetic mean of each row's IRLbl values."""
    ratios = _imbalance_ratios(data)
    sizes = np.diff(data.Y.indptr)
    mixed = sizes > 1
    geometric = np.exp((data.Y @ np.log(ratios))[mixed] / sizes[mixed])
    scumble = np.zeros(len(data))
    scumble[mixed] = 1 - geometric * sizes[mixed] / (data.Y @ ratios)[mixed]
    return scumble.clip(min=0)


def _binary_entropy(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    return (entr(shares) + entr(1 - shares)) / np.log(2)

"""How labels combine: labelsets, the intersections of a few labels, and the association of pairs."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from hmlc_core.dataset import Dataset
from hmlc_core.edits.sentences import label_titles
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.classes import distinct_labelsets

MEASURES = ("count", "jaccard", "phi", "conditional")


def labelset_table(data: Dataset, *, most: int | None = None) -> pd.DataFrame:
    """One line per combination of labels, the most frequent first: its size, rows, and the share covered so far.

    Examples
    --------
    >>> labelset_table(Dataset(Y=[[1, 1], [1, 1], [0, 1], [0, 0]], labels=["a", "b"])).iloc[0].to_dict()
    {'labelset': 'a + b', 'size': 2, 'rows': 2, 'covered': 0.5}
    """
    data = data.labelled
    labelsets = distinct_labelsets(data.Y)
    sets = labelsets.sets[:most]
    counts = labelsets.counts[:most]
    covered = counts.cumsum() / len(data)
    return pd.DataFrame(
        {"labelset": labelset_names(data, sets), "size": sets.getnnz(axis=1), "rows": counts, "covered": covered}
    )


def labelset_names(data: Dataset, sets: Any) -> list[str]:
    """Spell out each row of a sparse label matrix; on a hierarchy, by its most specific labels."""
    if data.hierarchy is not None:
        sets = data.hierarchy.most_specific(sets)
    return [name or "(no label)" for name in spelled(sets, label_titles(data))]


def spelled(sets: Any, names: Sequence[str], separator: str = " + ") -> list[str]:
    """For each row of a sparse matrix, the names of the columns that it marks."""
    marked = [names[column] for column in sets.indices.tolist()]
    return [separator.join(marked[start:end]) for start, end in pairwise(sets.indptr.tolist())]


def frequent_labels(data: Dataset, most: int, *, level: int | None = None) -> NDArray[np.intp]:
    """The positions in ``data.labels`` of the ``most`` commonest labels; ``level`` keeps to one of a hierarchy."""
    used = data.counts > 0
    if level is not None and data.hierarchy is not None:
        used &= data.hierarchy.depth == level
    columns = np.flatnonzero(used)
    return columns[np.argsort(-data.counts[columns], kind="stable")[:most]]


def first_broad_level(data: Dataset) -> int | None:
    """The top level with ten labels in use, or else the fullest. Within a level none is another's ancestor."""
    if data.hierarchy is None or not data.Y.nnz:
        return None
    return int(np.bincount(data.hierarchy.depth[data.counts > 0]).clip(max=10).argmax())


def intersections(data: Dataset, columns: ArrayLike) -> pd.Series:
    """Count the rows with each combination of a few labels, most first. The index has a boolean level per label.

    ``columns`` are positions in ``data.labels``, such as ``frequent_labels`` gives.

    Examples
    --------
    >>> intersections(Dataset(Y=[[1, 1, 0], [1, 1, 1], [0, 1, 0]], labels=["a", "b", "c"]), [0, 1]).to_dict()
    {(True, True): 2, (False, True): 1}
    """
    chosen = np.asarray(columns)
    found = distinct_labelsets(data.labelled.Y[:, chosen])
    index = pd.MultiIndex.from_arrays(found.sets.toarray().T, names=[data.labels[column] for column in chosen])
    return pd.Series(found.counts, index=index, name="rows")


def association(data: Dataset, columns: ArrayLike | None = None, *, measure: str = "jaccard") -> pd.DataFrame:
    """How strongly each two labels go together, as a square table in which alike labels are adjacent.

    ``columns`` are positions in ``data.labels``, such as ``frequent_labels`` gives; by default the 50 commonest.
    ``measure`` is "count" (rows with both), "jaccard" (those over the rows with either), "phi" (the correlation) or
    "conditional" (the share of the line's rows that hold the column's label). The order is the same for all four:
    average linkage on the correlation. A cell that the data does not define is NaN.

    Examples
    --------
    >>> association(Dataset(Y=[[1, 1], [1, 0]], labels=["a", "b"]), measure="conditional").loc["a", "b"].item()
    0.5
    """
    if measure not in MEASURES:
        raise InputError(f"measure must be one of {', '.join(MEASURES)}, not {measure!r}.")
    chosen = frequent_labels(data, 50) if columns is None else np.asarray(columns, dtype=np.intp)
    Y = data.Y[:, chosen].astype(np.int64)
    both = (Y.T @ Y).toarray()
    n = len(data.labelled)
    counts = both.diagonal().astype(float)
    spread = np.sqrt(counts * (n - counts))
    with np.errstate(invalid="ignore"):
        values = {
            "count": both,
            "jaccard": both / (counts[:, None] + counts - both),
            "phi": ((n * both - np.outer(counts, counts)) / np.outer(spread, spread)).clip(-1, 1),
            "conditional": both / counts[:, None],
        }
    labels = [data.labels[column] for column in chosen]
    table = pd.DataFrame(values[measure], index=labels, columns=labels).rename_axis("label")
    if len(chosen) > 2:
        distances = squareform(1 - np.nan_to_num(values["phi"]), checks=False)
        order = leaves_list(linkage(distances, "average", optimal_ordering=len(chosen) <= 500))
        return table.iloc[order, order]
    return table

"""A data set pruned at x."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.classes import distinct_labelsets, prune_labelsets
from hmlc_core.wording import counted

__all__ = ["prune"]


def prune(data: Dataset, x: int, *, split: bool = True) -> Dataset:
    """Leave out whatever is seen x times or fewer in all rows. The result's ``notes`` count what went.

    On a hierarchy the rare labels go, and every row stays with their ancestors. On flat data the rare labelsets go, as
    in PPT: a row of one is repeated for each frequent subset that it splits into or, without ``split``, dropped. Labels
    that no row then holds go too.

    Examples
    --------
    >>> data = Dataset(Y=[[1, 0], [1, 0], [0, 1], [0, 1], [1, 1]], labels=["a", "b"])
    >>> len(prune(data, 1)), len(prune(data, 1, split=False))
    (6, 4)
    """
    if x < 0:
        raise InputError(f"x counts rows, so it cannot be {x}.")
    if data.hierarchy is None:
        rows, Y, note = _prune_labelsets(data, x, split)
        kept = Y.getnnz(axis=0) > 0
    else:
        rows = np.arange(len(data))
        Y = data.Y
        kept = data.counts > x
        note = f"{np.count_nonzero(~kept):,} of {len(kept):,} labels were dropped."
    if not kept.any():
        raise InputError(
            f"Nothing is seen more than {counted(x, 'time')}, so pruning leaves no label. Choose a smaller x."
        )
    columns = np.flatnonzero(kept)
    of_rows = data.subset(rows)
    return replace(
        of_rows,
        Y=Y[:, columns],
        given=None,
        labels=[data.labels[column] for column in columns],
        names=[data.names[column] for column in columns],
        hierarchy=None if data.hierarchy is None else data.hierarchy.subset(kept),
        namespaces=[data.namespaces[column] for column in columns] if data.namespaces else [],
        scores=None if of_rows.scores is None else of_rows.scores[:, columns],
        row_names=_distinct_names(data.row_names, rows),
        name=f"{data.name}_x{x}",
        notes=[*data.notes, f"Pruned at x = {x}: {note}"],
        source=[],
    )


def _prune_labelsets(data: Dataset, x: int, split: bool) -> tuple[NDArray[np.intp], Any, str]:
    """The source of each row that is left, its labels, and what happened."""
    pruning = prune_labelsets(distinct_labelsets(data.Y), x, split=split)
    rows, classes = pruning.targets().nonzero()
    whole = int(pruning.labelsets.counts[: pruning.n_kept].sum())
    used = len(np.unique(rows))
    note = f"{whole:,} rows were kept, {used - whole:,} split into {len(rows) - whole:,}, {len(data) - used:,} dropped."
    return rows, pruning.classes[classes], note


def _distinct_names(names: list[str], rows: NDArray[np.intp]) -> list[str]:
    """Number the copies of a repeated row, so that a table keyed on names does not merge them again."""
    copy = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
    return [names[row] if number == 1 else f"{names[row]} #{number}" for row, number in zip(rows, copy, strict=True)]

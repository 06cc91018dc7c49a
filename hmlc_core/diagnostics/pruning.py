"""A data set pruned at x."""

from dataclasses import replace
from itertools import compress

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.classes import distinct_labelsets, prune_labelsets
from hmlc_core.wording import counted


def prune(data: Dataset, x: int, *, split: bool = True) -> Dataset:
    """Leave out whatever is seen x times or fewer in all labelled rows. The result's ``notes`` count what went.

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
    data = data.labelled
    if data.hierarchy is None:
        pruning = prune_labelsets(distinct_labelsets(data.Y), x, split=split)
        rows, classes = pruning.targets().nonzero()
        Y = pruning.classes[classes]
        kept = Y.getnnz(axis=0) > 0
        whole = pruning.labelsets.counts[: pruning.n_kept].sum()
        used = len(np.unique(rows))
        note = (
            f"{whole:,} rows were kept, {used - whole:,} split into {len(rows) - whole:,}, "
            f"{len(data) - used:,} dropped."
        )
    else:
        rows = np.arange(len(data))
        Y = data.Y
        kept = data.counts > x
        note = f"{np.count_nonzero(~kept):,} of {len(kept):,} labels were dropped."
    if not kept.any():
        raise InputError(
            f"Nothing is seen more than {counted(x, 'time')}, so pruning leaves no label. Choose a smaller x."
        )
    of_rows = data.subset(rows)
    # The copies of a repeated row are numbered, so that a table keyed on names does not merge them again.
    copies = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
    row_names = [name if copy == 1 else f"{name} #{copy}" for name, copy in zip(of_rows.row_names, copies, strict=True)]
    return replace(
        of_rows,
        Y=Y[:, kept],
        given=None,
        labels=list(compress(data.labels, kept)),
        names=list(compress(data.names, kept)),
        namespaces=list(compress(data.namespaces, kept)),
        hierarchy=data.hierarchy and data.hierarchy.subset(kept),
        scores=None if of_rows.scores is None else of_rows.scores[:, kept],
        row_names=row_names,
        name=f"{data.name}_x{x}",
        origin=replace(of_rows.origin, source=[], notes=[*data.notes, f"Pruned at x = {x}: {note}"]),
    )

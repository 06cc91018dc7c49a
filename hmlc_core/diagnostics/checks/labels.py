"""Checks on single labels and on the rows' label counts."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import Finding, Skipped
from hmlc_core.diagnostics.phrases import listed, percent
from hmlc_core.diagnostics.statistics import named_labels, part_rows
from hmlc_core.wording import counted

__all__ = ["RARE", "empty_rows", "examples_per_label", "rare_labels", "universal_labels", "unused_labels"]

RARE = 5
"""A label in this many training rows or fewer is too rare to learn."""


def examples_per_label(data: Dataset) -> tuple[NDArray[np.intp], str]:
    """Count each label in the training rows if the data came with a test part, else in all; and say which."""
    if "test" in part_rows(data):
        return data.Y[data.train_rows].getnnz(axis=0), "training rows"
    return data.counts, "rows"


def rare_labels(data: Dataset) -> Iterator[Finding]:
    """Labels with a handful of examples."""
    counts, where = examples_per_label(data)
    rare = np.flatnonzero((counts > 0) & (counts <= RARE))
    if not len(rare):
        return
    table = named_labels(data, rare).assign(rows=counts[rare]).sort_values("rows", kind="stable")
    used = np.count_nonzero(counts)
    yield Finding(
        kind="rare_labels",
        severity="warning" if len(rare) >= used / 10 else "note",
        reach=np.count_nonzero(data.Y[:, rare].getnnz(axis=1)) / len(data),
        title=f"{counted(len(rare), 'label is', 'labels are')} too rare to learn",
        evidence=f"{percent(len(rare) / used).capitalize()} of the {used:,} labels in use have {RARE} {where} or "
        f"fewer: {listed(table['name'])}. That is {percent(counts[rare].sum() / counts.sum())} of all label "
        "assignments.",
        advice=(
            "Merge such a label into its parent, or collect more rows for it. "
            if data.hierarchy is not None
            else "Collect more rows for such a label, merge it into a broader one, or leave it out. "
        )
        + "Per-label and macro-averaged scores are mostly noise until then.",
        table=table,
        labels=rare,
    )


def unused_labels(data: Dataset) -> Iterator[Finding]:
    """Labels that are declared but that no row holds."""
    unused = np.flatnonzero(data.counts == 0)
    if not len(unused):
        return
    table = named_labels(data, unused)
    if data.hierarchy is not None:
        table = table.assign(level=data.hierarchy.depth[unused]).sort_values("level", kind="stable")
    yield Finding(
        kind="unused_labels",
        severity="note",
        reach=len(unused) / len(data.labels),
        title=f"{counted(len(unused), 'label is', 'labels are')} never used",
        evidence=f"{percent(len(unused) / len(data.labels)).capitalize()} of the {len(data.labels):,} labels are in no "
        f"row: {listed(table['name'])}.",
        advice="If rows are expected, look for a misspelling or a missing file. Otherwise remove them: unused "
        "labels flatter Hamming loss and lower the density.",
        table=table,
    )


def universal_labels(data: Dataset) -> Iterator[Finding | Skipped]:
    """Labels in every row. The top of a hierarchy is expected to be, so only leaves count."""
    universal = data.counts == len(data)
    if data.hierarchy is not None:
        universal &= np.diff(data.hierarchy.child_start) == 0
    if len(data) <= RARE:
        yield Skipped(f"this takes more than {RARE} rows")
        return
    if not universal.any():
        return
    table = named_labels(data, np.flatnonzero(universal)).assign(rows=len(data))
    yield Finding(
        kind="universal_labels",
        severity="note",
        reach=universal.mean(),
        title=f"{counted(len(table), 'label is', 'labels are')} in every row",
        evidence=f"All {len(data):,} rows hold {listed(table['name'])}.",
        advice="Leave such a label out when you score a model: any model gets it right.",
        table=table,
    )


def empty_rows(data: Dataset) -> Iterator[Finding]:
    """Rows that hold no label."""
    empty = np.flatnonzero(np.diff(data.Y.indptr) == 0)
    if not len(empty):
        return
    table = pd.DataFrame({"row": [data.row_titles[row] for row in empty]}, index=empty)
    if data.split is not None:
        table["part"] = data.split[empty]
    share = len(empty) / len(data)
    yield Finding(
        kind="empty_rows",
        severity="warning" if share >= 0.05 else "note",
        reach=share,
        title=f"{counted(len(empty), 'row has', 'rows have')} no label",
        evidence=f"That is {percent(share)} of all rows: {listed(table['row'])}.",
        advice="Remove rows that nobody has annotated yet, because a model takes each as an example against every "
        "label. If “none” is a real answer, keep it and stop at a threshold t: a fixed L cannot predict it.",
        table=table,
        rows=empty,
    )

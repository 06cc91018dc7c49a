"""Keeping a data set's edits undoable when a hierarchy or scores are added to it."""

from dataclasses import replace

import pandas as pd
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import apply_edits
from hmlc_core.edits.draft import Draft
from hmlc_core.hierarchy import Hierarchy


def with_edits_of(edited: Dataset, grown: Dataset) -> Dataset:
    """``grown``, which is ``edited`` with more files, as the untouched rows under its hierarchy and then the edits.

    The hierarchy calls labels as the edits left them, so each gets its first identifier back.
    """
    original = edited.original
    gains_hierarchy = edited.hierarchy is None and grown.hierarchy is not None
    # Scores that were made for moved or merged labels have no place in the untouched data.
    if original is None or (not gains_hierarchy and any(edit.label and not edit.row for edit in edited.edits)):
        return grown
    draft = Draft(original, edited.edits)
    names = dict(zip(grown.labels, grown.names, strict=True))
    former = {
        draft.labels[column]: label
        for column, label in enumerate(original.labels)
        if column not in draft.successor and label not in names
    }
    labels = [former.get(label, label) for label in grown.labels]
    labels = list(dict.fromkeys(labels + original.labels))
    columns = sparse.eye(len(labels), dtype=bool, format="csr")
    rows = sparse.eye(len(original), format="csr")[edited.original_rows]
    untouched = replace(
        original,
        Y=original.given @ columns[pd.Index(labels).get_indexer(original.labels)],
        given=None,
        labels=labels,
        names=[names.get(label, label) for label in labels],
        namespaces=grown.namespaces and grown.namespaces + [""] * (len(labels) - len(grown.labels)),
        aliases=grown.aliases,
        hierarchy=grown.hierarchy and Hierarchy(labels, grown.hierarchy.edges),
        rule=grown.rule,
        scores=None if grown.scores is None else rows.T @ grown.scores @ columns[: len(grown.labels)],
        origin=replace(grown.origin, table=original.table, parts=original.planned_parts),
    )
    # A label that the hierarchy brings need not be created.
    edits = [edit for edit in edited.edits if edit.action != "new label" or edit.label not in names]
    return apply_edits(untouched, edits)

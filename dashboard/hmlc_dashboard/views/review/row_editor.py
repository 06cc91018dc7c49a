"""Changing one row's labels by hand."""

from typing import Any

from hmlc_core.edits.draft import Draft
from hmlc_core.edits.edit import Edit
from hmlc_core.edits.row_index import row_index

__all__ = ["relabelling"]


def relabelling(draft: Draft, row: int, wanted: list[int], **fields: Any) -> list[Edit]:
    """The edits that leave a row with the wanted labels in place of its most specific ones."""
    held = draft.specific_labels(row)
    identifier = row_index(draft.original).identifiers[row]
    changes = [("remove", column) for column in sorted(held.difference(wanted))]
    changes += [("add", column) for column in wanted if column not in held]
    return [Edit(action, identifier, draft.labels[column], **fields) for action, column in changes]

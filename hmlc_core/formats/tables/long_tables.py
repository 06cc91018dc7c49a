"""Tables in which an item takes one line for each of its labels, or of its codes."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hmlc_core.formats.cells import is_id_name
from hmlc_core.formats.tables.columns import CellKind, Column

__all__ = ["ABOUT_A_LABEL", "ItemLines", "long_table_roles"]

ONE_LABEL = re.compile(r"(?i)label|term|go[ _](term[ _])?(id|accession)")
ABOUT_A_LABEL = re.compile(r"(?i)aspect|namespace|evidence|name|score|go[ _](term|name|domain|evidence).*")


def long_table_roles(columns: list[Column]) -> dict[str, str]:
    """The roles in a table of item, label and facts about the label, such as CAFA's; empty for any other table."""
    labels = [column for column in columns if ONE_LABEL.fullmatch(column.name)]
    if len(labels) != 1 or labels[0].kind in (CellKind.FLAG, CellKind.LIST):
        return {}
    about = [column for column in columns if column is not labels[0] and ABOUT_A_LABEL.fullmatch(column.name)]
    others = [column for column in columns if column not in about and column is not labels[0]]
    recurring = [c for c in others if is_id_name(c.name) and c.kind is not CellKind.FLAG and c.distinct_share < 0.9]
    items = others if len(others) == 1 else recurring
    if not about or not items or not (is_id_name(items[0].name) or items[0].kind is CellKind.WORDS):
        return {}
    is_predictions = [column.name for column in columns[1:]] == ["label", "name", "score"]  # as hmlc writes them
    if items[0].distinct_share >= 1 and re.search("[|;]", "".join(labels[0].sample)) and not is_predictions:
        return {}
    return {column.name: "ignore" for column in columns} | {items[0].name: "id", labels[0].name: "label list"}


@dataclass
class ItemLines:
    """The lines of each item.

    Attributes
    ----------
    items : each line's item, numbered in order of appearance
    order : the lines, item by item
    starts : where in ``order`` each item starts, and where the last ends
    """

    items: NDArray[np.intp]
    order: NDArray[np.intp]
    starts: NDArray[np.intp]

    @classmethod
    def of(cls, identifiers: NDArray[np.intp], parts: NDArray[np.intp]) -> ItemLines:
        """From codes for each line's identifier and part. An identifier in two parts is two items."""
        items = pd.factorize(identifiers * (parts.max() + 2) + parts)[0]
        return cls(items, np.argsort(items, kind="stable"), np.append(0, np.cumsum(np.bincount(items))))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def firsts(self) -> NDArray[np.intp]:
        """Each item's first line."""
        return self.order[self.starts[:-1]]

    def agree_on(self, column: Column) -> bool:
        """Whether all lines of each item have the same cell."""
        return not pc.not_equal(column.text, column.text.take(self.firsts[self.items])).true_count

    def first_cells(self, column: Column) -> Column:
        """The column with one cell for each item."""
        return replace(column, cells=column.cells.take(self.firsts), places=column.places.of_rows(self.firsts))

    def gather(self, cells: pa.Array) -> pa.ListArray:
        """A list of each item's cells."""
        return pa.ListArray.from_arrays(pa.array(self.starts, pa.int32()), cells.take(self.order))

    def merge(self, lists: pa.ListArray) -> pa.ListArray:
        """The lists of each item's lines, joined."""
        ordered = lists.take(self.order)
        return pa.ListArray.from_arrays(ordered.offsets.take(self.starts), ordered.values)

"""The user's own table with the edits written into it. Every other cell stays as it was."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.edits.draft import Draft, lists_ancestors
from hmlc_core.edits.spellings import spellings
from hmlc_core.errors import InputError
from hmlc_core.formats.table_layout import LABEL_ROLES

__all__ = ["corrected_table", "corrected_taxonomy", "has_labelled_table"]


def has_labelled_table(data: Dataset) -> bool:
    """Whether the rows came as a table that also holds their labels."""
    return data.table is not None and data.layout is not None and bool(data.layout.columns(*LABEL_ROLES))


def corrected_table(data: Dataset) -> pd.DataFrame:
    """The table that the data came from, in its own columns and style, after the edits.

    Dropped rows are left out. A column that is ignored stays, and so does the column of a 0/1 label that no edit
    removed.

    Examples
    --------
    >>> import hmlc_core as hc
    >>> data = hc.load(hc.Upload("pets.csv", b"id,weight,tags\\nRex,30,loud; dog\\nTom,4,cat"))
    >>> corrected_table(hc.apply_edits(data, [hc.Edit("add", row="Tom", label="loud")]))["tags"].tolist()
    ['loud; dog', 'cat; loud']
    """
    original = data if data.original is None else data.original
    if not has_labelled_table(original):
        raise InputError(f"{data.name} did not come as a table with its labels in it. Export the data set instead.")
    writer = _TableWriter(Draft(original, data.edits))
    table = writer.corrected()
    if original.split is not None and not original.layout.columns("split") and "split" not in table:
        table["split"] = original.split  # the parts came as separate files
    return table if data.original is None else table.iloc[data.original_rows]


def corrected_taxonomy(data: Dataset) -> pd.DataFrame:
    """A line for each label and parent, after the edits: label, name and parent. It opens beside the corrected table.

    Examples
    --------
    >>> import hmlc_core as hc
    >>> data = hc.Dataset(Y=[[1, 1]], labels=["pug", "dog"])
    >>> corrected_taxonomy(hc.apply_edits(data, [hc.Edit("add edge", label="pug", to="dog")])).to_numpy().tolist()
    [['pug', 'pug', 'dog'], ['dog', 'dog', '']]
    """
    draft = Draft(data if data.original is None else data.original, data.edits)
    written = spellings(draft)
    lines = [
        (written[column], draft.names[column], parent)
        for column in range(len(written))
        if column not in draft.successor
        for parent in [written[parent] for parent in sorted(draft.parents[column])] or [""]
    ]
    return pd.DataFrame(lines, columns=["label", "name", "parent"])


class _TableWriter:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.original = draft.original
        self.layout = draft.original.layout
        self.table = self.original.table.copy()
        self.headings = {str(name): name for name in self.table.columns}
        self.before = spellings(Draft(self.original))
        self.after = spellings(draft)
        self.with_ancestors = lists_ancestors(self.original) and not self.layout.columns("level")

    def corrected(self) -> pd.DataFrame:
        changes = {row: labels for row in self._touched_rows() if (labels := self._new_labels(row)) is not None}
        if self.layout.columns("level"):
            self._write_levels(changes)
        elif self.layout.columns("label list"):
            flagged = {self.draft.columns[label] for label in self.layout.flag_labels.values()}
            self._write_lists({row: labels - flagged for row, labels in changes.items()})
        if self.layout.columns("label"):
            self._write_flags(changes)
        return self.table

    def _touched_rows(self) -> list[int]:
        hierarchy = self.original.hierarchy
        draft = self.draft
        touched = [
            column
            for column, text in enumerate(self.before)
            if column in draft.successor
            or text != self.after[column]
            or (hierarchy is not None and draft.parents[column] != set(hierarchy.parents(column).tolist()))
        ]
        return sorted({*self.original.Y[:, touched].nonzero()[0].tolist(), *draft.given})

    def _old_labels(self, row: int) -> list[int]:
        given = self.original.given
        return given.indices[given.indptr[row] : given.indptr[row + 1]].tolist()

    def _new_labels(self, row: int) -> set[int] | None:
        """What the row lists now, or None if that reads as before."""
        labels = self.draft.row_labels(row) if self.with_ancestors else self.draft.given_labels(row)
        is_same = {self.after[column] for column in labels} == {self.before[column] for column in self._old_labels(row)}
        return None if is_same else labels

    def _write_lists(self, changes: dict[int, set[int]]) -> None:
        """A label keeps its column and its place in the cell. A new one takes the column of one that left."""
        names = self.layout.columns("label list")
        cells: dict[str, dict[int, Any]] = {name: {} for name in names}
        style = replace(self.layout, spelling={})
        for row, labels in changes.items():
            texts = {name: _text(self.table[self.headings[name]].iat[row]) for name in names}
            old = {name: self._in_order(self._old_labels(row), text, len(names) == 1) for name, text in texts.items()}
            new = {
                name: [column for column in dict.fromkeys(map(self.draft.current, listed)) if column in labels]
                for name, listed in old.items()
            }
            for column in sorted(labels.difference(*new.values())):
                roomiest = max(reversed(names), key=lambda name: (len(old[name]) - len(new[name]), not new[name]))
                new[roomiest].append(column)
            for name in names:
                written = [self.after[column] for column in new[name] if column is not None]
                if written != [self.before[column] for column in old[name]]:
                    cells[name][row] = written if self.layout.is_long else style.list_cell(written, self.before)
        for name, values in cells.items():
            column = self.table[self.headings[name]]
            if values and column.dtype.kind == "f":  # gaps made floats of labels that are whole numbers
                self.table[self.headings[name]] = column.convert_dtypes()
            self._put(self.headings[name], values)

    def _in_order(self, columns: list[int], text: str, holds_all: bool) -> list[int]:
        """The labels that a cell lists, as it lists them."""
        found = {column: re.search(rf"(?<![^\W_]){re.escape(self.before[column])}(?!\w)", text) for column in columns}
        places = {
            column: match.start() if match else len(text) for column, match in found.items() if match or holds_all
        }
        return sorted(places, key=places.__getitem__)

    def _write_levels(self, changes: dict[int, set[int]]) -> None:
        """A row with several paths gets a list in each level's column, and a deeper path gets a further column."""
        names = [self.headings[name] for name in self.layout.levels]
        paths = {
            row: [
                self.after[column].split(self.layout.path_separator)
                for column in sorted(self.draft.specific_labels(row))
            ]
            for row in changes
        }
        for depth in range(len(names), max((len(path) for some in paths.values() for path in some), default=0)):
            names.append(re.sub(r"\d*$", str(depth + 1), str(names[0]), count=1))
            self.table.insert(self.table.columns.get_loc(names[-2]) + 1, names[-1], "")
        for depth, name in enumerate(names):
            steps = {row: ["".join(path[depth : depth + 1]) for path in some] for row, some in paths.items()}
            self._put(name, {row: some if len(some) > 1 else "".join(some) for row, some in steps.items()})

    def _write_flags(self, changes: dict[int, set[int]]) -> None:
        columns = {
            self.headings[name]: self.original.labels.index(label) for name, label in self.layout.flag_labels.items()
        }
        held = dict(zip(columns, self.original.given[:, list(columns.values())].T.toarray(), strict=True))
        marks = {name: self._marks(name, held) for name in columns}
        if not self.layout.columns("label list", "level"):
            for column in sorted(set().union(*changes.values()) - set(columns.values())):
                name = self.after[column]
                (no, yes) = next(iter(marks.values()))
                name = f"label:{name}" if name in self.table else name
                self.table[name] = no
                columns[name] = column
                held[name] = np.zeros(len(self.table), dtype=bool)
                marks[name] = (no, yes)
        for name, column in columns.items():
            flipped = [row for row, labels in changes.items() if (column in labels) != held[name][row]]
            self._put(name, {row: marks[name][not held[name][row]] for row in flipped})
        self.table = self.table.drop(
            columns=[name for name, column in columns.items() if column in self.draft.successor]
        )
        renamed = {
            name: str(name).removesuffix(self.before[column]) + self.after[column]
            for name, column in columns.items()
            if column < len(self.before) and self.after[column] != self.before[column]
        }
        self.table = self.table.rename(columns=renamed)

    def _marks(self, name: Any, held: dict[Any, Any]) -> tuple[Any, Any]:
        """How a 0/1 column, or else another one, says no and yes."""
        no, yes = (
            next(
                (self.table[one].iat[np.argmax(held[one] == value)] for one in [name, *held] if value in held[one]),
                int(value),
            )
            for value in (False, True)
        )
        return no, yes

    def _put(self, name: Any, values: dict[int, Any]) -> None:
        if values:
            cells = self.table[name].to_numpy(dtype=object, copy=True)
            for row, value in values.items():
                cells[row] = value
            self.table[name] = pd.Series(cells, index=self.table.index).infer_objects()


def _text(cell: Any) -> str:
    return " ".join(map(str, cell)) if isinstance(cell, list | tuple | set | np.ndarray) else str(cell)

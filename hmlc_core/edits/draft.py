"""A data set part-way through a list of edits. Each edit costs time for what it touches, not for the whole data."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from hmlc_core.dataset import Dataset
from hmlc_core.edit import Edit
from hmlc_core.edits.row_index import row_index
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy


def feature_origins(data: Dataset) -> list[str]:
    """For each column of X, the column of the file that it encodes."""
    return data.encoder.origins if data.encoder else data.feature_names


def lists_ancestors(data: Dataset) -> bool:
    """Whether the rows came with all their ancestors, and not just their most specific labels."""
    if data.hierarchy is None:
        return False
    return data.given.nnz == data.Y.nnz and bool(data.counts[data.hierarchy.depth > 1].any())


class Draft:
    """What the edits so far have changed. Rows and labels go by their places in the original; new labels follow.

    Attributes
    ----------
    edits : those taken so far
    skipped : why an edit did not fit, by its position in ``edits``
    given : the labels, without implied ancestors, of each row that was edited
    successor : for a label that is gone, the one that it was merged into, or None
    """

    def __init__(self, original: Dataset, edits: Iterable[Edit] = ()) -> None:
        self.original = original
        self.labels = list(original.labels)
        self.names = list(original.names)
        self.columns = {label: column for column, label in enumerate(self.labels)}
        self.edits: list[Edit] = []
        self.skipped: dict[int, str] = {}
        self.given: dict[int, set[int]] = {}
        self.successor: dict[int, int | None] = {}
        self.dropped_rows: set[int] = set()
        self.ignored_columns: list[str] = []
        self.extend(edits)

    @cached_property
    def parents(self) -> list[set[int]]:
        """The labels directly above each label."""
        parents: list[set[int]] = [set() for _ in self.original.labels]
        for parent, child in (self.original.hierarchy or Hierarchy([])).edges.tolist():
            parents[child].add(parent)
        return parents

    @cached_property
    def _rederives_ancestors(self) -> bool:
        """Where every row lists its ancestors, they came with a label and go with it, as they do where none does."""
        return self.original.rule == "and" and lists_ancestors(self.original)

    def extend(self, edits: Iterable[Edit]) -> None:
        """Take more edits. One that does not fit changes nothing, and is listed in ``skipped``."""
        for edit in edits:
            try:
                self._apply(edit)
            except InputError as error:
                self.skipped[len(self.edits)] = str(error)
            self.edits.append(edit)

    def current(self, column: int) -> int | None:
        """The label that stands for this one after all merges; None if it was removed."""
        found: int | None = column
        while found is not None and found in self.successor:
            found = self.successor[found]
        return found

    def given_labels(self, row: int) -> set[int]:
        """The labels that a row lists."""
        start, end = self.original.given.indptr[row : row + 2]
        listed = self.given.get(row, self.original.given.indices[start:end].tolist())
        return {column for column in map(self.current, listed) if column is not None}

    def closed(self, columns: Iterable[int], rule: str = "and") -> set[int]:
        """Labels with the ancestors that the rule asks for, chosen as ``Hierarchy.close`` chooses them."""
        found = sorted(columns)
        seen = set(found)
        for column in found:
            missing = sorted(self.parents[column] - seen)
            if rule == "or":  # one parent is enough, so a label gets its first only if it has none
                missing = missing[:1] if len(missing) == len(self.parents[column]) else []
            seen.update(missing)
            found += missing
        return seen

    def row_labels(self, row: int) -> set[int]:
        """A row's labels with their ancestors."""
        return self.closed(self.given_labels(row), self.original.rule)

    def specific_labels(self, row: int) -> set[int]:
        """A row's labels that have no child in it."""
        present = self.row_labels(row)
        return present.difference(*(self.parents[column] for column in present))

    def _apply(self, edit: Edit) -> None:
        match edit.action:
            case "add":
                row = self._row(edit.row)
                self.given[row] = self.given_labels(row) | {self._label(edit.label)}
            case "remove":
                row = self._row(edit.row)
                self.given[row] = self._without(row, self._label(edit.label))
            case "move":
                self._move(self._row(edit.row), self._label(edit.replaces), self._label(edit.label))
            case "reject":
                self._row(edit.row)
            case "drop row":
                self._drop_row(self._row(edit.row))
            case "new label":
                self._new_label(edit.label, {self._label(edit.to)} if edit.to else set())
            case "merge labels":
                self._merge(self._label(edit.label), self._label(edit.to))
            case "rename label":
                self._rename(self._label(edit.label), edit.to)
            case "move label":
                self._move_label(self._label(edit.label), {self._label(edit.to)} if edit.to else set())
            case "remove label":
                self._remove_label(self._existing_label(edit.label))
            case "add edge":
                child = self._label(edit.label)
                self._set_parents(child, self.parents[child] | {self._label(edit.to)})
            case "remove edge":
                self.parents[self._label(edit.label)].discard(self._label(edit.to))
            case "ignore column":
                self._ignore(edit.column)

    def _row(self, identifier: str) -> int:
        row = row_index(self.original).find(identifier)
        if row is None:
            raise InputError(f"There is no row “{identifier}”.")
        if row in self.dropped_rows:
            raise InputError(f"The row “{identifier}” was dropped.")
        return row

    def _label(self, identifier: str) -> int:
        if identifier not in self.columns:
            raise InputError(f"There is no label “{identifier}”.")
        column = self.current(self.columns[identifier])
        if column is None:
            raise InputError(f"The label “{identifier}” was removed.")
        return column

    def _existing_label(self, identifier: str) -> int:
        column = self._label(identifier)
        if column != self.columns[identifier]:
            raise InputError(f"The label “{identifier}” was merged into “{self.labels[column]}”.")
        return column

    def _without(self, row: int, column: int) -> set[int]:
        """What a row lists once a label is gone, with all that depended on it."""
        present = self.row_labels(row)
        gone = {column}
        # Under the AND rule a label goes with any of its parents, and under the OR rule with the last of them.
        depends = any if self.original.rule == "and" else all

        def must_go(label: int) -> bool:
            return bool(self.parents[label]) and depends(parent in gone for parent in self.parents[label] & present)

        while more := set(filter(must_go, present - gone)):
            gone |= more
        listed = (self.specific_labels(row) if self._rederives_ancestors else self.given_labels(row)) - gone
        # Under the OR rule, closing could climb back through the label. Listing the other ways up prevents that.
        return present - gone if column in self.closed(listed, self.original.rule) else listed

    def _move(self, row: int, old: int, new: int) -> None:
        downward = old in self.closed([new])
        self.given[row] = (self.given_labels(row) - {old} if downward else self._without(row, old)) | {new}

    def _drop_row(self, row: int) -> None:
        if len(self.dropped_rows) + 1 == len(self.original):
            raise InputError("The last row cannot be dropped.")
        self.dropped_rows.add(row)

    def _new_label(self, label: str, parents: set[int]) -> None:
        self._check_unused(label)
        self.parents.append(parents)
        self.columns[label] = len(self.labels)
        self.labels.append(label)
        self.names.append(label)

    def _check_unused(self, label: str) -> None:
        column = self.columns.get(label)
        if column is not None and column not in self.successor and self.labels[column] == label:
            raise InputError(f"There is already a label “{label}”.")

    def _rename(self, column: int, name: str) -> None:
        """A label that is known by its name alone changes its identifier too; one with a code keeps the code."""
        if self.labels[column] == self.names[column] and name != self.labels[column]:
            self._check_unused(name)
            self.labels[column] = name
            self.columns[name] = column
        elif name not in self.columns:
            self.columns[name] = column
        self.names[column] = name

    def _merge(self, column: int, into: int) -> None:
        if column == into:
            raise InputError(f"“{self.labels[column]}” cannot be merged into itself.")
        self._retire(column, into)

    def _remove_label(self, column: int) -> None:
        if len(self.successor) + 1 == len(self.labels):
            raise InputError("The last label cannot be removed.")
        self._retire(column, None)

    def _retire(self, column: int, successor: int | None) -> None:
        """The label's children go to its successor. They move up if there is none, or if it lies below them."""
        heirs = self.parents[column] if successor is None else {successor}
        above = self.closed(heirs)
        for child, parents in enumerate(self.parents):
            if column in parents:
                parents.remove(column)
                parents |= self.parents[column] if child in above else heirs
        self.successor[column] = successor
        self.parents[column] = set()

    def _move_label(self, column: int, parents: set[int]) -> None:
        listed = {}
        if self._rederives_ancestors:
            merged = [old for old in range(len(self.original.labels)) if self.current(old) == column]
            rows = {*self.original.Y[:, merged].nonzero()[0].tolist(), *self.given}
            listed = {row: self.specific_labels(row) for row in rows}
        self._set_parents(column, parents)
        self.given |= listed

    def _set_parents(self, column: int, parents: set[int]) -> None:
        if column in self.closed(parents):
            raise InputError(f"“{self.names[column]}” would lie below itself.")
        self.parents[column] = parents

    def _ignore(self, column: str) -> None:
        if column not in feature_origins(self.original):
            raise InputError(f"There is no feature column “{column}”.")
        self.ignored_columns.append(column)

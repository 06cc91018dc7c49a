"""The cells that spell some labels in the user's table, in the style that the schema recorded."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.formats.cells import MARKS, as_text
from hmlc_core.formats.reading.frames import plain_cell
from hmlc_core.formats.reading.label_lists import lists_of_rows
from hmlc_core.formats.writers.headings import free_name
from hmlc_core.schema import NO_LABEL, ListStyle


class LabelCells:
    """The changes that make some ``rows`` of a data set's table say what their labels are now.

    The ``set`` methods only record changes, and ``changed_table`` applies them.

    Attributes
    ----------
    texts : how to write each label of the data set
    cells : the new values, by heading and row
    added : the headings of new columns, which ``table`` has already, with blank cells
    removed, renamed : the headings of the columns that go, and the new heading for an old one
    """

    def __init__(self, data: Dataset, rows: np.ndarray, texts: list[str]) -> None:
        self.data = data
        self.schema = data.schema
        self.rows = rows
        self.texts = texts
        self.former_labels = (data.original or data).labels
        self.table = data.table.rename(columns=str)  # as the schema has the headings
        self.cells: dict[str, dict[int, Any]] = defaultdict(dict)
        self.added: list[str] = []
        self.removed: list[str] = []
        self.renamed: dict[str, str] = {}

    def changed_table(self) -> pd.DataFrame:
        """The table with the changes. Every other cell stays as it was."""
        table = self.table.copy()
        for heading, changes in self.cells.items():
            column = table[heading]
            if column.dtype.kind == "f" and self.schema.roles.get(heading) == "label list":
                column = column.convert_dtypes()  # gaps made floats of labels that are whole numbers
            values = column.to_numpy(dtype=object, copy=True)
            for row, value in changes.items():
                values[row] = value
            table[heading] = pd.Series(values, index=table.index).infer_objects()
        headings = {str(name): name for name in self.data.table} | self.renamed
        return table.drop(columns=self.removed).rename(columns=headings)

    def headings(self, role: str, name: str, cells: Any = "") -> list[str]:
        """The columns with a role. If the table has none, one is added at its end, with the given cells."""
        if found := self.schema.columns(role):
            return found
        self._add(free_name(name, self.table), self.table.shape[1], cells)
        return self.added[-1:]

    def listed(self, heading: str) -> list[list[str]]:
        """The names that each of the rows has in a column of lists, in their order there."""
        cells = self.table[heading].iloc[self.rows]
        style = self.schema.list_style
        if style.style == "native" or self.schema.rows.is_long:
            lists = (plain_cell(cell, "labels") or [] for cell in cells.tolist())
        else:
            texts = pc.utf8_trim_whitespace(column_text(cells)).dictionary_encode()
            known = {*self.texts, *self.former_labels}
            lists = lists_of_rows(texts.indices.to_numpy(), texts.dictionary.to_pylist(), style, known).to_pylist()
        return [[names] if isinstance(names, str) else list(filter(None, names)) for names in lists]

    def labelsets(self) -> list[list[str]]:
        """The labels that each of the rows should list."""
        return _labelsets(self.data.given[self.rows], self.texts)

    def set_lists(self, successor: Mapping[str, Any], flagged: set[str]) -> None:
        """Write the columns of lists. A label keeps its column and place, and a new one takes that of one that left.

        ``successor`` has the text, or None, that replaces an old one. The ``flagged`` labels have 0/1 columns instead.
        """
        headings = self.headings("label list", "labels")
        style = ListStyle("native") if self.schema.rows.is_long else self.schema.list_style
        for row, labels, *old in zip(self.rows.tolist(), self.labelsets(), *map(self.listed, headings), strict=True):
            wanted = [label for label in labels if label not in flagged]
            renamed = (dict.fromkeys(map(successor.get, names)) for names in old)
            new: list[Any] = [[name for name in names if name in wanted] for names in renamed]
            for label in wanted:
                if not any(label in names for names in new):
                    # The column that lost most labels, or else an empty one, or else the last.
                    roomiest = max(reversed(range(len(old))), key=lambda k: (len(old[k]) - len(new[k]), not new[k]))
                    new[roomiest].append(label)
            for heading, before, after in zip(headings, old, new, strict=True):
                if after != before:
                    self.cells[heading][row] = style.cell(after, len(self.former_labels))
            if not labels and not flagged:
                cell = style.cell([], len(self.former_labels))
                self.cells[headings[0]][row] = NO_LABEL if cell == "" or self.schema.rows.is_long else cell

    def set_levels(self) -> bool:
        """Write the columns of levels, and tell whether each row is one path that fits in them.

        Otherwise a row with several paths gets a list in each column, and a deeper path gets a further column.
        """
        headings = self.schema.levels
        labelsets = _most_specific(self.data, self.data.given[self.rows], self.texts)
        steps = {label: label.split(self.schema.path_separator) for label in set().union(*labelsets)}
        for depth in range(len(headings), max(map(len, steps.values()), default=0)):
            place = self.table.columns.get_loc(headings[-1]) + 1
            headings.append(re.sub(r"\d*$", str(depth + 1), headings[0], count=1))
            self._add(headings[-1], place, "")
        for depth, heading in enumerate(headings):
            step = {label: "".join(path[depth : depth + 1]) for label, path in steps.items()}
            for row, labels in zip(self.rows.tolist(), labelsets, strict=True):
                cell = [step[label] for label in labels]
                self.cells[heading][row] = cell if len(cell) > 1 else "".join(cell)
                if not (labels or depth) and self.data.labelled_by[row]:
                    self.cells[heading][row] = NO_LABEL
        return not self.added and all(len(labels) <= 1 for labels in labelsets)

    def set_flags(self, columns: Mapping[str, int]) -> None:
        """Write 0/1 columns, given the label's column in the data set for each heading. A new heading is added."""
        wanted = self.data.given[self.rows].tocsc()
        for heading, column in columns.items():
            if heading not in self.table:
                self._add(heading, self.table.shape[1], self._mark([], False))
            codes, marks = pd.factorize(self.table[heading].iloc[self.rows], use_na_sentinel=False)
            before = np.fromiter(map(_says_yes, marks), bool)[codes]
            after = wanted[:, column].toarray().ravel()
            for is_yes, flipped in ((True, after & ~before), (False, before & ~after)):
                if flipped.any():
                    self.cells[heading] |= dict.fromkeys(self.rows[flipped].tolist(), self._mark([heading], is_yes))

    def _mark(self, preferred: list[str], is_yes: bool) -> Any:
        """How a preferred 0/1 column, or else another one, says yes or no."""
        headings = preferred + self.schema.columns("label")
        marks = (mark for heading in headings for mark in self.table[heading].drop_duplicates())
        return next((mark for mark in marks if _says_yes(mark) == is_yes), int(is_yes))

    def _add(self, heading: str, place: int, blank: Any) -> None:
        self.table.insert(place, heading, blank)
        self.added.append(heading)


def list_cells(data: Dataset, Y: Any) -> list[str]:
    """For each row of Y, the text that lists its most specific labels as the data set's own table would."""
    style = data.schema.list_style
    if not style.separator:
        style = ListStyle(separator="; ")
    texts = [data.schema.spelling.get(label, label) for label in data.labels]
    return list(map(style.cell, _most_specific(data, sparse.csr_matrix(Y, dtype=bool), texts)))


def column_text(values: pd.Series) -> pa.Array:
    """A column as text: lists with semicolons, records as JSON, and nothing where a value is missing."""
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    try:
        array = pa.array(values, from_pandas=True)
        if not pa.types.is_binary(array.type):
            return pc.replace_substring(as_text(array), "\0", "")
    except (pa.ArrowException, OverflowError, TypeError):
        pass  # mixed or nested values
    return pa.array(map(_cell_text, values.tolist()), pa.string())


def _cell_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if pd.isna(value) is True else str(value)


def _most_specific(data: Dataset, Y: sparse.csr_matrix, texts: list[str]) -> list[list[str]]:
    return _labelsets(data.hierarchy.most_specific(data.hierarchy.close(Y, data.rule)) if data.hierarchy else Y, texts)


def _labelsets(Y: sparse.csr_matrix, texts: list[str]) -> list[list[str]]:
    names = np.array(texts, dtype=object)[Y.indices].tolist()
    return [names[start:end] for start, end in pairwise(Y.indptr.tolist())]


def _says_yes(mark: Any) -> bool:
    text = str(mark).strip().lower()
    return bool(MARKS.get(text) or re.fullmatch(r"\+?0*1[.,]?0*", text))

"""The user's own table as CSV, with the labels that the data set has now, and the options that read it back.

This export must open as the same data set whatever the source was, so it may add or merge columns.
``edits.corrected_table`` instead changes only the edited cells, in the file's own style.
"""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.dataset import Dataset
from hmlc_core.formats.cells import MARKS, as_text, is_list
from hmlc_core.formats.options import Options
from hmlc_core.formats.table_layout import LABEL_ROLES, level_number
from hmlc_core.formats.tables.label_lists import split_cells
from hmlc_core.formats.writers.safe_csv import BOM, cells
from hmlc_core.formats.writers.text_blocks import beside, to_bytes

__all__ = ["UserTable"]

CHUNK_CELLS = 20_000_000


class Column(NamedTuple):
    role: str
    values: pd.Series


class UserTable:
    """Nothing is worked out until a file is asked for."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.layout = data.layout
        self.delimiter = self.layout.delimiter if self.layout.delimiter in (";", "\t") else ","
        self.list_separator = data.options.get("list_separator")
        self.path_separator = self.layout.path_separator if self.layout.columns("level") else ""

    @property
    def stands_alone(self) -> bool:
        """Whether it is the one file that the data set came from, which was read with no option."""
        data = self.data
        layout = self.layout
        if layout.format != "delimited" or layout.delimiter != self.delimiter or layout.is_long or layout.spelling:
            return False
        if len(data.source) != 1 or data.original is not None or data.options or data.rule != "and":
            return False
        roles = [layout.roles[name] for name in layout.columns(*LABEL_ROLES)]
        keeps_columns = layout.header == list(data.table.columns) and (
            roles == ["label list"] or set(roles) == {"label"}
        )
        return keeps_columns and data.hierarchy is None and data.names == data.labels

    def csv(self) -> Iterator[bytes]:
        """The table, a few rows at a time."""
        yield BOM + self.delimiter.join(cells(pa.array(list(self.columns))).to_pylist()).encode() + b"\n"
        step = min(1 + CHUNK_CELLS // len(self.columns), 50_000)
        for start in range(0, len(self.data), step):
            texts = (cells(_text(column.values.iloc[start : start + step])) for column in self.columns.values())
            yield to_bytes(beside(texts, self.delimiter))

    def options(self) -> Options:
        """What ``load`` needs to give each column its role again."""
        roles = {name: column.role for name, column in self.columns.items()}
        return Options(
            rule=self.data.rule,
            columns=roles,
            list_separator=self.list_separator if "label list" in roles.values() else None,
            path_separator=self.path_separator if "level" in roles.values() else "",
            delimiter=self.delimiter,
            decimal=self.data.options.get("decimal"),
        )

    @cached_property
    def columns(self) -> dict[str, Column]:
        """The user's columns in their order, and any for identifiers, parts and labels that the table lacked."""
        data = self.data
        columns = self._given_columns()
        given = {name: column for name, column in columns.items() if column.role in LABEL_ROLES}
        labels = self._flags(given) or self._levels(given) or self._lists(given, columns)
        columns = {name: column for name, column in columns.items() if name in labels or name not in given} | labels
        key = next((name for name, column in columns.items() if column.role == "id"), None)
        if key is not None or any(name != f"row {row + 1}" for row, name in enumerate(data.row_names)):
            identifiers = {key or _free_name("id", columns): Column("id", pd.Series(data.row_names))}
            columns = (identifiers | columns) if key is None else (columns | identifiers)
        if data.split is not None and not self.layout.columns("split"):
            columns[_free_name("split", columns)] = Column("split", pd.Series(data.split))
        return columns

    def _given_columns(self) -> dict[str, Column]:
        table = self.data.table
        encoder = self.data.encoder
        features, vectors = (encoder.roles, encoder.vector_lengths) if encoder else ({}, {})
        indexes = [(name, table.index.get_level_values(name)) for name in table.index.names if name]
        columns: dict[str, Column] = {}
        for heading, values in [*((name, values) for name, values in indexes if name not in table), *table.items()]:
            name = unicodedata.normalize("NFC", str(heading)).strip()
            role = self.layout.roles.get(str(heading), "id" if encoder and name == encoder.id_column else "ignore")
            if name in features or role in ("number", "category", "text"):
                role = features.get(name, "ignore")  # an edit may have left the column out
            if role == "number" and name in vectors:
                places = [place for place, origin in enumerate(encoder.origins) if origin == name]
                numbers = self.data.X[:, places]
                for place, entry in zip(places, (numbers.toarray() if encoder.is_sparse else numbers).T, strict=True):
                    columns[self.data.feature_names[place]] = Column(role, pd.Series(entry))
            else:
                columns[_free_name(name or "column", columns)] = Column(role, pd.Series(values))
        return columns

    @cached_property
    def _labelsets(self) -> list[list[str]]:
        given = self.data.given
        names = np.array(self.data.labels, dtype=object)[given.indices].tolist()
        return [names[start:end] for start, end in pairwise(given.indptr.tolist())]

    def _flags(self, given: dict[str, Column]) -> dict[str, Column]:
        """A 0/1 column for each label, if the table had nothing else."""
        if {column.role for column in given.values()} != {"label"}:
            return {}
        heading = {label: name for name, label in self.layout.flag_labels.items() if name in given}
        held = self.data.given.tocsc()
        columns = {}
        for place, label in enumerate(self.data.labels):
            flags = held[:, place].toarray().ravel()
            if label in heading:
                columns[heading[label]] = Column("label", _marks(given[heading[label]].values, flags))
            elif flags.any() or self.data.hierarchy is None:
                columns[f"label:{label}"] = Column("label", pd.Series(flags.astype(np.int8)))
        return columns

    def _levels(self, given: dict[str, Column]) -> dict[str, Column]:
        """A column for each level, if the table had those and each row is still one path that fits in them."""
        hierarchy = self.data.hierarchy
        if {column.role for column in given.values()} != {"level"} or hierarchy is None:
            return {}
        ends = hierarchy.most_specific(self.data.Y)
        paths = pd.Series("", index=range(len(self.data)))
        paths.iloc[ends.nonzero()[0]] = [self.data.labels[column] for column in ends.indices]
        steps = paths.str.split(self.path_separator, expand=True, regex=False)
        if ends.getnnz(axis=1).max() > 1 or steps.shape[1] > len(given):
            return {}
        steps = steps.reindex(columns=range(len(given)))
        return {name: Column("level", steps[depth]) for depth, name in enumerate(sorted(given, key=level_number))}

    def _lists(self, given: dict[str, Column], columns: dict[str, Column]) -> dict[str, Column]:
        """One column of lists. If it is still right, it stays as typed; otherwise labels keep their order in a cell."""
        names = [name for name, column in given.items() if column.role == "label list"]
        typed: list[Any] = [[]] * len(self.data)
        if len(names) == len(given) == 1:
            values = given[names[0]].values
            if self.layout.list_style == "native" or self.layout.is_long:
                typed = [list(cell) if isinstance(cell, list | tuple | np.ndarray) else [] for cell in values]
            else:
                texts = _text(values).dictionary_encode()
                split = split_cells(texts.dictionary.to_pylist(), set(self.data.labels), self.list_separator)
                typed = [list(filter(None, cell)) for cell in split.of_rows(texts.indices.to_numpy()).to_pylist()]
                if all(set(old) == set(new) for old, new in zip(typed, self._labelsets, strict=True)):
                    return given
        all_names = "".join(self.data.labels)
        signs = [self.layout.list_separator, "; ", "|", "¦", "\1"]
        separator = self.list_separator = next(sign for sign in signs if sign.strip() not in all_names)
        lines = [
            separator.join(dict.fromkeys([*(label for label in old if label in new), *new]))
            for old, new in zip(typed, self._labelsets, strict=True)
        ]
        name = names[0] if len(names) == 1 else _free_name("labels", columns.keys() - given.keys())
        return {name: Column("label list", pd.Series(lines))}


def _marks(typed: pd.Series, flags: np.ndarray) -> pd.Series:
    """The flags in the words that the column had for yes and no."""
    words = {MARKS.get(word.strip().lower(), 0): word for word in _text(typed).unique().to_pylist()}
    return pd.Series(np.where(flags, words.get(1, "1"), words.get(0, "0")))


def _free_name(name: str, taken: Any) -> str:
    return name if name not in taken else next(f"{name} {n}" for n in count(2) if f"{name} {n}" not in taken)


def _text(values: pd.Series) -> pa.Array:
    """A column as text: lists with semicolons, records as JSON, and nothing where a value is missing."""
    if isinstance(values.dtype, pd.SparseDtype):
        values = values.sparse.to_dense()
    try:
        array = pa.array(values, from_pandas=True)
        if is_list(array.type):
            array = pc.binary_join(array.cast(pa.list_(pa.string())), "; ")
        if not pa.types.is_binary(array.type):
            return pc.replace_substring(as_text(array), "\0", "")
    except (pa.ArrowException, OverflowError, TypeError):
        pass  # mixed or nested values
    return pa.array(map(_cell_text, values.tolist()), pa.string())


def _cell_text(value: Any) -> str:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return "" if pd.isna(value) is True else str(value)

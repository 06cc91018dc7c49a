"""One multi-label data set in memory."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.digests import digest_column, digest_stand_in, digest_values
from hmlc_core.display import summary_html
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, label_matrix
from hmlc_core.propagation import fill_ancestors
from hmlc_core.stratify import copy_groups, group_numbers, stratified_folds, stratified_split
from hmlc_core.wording import counted

__all__ = ["Dataset"]


@dataclass(eq=False, repr=False, kw_only=True)
class Dataset:
    """Features, labels and what is known about them. Treat it as immutable.

    Attributes
    ----------
    Y : boolean CSR of shape (n_rows, n_labels), closed under ancestors on construction
    labels : identifiers in column order
    names : what to show for each label; the identifiers by default
    namespaces : each label's namespace, if an OBO file gave them
    X : float array or CSR of shape (n_rows, n_features), NaN for missing; None without features. A DataFrame or
        another sparse format is converted
    hierarchy : None if the labels are flat
    split : "train", "valid" or "test" for each row; None if the data came without parts
    row_names : what to call each row; "row 1", "row 2", … by default
    row_symbols : a better-known name for some row names, such as a gene's symbol
    given : Y as it came, before closing
    rule : the rule under which Y is closed
    scores : the scores of the user's own model, dense or CSR and shaped like Y; None without them
    scores_file : the name of the file that the scores came from, if they did
    has_truth : False when only scores came, so that an empty Y means "unknown"
    notes : a sentence for each thing that loading dropped or repaired, with its count
    source : the arguments of ``load`` that open it again: a sample or catalog name, or file names
    options : the keyword arguments of that call
    encoder : turns new rows of the same kind of file into the columns of X; None if X came ready-made
    table : the rows as the user gave them, as a DataFrame; None if they did not come as a table
    groups : a value for each row, kept as a number; rows with the same one stay in one part and one fold
    layout : how the table was written in its file, as a ``TableLayout``; None without a table
    aliases : old identifiers and the labels that they stand for; empty for an obsolete term without a successor
    made_split : the parts that were made while loading, so that words could be weighted without the test rows
    original : on an edited copy, the untouched data set
    original_rows : on an edited copy, each row's position in ``original``
    edits : on an edited copy, the edits in order

    Examples
    --------
    >>> data = Dataset(Y=[[1, 0], [1, 1], [0, 1]], labels=["cat", "pet"], X=np.eye(3))
    >>> data.counts.tolist(), len(data.test_rows)
    ([2, 2], 1)
    """

    Y: Any
    labels: list[str]
    names: list[str] = field(default_factory=list)
    namespaces: list[str] = field(default_factory=list)
    X: Any = None
    feature_names: list[str] = field(default_factory=list)
    hierarchy: Hierarchy | None = None
    split: NDArray[np.str_] | None = None
    row_names: list[str] = field(default_factory=list)
    row_symbols: dict[str, str] = field(default_factory=dict)
    given: Any = None
    rule: str = "and"
    scores: Any = None
    scores_file: str = ""
    has_truth: bool = True
    name: str = "data"
    credit: str = ""
    notes: list[str] = field(default_factory=list)
    source: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)
    encoder: Any = None
    table: Any = None
    groups: NDArray[np.intp] | None = None
    layout: Any = None
    aliases: dict[str, str] = field(default_factory=dict)
    made_split: NDArray[np.str_] | None = None
    original: Dataset | None = None
    original_rows: Any = None
    edits: tuple[Any, ...] = ()

    def __post_init__(self) -> None:
        self.Y = label_matrix(self.Y)
        self.labels = list(self.labels)
        self.names = list(self.names) or self.labels
        self.row_names = list(self.row_names) or [f"row {row + 1}" for row in range(len(self))]
        if hasattr(self.X, "columns") and not self.feature_names:
            self.feature_names = list(map(str, self.X.columns))
        if hasattr(self.scores, "columns") and set(self.scores.columns) == set(self.labels):
            self.scores = self.scores[self.labels]
        self.X = _number_matrix(self.X, "X")
        self.scores = _number_matrix(self.scores, "scores")
        if self.X is not None and not self.feature_names:
            self.feature_names = [f"feature {column + 1}" for column in range(self.X.shape[1])]
        self._check_sizes()
        if self.split is not None:
            self.split = np.asarray(self.split, dtype=str)
        if self.groups is not None:
            self.groups = group_numbers(self.groups, len(self))
        self.given = self.Y if self.given is None else label_matrix(self.given)
        if self.hierarchy is not None:
            self.Y = self.hierarchy.close(self.Y, self.rule)
        if self.hierarchy is not None and sparse.issparse(self.scores):
            listed = self.scores.nnz
            self.scores = fill_ancestors(self.scores, self.hierarchy)
            if filled := self.scores.nnz - listed:
                self.notes = [
                    *self.notes,
                    f"Ancestors without a score, which took their children's highest: {filled:,}.",
                ]

    def __len__(self) -> int:
        return int(self.Y.shape[0])

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self)} rows, {len(self.feature_names)} features, {len(self.labels)} labels>"

    def _repr_html_(self) -> str:
        import pandas as pd

        sizes = [
            counted(len(self), "row"),
            counted(len(self.feature_names), "feature"),
            counted(len(self.labels), "label"),
        ]
        shape = "" if self.hierarchy is None else " in a tree" if self.hierarchy.is_tree else " in a DAG"
        top = pd.DataFrame(index=self.row_titles[:5]) if self.table is None else self.table.head(5).copy()
        if self.has_truth:
            held = ["; ".join(self.names[column] for column in row.indices) for row in self.Y[:5]]
            top.insert(top.shape[1], "labels, as read", held, allow_duplicates=True)
        return summary_html(f"{self.name}: {', '.join(sizes)}{shape}", top, self.notes)

    @cached_property
    def split_groups(self) -> NDArray[np.intp]:
        """A number for each row, shared by the rows that no split may part: copies, and the rows of one group."""
        if self.original is not None:
            return self.original.split_groups[self.original_rows]
        if self.X is None:
            return np.arange(len(self)) if self.groups is None else self.groups
        return copy_groups(self.X, self.groups)

    @cached_property
    def parts(self) -> NDArray[np.str_]:
        """``split``, or a seeded stratified one for data that came without both training and test rows.

        A split that is made here keeps ``split_groups`` whole, and no edit moves a row to another part.
        """
        if self.original is not None:
            return self.original.parts[self.original_rows]
        for split in (self.split, self.made_split):
            if split is not None and 0 < np.count_nonzero(split == "test") < len(self):
                return split
        return stratified_split(self.Y, groups=self.split_groups)

    def folds(
        self, shares: int | Sequence[float] = 5, rows: ArrayLike | None = None, *, seed: int = 0
    ) -> NDArray[np.int64]:
        """The stratified fold of each of ``rows`` (all by default), counting from 0, with ``split_groups`` kept whole.

        ``shares`` is how many equal folds, or each fold's share of the rows. With few groups, a fold can stay empty.
        """
        chosen = slice(None) if rows is None else np.asarray(rows)
        return stratified_folds(self.Y[chosen], shares, groups=self.split_groups[chosen], seed=seed)

    def subset(self, rows: ArrayLike) -> Dataset:
        """The data set of some rows, given by position. It has no edits of its own."""
        chosen = np.asarray(rows, dtype=np.intp)
        per_row = {name: getattr(self, name) for name in ("Y", "given", "X", "scores", "split", "groups", "made_split")}
        return replace(
            self,
            **{name: values[chosen] for name, values in per_row.items() if values is not None},
            row_names=[self.row_names[row] for row in chosen.tolist()],
            table=None if self.table is None else self.table.iloc[chosen],
            original=None,
            original_rows=None,
            edits=(),
        )

    def save(self, target: str | os.PathLike[str] | IO[bytes]) -> None:
        """Write everything, edits included, to one .hmlc file that ``load`` opens. ``target`` may be an open file."""
        from hmlc_core.datasets.saved import save_dataset

        save_dataset(self, target)

    @cached_property
    def train_rows(self) -> NDArray[np.intp]:
        """The rows that a model learns from: the train and valid parts."""
        return np.flatnonzero(self.parts != "test")

    @cached_property
    def test_rows(self) -> NDArray[np.intp]:
        """The rows that a model is scored on."""
        return np.flatnonzero(self.parts == "test")

    @cached_property
    def row_titles(self) -> list[str]:
        """What to show for each row: its name, after its symbol if it has one."""
        return [f"{self.row_symbols[name]} ({name})" if name in self.row_symbols else name for name in self.row_names]

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How many of all rows hold each label."""
        return np.bincount(self.Y.indices, minlength=len(self.labels))

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the whole content, to key caches on. An edit counts by what it changes."""
        origin = [self.name, self.source, self.scores_file]
        texts = [*origin, self.labels, self.names, self.row_names, self.feature_names, self.notes]
        settings = [self.namespaces, self.row_symbols, self.aliases, self.options, self.rule, self.has_truth]
        digest = hashlib.sha256(json.dumps([texts, settings], default=digest_stand_in).encode())
        matrices = [self.Y, self.given, self.X, self.scores, self.split, self.groups, self.made_split]
        for values in (*matrices, self.original_rows):
            digest_values(digest, values)
        if self.hierarchy is not None:
            digest.update(self.hierarchy.fingerprint.encode())
        if self.original is not None:
            digest.update(self.original.fingerprint.encode())  # the parts come from there, and so does the table
        elif self.table is not None:
            for name, column in self.table.items():
                digest_column(digest, column)
                digest.update(str(name).encode())
        return digest.hexdigest()

    def _check_sizes(self) -> None:
        n_rows, n_labels = self.Y.shape
        sizes = {
            "labels": (len(self.labels), n_labels),
            "names": (len(self.names), n_labels),
            "row names": (len(self.row_names), n_rows),
            "rows of features": (n_rows if self.X is None else self.X.shape[0], n_rows),
            "entries in the split": (n_rows if self.split is None else len(self.split), n_rows),
            "rows in the table": (n_rows if self.table is None else len(self.table), n_rows),
        }
        for what, (found, expected) in sizes.items():
            if found != expected:
                raise InputError(f"There are {found} {what}, but Y has {n_rows} rows and {n_labels} columns.")
        if self.X is not None and len(self.feature_names) != self.X.shape[1]:
            raise InputError(f"There are {len(self.feature_names)} feature names, but X has {self.X.shape[1]} columns.")
        if self.scores is not None and self.scores.shape != self.Y.shape:
            raise InputError(f"The scores have shape {self.scores.shape}, but Y has shape {self.Y.shape}.")
        if self.hierarchy is not None and self.hierarchy.labels != self.labels:
            raise InputError("The hierarchy must list the data set's labels, in the same order.")


def _number_matrix(values: Any, name: str) -> Any:
    """An array or a CSR matrix, copied only if it is neither; None if it has no columns."""
    if values is None:
        return None
    if sparse.issparse(values):
        matrix = values if isinstance(values, sparse.csr_matrix) else sparse.csr_matrix(values)
    else:
        try:
            matrix = np.asarray(values)
            if matrix.dtype.kind not in "biuf":
                matrix = values.to_numpy(float, na_value=np.nan) if hasattr(values, "columns") else matrix.astype(float)
        except (TypeError, ValueError) as error:
            raise InputError(f"{name} must hold only numbers. hc.load reads a table with text in it.") from error
    if matrix.ndim != 2:
        raise InputError(f"{name} must have rows and columns, but has shape {matrix.shape}.")
    blocks = [matrix.data] if sparse.issparse(matrix) else (matrix[rows] for rows in row_chunks(*matrix.shape))
    if any(np.isinf(block).any() for block in blocks):
        raise InputError(f"{name} holds an infinite value.")
    return matrix if matrix.shape[1] else None

"""Put the files of one data set together."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.cells import examples, quoted
from hmlc_core.formats.files import BLOCK, Source
from hmlc_core.formats.hierarchies.ontology import Ontology
from hmlc_core.formats.joining.assembly import LabelFiles, assemble
from hmlc_core.formats.joining.rows import Rows, UnequalRowsError
from hmlc_core.formats.labels import LabelValues
from hmlc_core.formats.options import Options, UnclearInputError
from hmlc_core.formats.parsed_rows import COLUMN_ROLES, Hints, NamedColumns
from hmlc_core.formats.readers.annotations import read_annotations
from hmlc_core.formats.readers.arff import read_arff
from hmlc_core.formats.readers.libsvm import read_libsvm
from hmlc_core.formats.readers.mulan import read_mulan
from hmlc_core.formats.readers.nested import read_nested
from hmlc_core.formats.readers.obo import read_obo
from hmlc_core.formats.readers.scores import read_scores
from hmlc_core.formats.readers.taxonomy import read_hierarchy, read_label_list, read_outline, read_scheme
from hmlc_core.formats.recognition.file_roles import (
    CHILD_FIRST,
    FILE_ROLES,
    GO_KINDS,
    ROW_ROLES,
    assign_roles,
    mentioned_labels,
    refine_roles,
)
from hmlc_core.formats.recognition.inputs import Input, open_inputs, source_name
from hmlc_core.formats.recognition.kinds import Kind
from hmlc_core.formats.tables.table_rows import read_tables
from hmlc_core.progress import Progress, silent

__all__ = ["Reading", "parse_rows"]


@dataclass
class Reading:
    """Reads the files of one data set. What it understood stays here if it fails, so that a page can offer corrections.

    Attributes
    ----------
    inputs : the files, each with its kind and role
    seen : each column's role, and a few of its values
    evidence_seen : how many annotations have each evidence code
    """

    options: Options = field(default_factory=Options)
    inputs: list[Input] = field(default_factory=list)
    seen: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    evidence_seen: Counter[str] = field(default_factory=Counter)

    def read(self, sources: Sequence[Source], base: Dataset | None = None, progress: Progress = silent) -> Dataset:
        """Make a data set of the files, or add their hierarchy, names or scores to ``base``."""
        progress(0, "Opening the files")
        self._open(sources)
        try:
            data = self._read(base, progress)
        except InputError as error:
            archives = {item.file.archive for item in self.inputs if item.name in str(error)} - {""}
            if not archives:
                raise
            if isinstance(error, UnclearInputError):
                raise UnclearInputError(f"In {min(archives)}: {error.cause}", error.option, error.advice) from error
            raise InputError(f"In {min(archives)}: {error}") from error
        data.source = [*(base.source if base else []), *map(source_name, sources)]
        data.options = self._stated(base)
        data.name, data.credit = (base.name, base.credit) if base else (self._name(), "")
        if sum(len(item.file.content) for item in self.inputs) > 4 * BLOCK:
            pa.default_memory_pool().release_unused()  # Arrow would otherwise keep the memory that reading needed
        return data

    def _open(self, sources: Sequence[Source]) -> None:
        inputs = open_inputs(sources, self.options)
        self.inputs = [item for item in inputs if not item.holds_options]
        for item in inputs:
            if item.holds_options:
                self.options = self.options.over(item.name, item.content)
        for item in self.inputs:
            item.options = self.options
        if not self.inputs:
            raise InputError("Name a sample, a catalog entry or some files.")
        names = [item.name for item in self.inputs]
        roles = {name if name in names else PurePath(name).name: role for name, role in self.options.roles.items()}
        self.options.roles = roles
        if absent := roles.keys() - names:
            raise InputError(f"roles names {quoted(min(absent))}, but the files are {', '.join(names)}.")
        for stated, possible in ((roles, FILE_ROLES), (self.options.columns, COLUMN_ROLES)):
            for name, role in stated.items():
                if role not in tuple(possible):
                    raise InputError(f"The role of {quoted(name)} is one of {', '.join(possible)}; not {role!r}.")

    def _read(self, base: Dataset | None, progress: Progress) -> Dataset:
        options = self.options
        assign_roles(self.inputs, options.roles, base.labels if base else None)
        progress(0.3, "Reading the hierarchy")
        files = self._read_label_files(base)
        hints = Hints(options.columns, options.labels, seen=self.seen, is_list=files.ontology is None)
        hints.list_separator = options.list_separator
        hints.decimal = options.decimal
        if files.ontology:
            hints.known = set(files.ontology.known)
        elif listing := files.listed or base:
            hints.known = set(listing.labels)
        if files.listed and options.labels is None and any(item.kind is Kind.MULAN for item in self._having("labels")):
            hints.labels = files.listed.labels
        refine_roles(self.inputs, hints.known)
        progress(0.4, "Reading the rows")
        rows = self._read_rows(hints, base)
        if absent := options.columns.keys() - self.seen.keys():
            raise InputError(f"No file has a column named {quoted(min(absent))}.")
        if rows.truth is not None and any(item.kind is Kind.OBO for item in self._having("hierarchy")):
            rows.truth.may_have_unknown = True
        progress(0.7, "Making the labels and features")
        if ignored := [item.name for item in self._having("ignore")]:
            files.notes.insert(0, f"Files left out: {examples(ignored)}.")
        files.notes += [note for item in self.inputs if item.role != "ignore" for note in item.notes]
        return assemble(rows, files, options.rule or (base.rule if base else "and"), options.path_separator)

    def _having(self, *roles: str) -> list[Input]:
        """The files with one of the roles: train before valid before test, and otherwise by name."""
        order = {part: place for place, part in enumerate(ROW_ROLES)}
        found = [item for item in self.inputs if item.role in roles]
        return sorted(found, key=lambda item: (order.get(item.role, order.get(item.part or "", 0)), item.name))

    def _single(self, *roles: str) -> Input | None:
        found = self._having(*roles)
        if len(found) > 1:
            cause = f"{found[0].name} and {found[1].name} both have the role {roles[0]!r}."
            if roles[0] == "scores":
                cause += " A data set holds one predictor's scores; give the others to Compare or to hc.evaluate."
            raise UnclearInputError(cause, "roles", "Give one another role.")
        return found[0] if found else None

    def _read_label_files(self, base: Dataset | None) -> LabelFiles:
        files = LabelFiles()
        if base is not None:
            files.names = {label: name for label, name in zip(base.labels, base.names, strict=True) if name != label}
        if item := self._single("hierarchy", CHILD_FIRST):
            files.ontology = self._read_hierarchy(item, base)
            files.names = {label: name for label, name in files.names.items() if label not in files.ontology.names}
        for item in self._having("labels"):
            if item.kind is Kind.FUNCAT:
                files.names |= read_scheme(item.file)
            elif item.kind is Kind.MULAN:
                files.listed = read_mulan(item.file)
                files.ontology = files.ontology or (Ontology(files.listed) if len(files.listed.edges) else None)
            else:
                found = read_label_list(item.table)
                files.listed = files.listed or found.hierarchy
                files.names = files.names | found.names
        files.notes = [
            n for item in self._having("hierarchy", CHILD_FIRST, "labels") if item.is_table for n in item.table.notes
        ]
        return files

    def _read_hierarchy(self, item: Input, base: Dataset | None) -> Ontology:
        if item.is_table:
            used = set(base.labels) if base else mentioned_labels(self._having(*ROW_ROLES))
            return read_hierarchy(item.table, used, child_first=item.role == CHILD_FIRST if item.is_stated else None)
        if item.kind is Kind.OBO:
            return read_obo(item.file)
        if item.kind is Kind.OUTLINE:
            return read_outline(item.file)
        return Ontology(read_mulan(item.file)) if item.kind is Kind.MULAN else read_nested(item.name, item.content)

    def _read_rows(self, hints: Hints, base: Dataset | None) -> Rows:
        lone = [item for item in self._having(*ROW_ROLES, "annotations") if item.kind is Kind.DELIMITED]
        lone = [item for item in lone if len(item.table.header) == 1]
        # pandas and R write an empty value as "", to tell it from an empty line.
        quoting = [item.name for item in lone if re.search(rb'(?m)^""$', item.file.utf8)]
        try:
            return self._join_rows(replace(hints, keep_blank_lines=quoting), base)
        except UnequalRowsError:  # the empty lines of a lone column are rows, if they make up the other file's length
            return self._join_rows(replace(hints, keep_blank_lines=[item.name for item in lone]), base)

    def _join_rows(self, hints: Hints, base: Dataset | None) -> Rows:
        parts = self._having(*ROW_ROLES)
        annotating = self._having("annotations")
        scoring = self._single("scores")
        if base is not None and (extra := parts + annotating):
            cause = f"{base.name} can take a hierarchy, names or scores, but {extra[0].name} seems to hold rows."
            raise UnclearInputError(cause, "roles", "If it does not, state its role.")
        annotations, symbols = self._read_annotations(annotating, hints) if annotating else (None, {})
        scores = read_scores(scoring.table, hints) if scoring else None
        elsewhere = annotations or scores
        if base is not None:
            rows = Rows.of_dataset(base)
        elif parts:
            own = replace(hints, labels=None, known=(), labels_elsewhere=True) if annotations else hints
            own = replace(own, items={*elsewhere.items, *symbols.values()} if elsewhere else ())
            rows = Rows.of_columns(parse_rows(parts, own), [item.role for item in parts])
        elif elsewhere:
            rows = Rows.of_items(elsewhere)
        else:
            names = ", ".join(item.name for item in self.inputs)
            raise InputError(f"{names}: there are labels here, but no rows. Add data, annotations or scores.")
        if annotations:
            if rows.truth is not None:
                cause = f"Both {rows.file} and {annotating[0].name} give labels."
                raise UnclearInputError(cause, "roles", "Give one another role.")
            rows.annotate(annotations, symbols)
        elif rows.truth is not None and rows.columns is not None and rows.columns.layout is not None:
            rows.truth.may_have_unknown = rows.columns.layout.is_long
        if scores:
            rows.score(scores)
        if rows.truth is None and rows.scores is None:
            mulan = " Mulan's XML file would." if parts[0].kind is Kind.ARFF else ""
            raise UnclearInputError(
                f"{rows.file} does not say which columns are the labels.{mulan}",
                "columns",
                "Name them with labels=[…], or labels=-n for the last n, or set the columns' roles.",
            )
        return rows

    def _read_annotations(self, inputs: list[Input], hints: Hints) -> tuple[LabelValues, dict[str, str]]:
        parts = [item.part or "train" for item in inputs]
        if len(set(parts)) == 1 or all(item.is_stated for item in inputs):
            parts = ["data"] * len(inputs)
        if all(item.kind in GO_KINDS for item in inputs):
            values, symbols = read_annotations(
                [item.file for item in inputs], parts, self.options.evidence, self.evidence_seen
            )
            return replace(values, may_have_unknown=True), symbols
        columns = parse_rows(inputs, replace(hints, labels_only=True))
        rows = Rows.of_columns(columns, parts)
        if rows.truth is None:
            cause = f"{rows.file} is taken for annotations, but no column of it holds labels."
            raise UnclearInputError(cause, "columns", "Set its role, or its columns' roles.")
        if unused := [columns.names[column] for column in columns.having("number", "category", "text")]:
            rows.notes.append(f"Columns of {rows.file} not used: {examples(unused)}.")
        return replace(rows.truth, items=rows.items, notes=rows.notes, split=rows.split, may_have_unknown=True), {}

    def _stated(self, base: Dataset | None) -> dict[str, Any]:
        """The options for ``Dataset.options``: those of the base, and these."""
        earlier = dict(base.options) if base else {}
        stated = self.options.stated()
        stated.pop("rule", None)
        if "roles" in stated:
            stated["roles"] = {**earlier.get("roles", {}), **stated["roles"]}
        return earlier | stated

    def _name(self) -> str:
        """The main file's name, without its extensions and its word for the part."""
        annotations = self._having("annotations")
        go_files = [item for item in annotations if item.kind in GO_KINDS]
        main = (go_files or self._having(*ROW_ROLES) or annotations or self._having("scores"))[0]
        stem = re.sub(r"(\.[A-Za-z]\w{0,6})?(\.gz|\.bz2|\.xz)?$", "", PurePath(main.name).name, count=1)
        return (
            "data"
            if main.kind is Kind.FRAME
            else re.sub(r"(?i)(^|[ ._-])(train(ing|valid)?|test)$", "", stem) or "data"
        )


def parse_rows(parts: list[Input], hints: Hints) -> NamedColumns:
    """Read the parts of one data set, which are all tables or share a format."""
    if all(item.is_table for item in parts):
        return read_tables([item.table for item in parts], hints)
    kind = parts[0].kind
    if other := next((item for item in parts if item.kind is not kind), None):
        raise InputError(f"The parts disagree: {parts[0].name} is {kind}, and {other.name} is {other.kind}.")
    if kind not in (Kind.ARFF, Kind.LIBSVM):
        raise InputError(f"{parts[0].name} is in {kind} format, which holds no rows of features.")
    return (read_arff if kind is Kind.ARFF else read_libsvm)([item.file for item in parts], hints)

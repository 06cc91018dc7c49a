"""Put the files of one data set together."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.assembly import assemble
from hmlc_core.formats.cells import quoted
from hmlc_core.formats.file_roles import FILE_ROLES, ROW_ROLES, assign_roles, refine_roles
from hmlc_core.formats.files import BLOCK, Source, Upload
from hmlc_core.formats.kinds import Input, open_inputs
from hmlc_core.formats.labels import LabelValues
from hmlc_core.formats.parsed_rows import COLUMN_ROLES, Hints, ParsedRows
from hmlc_core.formats.readers.arff import read_arff
from hmlc_core.formats.readers.gaf import read_gaf
from hmlc_core.formats.readers.libsvm import read_libsvm
from hmlc_core.formats.readers.mulan import read_mulan
from hmlc_core.formats.readers.obo import read_obo
from hmlc_core.formats.readers.scores import read_scores
from hmlc_core.formats.readers.taxonomy import Ontology, read_hierarchy, read_label_list, read_scheme
from hmlc_core.formats.rows import Rows, UnequalRowsError
from hmlc_core.formats.tables.layouts import read_tables
from hmlc_core.hierarchy import Hierarchy, check_rule
from hmlc_core.progress import Progress, silent

__all__ = ["Reading", "parse_rows"]


@dataclass
class Reading:
    """One attempt to read some files. The first five fields are the options of ``load``.

    What was understood stays here even if the attempt fails, so that a page can offer corrections.

    Attributes
    ----------
    inputs : the files, each with its format and role
    seen : each column's role, and a few of its values
    evidence_seen : how many annotations have each evidence code
    """

    rule: str = "and"
    roles: Mapping[str, str] = field(default_factory=dict)
    columns: Mapping[str, str] = field(default_factory=dict)
    labels: Sequence[str] | int | None = None
    evidence: Collection[str] | None = None
    inputs: list[Input] = field(default_factory=list)
    seen: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    evidence_seen: Counter[str] = field(default_factory=Counter)

    def read(self, sources: Sequence[Source], base: Dataset | None = None, progress: Progress = silent) -> Dataset:
        """Make a data set of the files, or add their hierarchy, names or scores to ``base``."""
        progress(0, "Opening the files")
        self.inputs = open_inputs(sources)
        self._check_options()
        assign_roles(self.inputs, self.roles, beside_data=base is not None)
        progress(0.2, "Reading the hierarchy")
        ontology, listed, names = self._read_labels()
        hints = Hints(self.columns, self.labels, seen=self.seen)
        hints.known = ontology.known if ontology else listed.column if listed else base.labels if base else ()
        hints.is_list = ontology is None
        if listed and self.labels is None and any(item.format == "Mulan XML" for item in self.inputs):
            hints.labels = listed.labels
        refine_roles(self.inputs, set(hints.known))
        progress(0.4, "Reading the rows")
        try:
            rows = self._read_rows(hints, base)
        except UnequalRowsError:
            # The other file's length shows that the empty lines of a lone column are rows, if they make up for it.
            for item in self._having(*ROW_ROLES, "annotations"):
                item.grid.keeps_blanks = item.format == "table" and len(item.grid.head[0]) == 1
                item.grid.notes[:] = [note for note in item.grid.notes if not note.startswith("Gaps")]
            rows = self._read_rows(hints, base)
        for name in self.columns.keys() - self.seen.keys():
            raise InputError(f"No file has a column named {quoted(name)}.")
        progress(0.8, "Closing the rows under their ancestors")
        if base is not None:
            names = {label: name for label, name in zip(base.labels, base.names, strict=True) if name != label} | names
        notes = [f"{item.name} was left out." for item in self._having("ignore")]
        notes += dict.fromkeys(note for item in self.inputs for note in item.grid.notes)
        data = assemble(rows, ontology, listed, names, self.rule, notes)
        given = [source.name if isinstance(source, Upload) else os.fspath(source) for source in sources]
        data.source, data.options = [*(base.source if base else []), *given], self._options(base)
        data.name, data.credit = (base.name, base.credit) if base else (self._name(), "")
        if sum(len(item.file.content) for item in self.inputs) > 4 * BLOCK:
            pa.default_memory_pool().release_unused()  # Arrow would otherwise keep the memory that reading needed
        return data

    def _having(self, *roles: str) -> list[Input]:
        """The files with one of the roles: train before valid before test, and otherwise by name."""
        order = {part: place for place, part in enumerate(ROW_ROLES)}
        found = [item for item in self.inputs if item.role in roles]
        return sorted(found, key=lambda item: (order.get(item.role, order.get(item.part or "", 0)), item.name))

    def _single(self, role: str) -> Input | None:
        found = self._having(role)
        if len(found) > 1:
            raise InputError(f"{found[0].name} and {found[1].name} both have the role {role!r}. Give one another role.")
        return found[0] if found else None

    def _check_options(self) -> None:
        check_rule(self.rule)
        if not self.inputs:
            raise InputError("Name a sample, a catalog entry or some files.")
        self.roles = {name if name in self._names() else PurePath(name).name: role for name, role in self.roles.items()}
        self.labels = [self.labels] if isinstance(self.labels, str) else self.labels
        self.evidence = [self.evidence] if isinstance(self.evidence, str) else self.evidence
        for name in self.roles.keys() - self._names():
            raise InputError(f"roles names {quoted(name)}, but the files are {', '.join(self._names())}.")
        for stated, possible in ((self.roles, FILE_ROLES), (self.columns, COLUMN_ROLES)):
            for name, role in stated.items():
                if role not in possible:
                    raise InputError(f"The role of {quoted(name)} is one of {', '.join(possible)}; not {role!r}.")

    def _names(self) -> list[str]:
        return [item.name for item in self.inputs]

    def _read_labels(self) -> tuple[Ontology | None, Hierarchy | None, dict[str, str]]:
        """The hierarchy, the list of labels, and the labels' names."""
        ontology = listed = None
        names: dict[str, str] = {}
        if item := self._single("hierarchy"):
            if item.format == "table":
                ontology = read_hierarchy(item.grid)
            else:
                ontology = read_obo(item.file) if item.format == "OBO" else Ontology(read_mulan(item.file))
            names |= ontology.names
        for item in self._having("labels"):
            if item.format == "FunCat scheme":
                names |= read_scheme(item.file)
            elif item.format == "Mulan XML":
                listed = read_mulan(item.file)
                ontology = ontology or (Ontology(listed) if len(listed.edges) else None)
            else:
                found = read_label_list(item.grid)
                listed, names = listed or found.hierarchy, names | found.names
        return ontology, listed, names

    def _read_rows(self, hints: Hints, base: Dataset | None) -> Rows:
        parts, annotating, scoring = self._having(*ROW_ROLES), self._having("annotations"), self._single("scores")
        if base is not None and (extra := parts + annotating):
            raise InputError(
                f"{base.name} can take a hierarchy, names or scores, but {extra[0].name} seems to hold rows. "
                "If it does not, state its role."
            )
        annotations, symbols = self._read_annotations(annotating, hints) if annotating else (None, {})
        scores = read_scores(scoring.grid, hints) if scoring else None
        elsewhere = annotations or scores
        if base is not None:
            rows = Rows.of_dataset(base)
        elif parts:
            items = {*elsewhere.items, *symbols.values()} if elsewhere else ()
            own = replace(hints, labels=None, known=(), labels_elsewhere=True) if annotations else hints
            sheet = parse_rows(parts, replace(own, items=items))
            rows = Rows.of_sheet(sheet, [item.role for item in parts], hints.known, annotations, symbols)
        elif elsewhere:
            rows = Rows.of_entries(elsewhere)
        else:
            raise InputError(
                f"{', '.join(self._names())}: there are labels here, but no rows. Add data, annotations or scores."
            )
        if annotations:
            if rows.truth is not None:
                raise InputError(f"Both {rows.file} and {annotating[0].name} give labels. Give one another role.")
            rows.annotate(annotations, symbols)
        if scores:
            rows.score(scores)
        if rows.truth is None and rows.scores is None:
            advice = "Add Mulan's XML file, or name" if parts[0].format == "ARFF" else "Name"
            raise InputError(
                f"{rows.file} does not say which columns are the labels. {advice} them with labels=[…], "
                "or labels=-n for the last n, or set the columns' roles."
            )
        return rows

    def _read_annotations(self, inputs: list[Input], hints: Hints) -> tuple[LabelValues, dict[str, str]]:
        parts = [item.part or "train" for item in inputs]
        if len(set(parts)) == 1 or all(item.is_stated for item in inputs):
            parts = ["data"] * len(inputs)
        if all(item.format == "GAF" for item in inputs):
            return read_gaf([item.file for item in inputs], parts, self.evidence, self.evidence_seen)
        rows = Rows.of_sheet(parse_rows(inputs, replace(hints, labels_only=True)), parts, hints.known)
        if rows.truth is None:
            raise InputError(f"{rows.file} is taken for annotations, but no column of it holds labels.")
        unused = [f"Columns of {rows.file} not used: {len(rows.feature_names):,}."] * (rows.X is not None)
        return replace(rows.truth, items=rows.items, notes=rows.notes + unused, split=rows.split), {}

    def _options(self, base: Dataset | None) -> dict[str, Any]:
        options = dict(base.options) if base else {}
        if roles := {**options.get("roles", {}), **self.roles}:
            options["roles"] = roles
        stated = {"columns": dict(self.columns) or None, "labels": self.labels, "evidence": self.evidence}
        return options | {name: value for name, value in stated.items() if value is not None}

    def _name(self) -> str:
        """The main file's name, without its extensions and its word for the part."""
        gafs = [item for item in self._having("annotations") if item.format == "GAF"]
        name = (gafs or self._having(*ROW_ROLES) or self._having("annotations") or self._having("scores"))[0].name
        stem = re.sub(r"(\.[A-Za-z]\w{0,6})?(\.gz|\.bz2|\.xz)?$", "", PurePath(name).name, count=1)
        return re.sub(r"(?i)(^|[ ._-])(train(ing|valid)?|test)$", "", stem) or "data"


def parse_rows(parts: list[Input], hints: Hints) -> ParsedRows:
    """Read the parts of one data set, which share a format."""
    for other in parts[1:]:
        if other.format != parts[0].format:
            raise InputError(
                f"The parts disagree: {parts[0].name} is {parts[0].format}, and {other.name} is {other.format}."
            )
    if parts[0].format == "table":
        return read_tables([item.grid for item in parts], hints)
    if parts[0].format not in ("ARFF", "LIBSVM"):
        raise InputError(f"{parts[0].name} is in {parts[0].format} format, which holds no rows of features.")
    return (read_arff if parts[0].format == "ARFF" else read_libsvm)([item.file for item in parts], hints)

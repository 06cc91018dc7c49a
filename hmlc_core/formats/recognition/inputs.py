"""The things that ``load`` was given, each with its kind and role."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import PARTS
from hmlc_core.formats.files import File, Source, Upload, unpack
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.options import OPTIONS_KEY, Options
from hmlc_core.formats.readers.nested import is_nested_taxonomy
from hmlc_core.formats.recognition.kinds import Kind, recognise
from hmlc_core.formats.tables.delimited import read_delimited, read_top
from hmlc_core.formats.tables.excel import read_excel
from hmlc_core.formats.tables.frames import frame_table, read_parquet
from hmlc_core.formats.tables.records import json_records, parse_json, parse_json_lines, read_fasttext, records_table
from hmlc_core.formats.tables.table import Table
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Input", "open_inputs", "source_name"]

TABLE_KINDS = (Kind.DELIMITED, Kind.EXCEL, Kind.PARQUET, Kind.FRAME, Kind.JSON_LINES, Kind.FASTTEXT)
BINARY_KINDS = (Kind.EXCEL, Kind.PARQUET, Kind.FRAME, Kind.GRAPH)


@dataclass(eq=False)
class Input:
    """A file, or with ``value`` an object in memory. It is read only as far as it is asked about."""

    file: File
    value: Any = None
    options: Options = field(default_factory=Options)
    role: str = ""
    is_stated: bool = False

    @property
    def name(self) -> str:
        return self.file.name

    @cached_property
    def kind(self) -> Kind:
        if self.value is not None:
            return Kind.FRAME if isinstance(self.value, pd.DataFrame) else Kind.GRAPH
        return recognise(self.file)

    @cached_property
    def content(self) -> Any:
        """The object in memory, or the value of a JSON file."""
        return parse_json(self.file) if self.kind is Kind.JSON else self.value

    @cached_property
    def is_table(self) -> bool:
        if self.kind is Kind.JSON:
            return not is_nested_taxonomy(self.content)
        return self.kind in TABLE_KINDS

    @cached_property
    def table(self) -> Table:
        match self.kind:
            case Kind.FRAME:
                return frame_table(self.name, self.value)
            case Kind.EXCEL:
                return read_excel(self.file, self.options.sheet)
            case Kind.PARQUET:
                return read_parquet(self.file)
            case Kind.FASTTEXT:
                return read_fasttext(self.file)
            case Kind.JSON_LINES:
                return records_table(self.file, parse_json_lines(self.file), "JSON Lines")
            case Kind.JSON:
                if records := json_records(self.content) or _as_one_record(self.content):
                    return records_table(self.file, records, "JSON")
                raise InputError(f"{self.name} is JSON, but neither a list of records nor a taxonomy.")
            case _:
                return read_delimited(self.file, self.options.delimiter)

    @property
    def holds_options(self) -> bool:
        """Whether this is the file of options that goes with a downloaded table."""
        return re.match(rb'\{\s*"%b"' % OPTIONS_KEY.encode(), self.file.content) is not None

    @property
    def words(self) -> list[str]:
        """The lower-case words of the name, which hint at the role."""
        return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", self.name)]

    @property
    def part(self) -> str | None:
        """The part that the name speaks of."""
        parts = [PARTS[word] for word in self.words if word in PARTS]
        return None if not parts else "train" if parts[-2:] == ["train", "valid"] else parts[-1]

    def is_named(self, words: set[str]) -> bool:
        return not words.isdisjoint(self.words)

    @property
    def notes(self) -> list[str]:
        """A note that names the encoding, unless it is UTF-8 or was stated."""
        if self.kind in BINARY_KINDS or self.options.encoding or self.file.encoding.startswith("utf"):
            return []
        encoding = self.file.encoding.replace("cp125", "Windows-125")
        return [f"{self.name} is not in UTF-8, and was read as {encoding}. Check its accented letters."]


def open_inputs(sources: Iterable[Source], options: Options | None = None) -> list[Input]:
    """Read and decompress the sources. Objects in memory are named "DataFrame", "DataFrame 2" and so on."""
    options = options or Options()
    inputs: list[Input] = []
    uses: Counter[str] = Counter()
    for source in sources:
        if isinstance(source, str | os.PathLike | Upload):
            files = unpack([source], _size_check, spent=sum(len(item.file.content) for item in inputs))
            inputs += [Input(file, options=options) for file in files]
        elif isinstance(source, pd.DataFrame | pd.Series | Mapping | Hierarchy) or hasattr(source, "is_directed"):
            value = source.to_frame() if isinstance(source, pd.Series) else source
            uses[name := source_name(value)] += 1
            inputs.append(Input(File(name if uses[name] == 1 else f"{name} {uses[name]}", b""), value, options))
        else:
            raise InputError(
                "Pass each table as a path, an Upload or a DataFrame, and a hierarchy also as a DiGraph, dict or "
                f"Hierarchy; not as a {type(source).__name__}."
            )
    for item in inputs:
        item.file.stated_encoding = options.encoding
    for name, count in Counter(item.name for item in inputs).items():
        if count > 1:
            raise InputError(f"{count} files are named {name}. Give each once, under a name of its own.")
    return inputs


def source_name(source: Source) -> str:
    """What to call a source in ``Dataset.source``."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return source.name if isinstance(source, Upload) else type(source).__name__


def _as_one_record(value: Any) -> list[dict[str, Any]]:
    """JSON Lines of one line."""
    return [value] if isinstance(value, dict) and {"label", "labels"} & value.keys() else []


def _size_check(top: File) -> Callable[[int], None] | None:
    """Judge a huge compressed file by its top, before it takes its size in memory."""
    try:
        kind = recognise(top)
        if kind is Kind.DELIMITED:
            return read_top(top).check_size
    except InputError:
        return None  # reading the whole file names the cause
    has_a_row_a_line = kind in (Kind.ARFF, Kind.LIBSVM, Kind.JSON_LINES, Kind.FASTTEXT)
    return (lambda lines: check_limit(top.name, "rows", lines / 2)) if has_a_row_a_line else None

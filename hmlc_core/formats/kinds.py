"""A file with its format, which is told from its content."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, LIST_NAME, NUMBER, PARTS, canonical
from hmlc_core.formats.files import File, Source, unpack
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.readers.arff_header import read_header
from hmlc_core.formats.readers.scores import is_long_scores
from hmlc_core.formats.readers.taxonomy import SCHEME_LINE
from hmlc_core.formats.tables.binary_tables import is_binary_table
from hmlc_core.formats.tables.raw_table import RawTable

__all__ = ["Input", "open_inputs"]

COMMENTS = r"\A(?:[ \t]*+(?:[%!].*)?\n)*+"
SIGNS = {
    "ARFF": rf"(?i){COMMENTS}(?:.*\n)?\s*@(relation|attribute)\s",
    "Mulan XML": r"\A\s*<(\?xml|!|labels|\w+:labels)",
    "OBO": r"(?m)^[ \t]*(\[Term\][ \t]*$|format-version:)",
    "GAF": r"(?m)^(!gaf-version|(?:[^\t\n]*\t){4}GO:\d{7}(?:\t[^\t\n]*){10})",
    "LIBSVM": rf"\A(?:[\d, \t]*+(?:#.*)?\n)*+[ \t]*"
    rf"(?:[\w.-]++(?:, ?[\w.-]++)*+[ \t]++)?\d++:{NUMBER}(?:[ \t]+[\d#]|[ \t]*(?:\n|\Z))",
}


class Input:
    """A file with its format and role."""

    def __init__(self, file: File) -> None:
        self.file, self.name, self.grid = file, file.name, RawTable(file)
        self.role = ""
        self.is_stated = False

    @cached_property
    def format(self) -> str:
        if is_binary_table(self.file):
            return "table"
        comments = re.match(COMMENTS, self.file.text)
        start = self.file.text[: (comments.end() if comments else 0) + 30_000]
        if found := next((name for name, sign in SIGNS.items() if re.search(sign, start)), None):
            return found
        lines = [line for line in start.split("\n")[:50] if line.strip() and not line.startswith("#")]
        is_scheme = all(map(SCHEME_LINE.fullmatch, lines)) and any(line[2:3] == "." for line in lines)
        return "FunCat scheme" if is_scheme else "table"

    @property
    def description(self) -> str:
        """The format, for a reader."""
        try:
            return self.grid.records.format if self.format == "table" else self.format
        except InputError:
            return "unreadable"

    @property
    def part(self) -> str | None:
        """The part that the name speaks of."""
        parts = [PARTS[word] for word in self.file.words if word in PARTS]
        return None if not parts else "train" if parts[-2:] == ["train", "valid"] else parts[-1]

    def is_named(self, words: set[str]) -> bool:
        return not words.isdisjoint(self.file.words)

    @cached_property
    def likely_labels(self) -> set[str]:
        """The labels that the top of a file of rows or scores seems to name."""
        if self.format == "ARFF":
            header = read_header(self.file, {})
            paths = [path for _, kind, values in header.attributes if kind == "hierarchical" for path in values]
            flags = [name for name, _, values in header.attributes if set(values) == {"0", "1"}]
            return set(map(canonical, [*paths, *"/".join(paths).split("/")] if paths else flags))
        if self.format != "table":
            return set()
        if is_long_scores(self.grid):
            return {canonical(row[1]) for row in self.grid.head}
        names = []
        for heading, *cells in zip(*self.grid.head, strict=True):
            if all(cell.lower() in FLAGS for cell in cells):
                names.append(heading)
            elif LIST_NAME.fullmatch(heading):
                names += [name.strip() for cell in cells for name in re.split("[|;,<>]", cell)]
        return set(map(canonical, names)) - {""}


def open_inputs(sources: Iterable[Source]) -> list[Input]:
    """Read and decompress the sources."""
    return [Input(file) for file in unpack(sources, _refuse_far_too_many_rows)]


def _refuse_far_too_many_rows(top: File, lines: int) -> None:
    """Judge a huge compressed file by its top, before it takes its size in memory. Half its lines may be blank."""
    item = Input(top)
    is_plain_table = item.format == "table" and b'"' not in top.content and not item.grid.is_long
    if is_plain_table or item.format in ("ARFF", "LIBSVM"):
        check_limit(top.name, "rows", lines / 2)

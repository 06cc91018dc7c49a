"""The rows of a text whose cells stand between commas, semicolons, tabs, bars or spaces."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import dropwhile, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.formats.cells import LIST_NAME, NUMBER
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import LIMITS
from hmlc_core.formats.tables.records import HEAD, NO_SEPARATOR, REMARK, Block, Records, Row

__all__ = ["Delimited"]

# What Excel and CAFA put above a table.
PREAMBLE = re.compile(r"(sep=.|AUTHOR\s+\S+|MODEL\s+\d|KEYWORDS( .*|\s.*\.)|ACCURACY\s+\d\s+PR=.*)\s*$")
HEADER_MARK = re.compile(r"(?i)^# ?(?=(parent|child)\w*\W(parent|child)\w*$)")
csv.field_size_limit(2**30)


class Delimited(Records):
    format = "table"

    def __init__(self, file: File, notes: list[str]) -> None:
        super().__init__(file, notes)
        self.separator = _find_separator(self._lines)
        # R writes no name above the row names.
        self.header_lacks_first = self.separator == "\t" or (self.separator != NO_SEPARATOR and file.text[0] == '"')

    def rows(self) -> Iterator[Row]:
        reader = csv.reader(self._lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise self.file.error(line, "a quote opens here and is not closed at the end of its value.") from error

    def least_rows(self) -> int:
        text = self.file.text
        if text.count("\n") < LIMITS["rows"]:
            return 0
        outside = (re.sub(r'"[^"]*"', "_", block) for _, block in self.file.blocks())
        filled = f"[^\\s{re.escape(self.separator)}]"
        lines = (pc.split_pattern(pa.array([block]), "\n").flatten() for block in outside)
        return sum(pc.match_substring_regex(block, filled).true_count for block in lines)

    def blocks(self) -> Iterator[Block]:
        if '"' in self.file.text:
            yield from super().blocks()
            return
        # Without quotes a line is a row, which Arrow splits many times faster than the csv module.
        for line, block in self.file.blocks():
            lines = pc.split_pattern(pa.array([block.removesuffix("\n")]), "\n").flatten()
            if self.separator == " ":
                lines = pc.if_else(pc.starts_with(lines, "# "), "", lines)
                rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
            else:
                rows = pc.split_pattern(lines, self.separator)
            yield rows, np.arange(len(lines)) + line

    def _lines(self) -> Iterator[str]:
        for number, line in enumerate(re.finditer(r"[^\n]*\n|[^\n]+", self.file.text)):
            text = line[0]
            if number < 10:
                text = "\n" if PREAMBLE.match(text) else HEADER_MARK.sub("", text)
            yield "\n" if self.separator == " " and text.startswith("# ") else text


def _find_separator(lines: Callable[[], Iterator[str]]) -> str:
    """The separator that makes sense of the quotes, and gives most of the rows one width."""
    start = [line for line in islice(lines(), HEAD) if line.strip() and not line.startswith(("# ", "```", "END\n"))]
    if not start or _is_one_column_of_lists(start) or 2 * sum(" > " in line for line in start) > len(start):
        return NO_SEPARATOR
    merits = {}
    for separator in filter("".join(start).__contains__, "\t;,|"):
        rows, is_sound = [], True
        try:
            for row in islice(csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True), HEAD):
                rows += [row] if len(row) > 1 or (row and row[0].strip() and not REMARK.match(row[0])) else []
        except csv.Error:
            is_sound = False
        widths = [len(row) for row in rows]
        # A sign that many rows below the title lack belongs to the values, as in a list of labels.
        below = list(dropwhile(lambda width: width < 2, widths))
        if below and 2 * len(below) + 3 >= len(widths) and below.count(1) < max(2, len(below) / 4):
            agreeing = max(Counter(width for width in below if width > 1).values()) / len(widths)
            merits[separator] = (is_sound, agreeing, -sum("".join(row).count('"') for row in rows))
    if merits:
        return max(merits, key=merits.__getitem__)
    return " " if _is_spaced(start) else NO_SEPARATOR


def _is_one_column_of_lists(lines: list[str]) -> bool:
    """Whether a first line such as "labels" heads the lines below, and is no title above a header."""
    if not LIST_NAME.fullmatch(lines[0].strip('"\n ')):
        return False
    below = [re.split("[\t;,]", line.replace('"', "").strip()) for line in lines[1:]]
    if len(below) < 2 or len(below[0]) < 2 or min(map(len, below)) < len(below[0]):
        return True
    has_numbers = [any(re.fullmatch(NUMBER, cell) for cell in row) for row in below]
    names_numbers = not has_numbers[0] and all(has_numbers[1:])
    return not (names_numbers or "\t" in lines[1] or any(map(LIST_NAME.fullmatch, below[0])))


def _is_spaced(lines: list[str]) -> bool:
    """Whether spaces make a table of the lines. Past three words, only quotes or numbers tell it from sentences."""
    top, *rest = (len(re.findall(r'"[^"]*"|\S+', line)) for line in lines)
    if '" "' in lines[0]:
        return set(rest) in ({top}, {top + 1})
    ends_in_number = re.fullmatch(NUMBER, lines[-1].split()[-1]) is not None
    return set(rest) <= {top} and top > 1 and (top <= 3 or ends_in_number)

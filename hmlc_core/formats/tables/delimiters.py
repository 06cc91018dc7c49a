"""Tell what stands between the cells of a text: a comma, a semicolon, a tab, a bar, spaces or nothing."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice

from hmlc_core.formats.cells import LIST_NAME, NUMBER
from hmlc_core.formats.hierarchies.paths import NUMBERED_PATH
from hmlc_core.formats.tables.table import HEAD
from hmlc_core.formats.tables.titles import Row

__all__ = ["NO_DELIMITER", "REMARK", "find_delimiter", "split_rows"]

NO_DELIMITER = "\x1f"
REMARK = re.compile(r"\s*(#+(\s.*)?|```\w*)\s*")


def split_rows(lines: Iterable[str], delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """The rows of some lines. A broken quote raises ``csv.Error`` with the line on which its row starts."""
    if delimiter == " ":
        lines = ("\n" if REMARK.fullmatch(line) else line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for cells in reader:
            yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise csv.Error(line) from error


def find_delimiter(lines: list[str]) -> str:
    """The sign that makes sense of the quotes in a file's first lines, and gives most rows one width."""
    filled = [line.strip("\r\n") for line in lines[:HEAD] if line.strip() and not REMARK.fullmatch(line)]
    filled = filled[:-1] if len(filled) > 1 and filled[-1] == "END" else filled
    if not filled or _is_one_column_of_lists(filled) or all(map(NUMBERED_PATH.match, filled)):
        return NO_DELIMITER
    merits = {sign: _merit(lines, sign) for sign in "\t;,|" if any(sign in line for line in filled)}
    if possible := {sign: merit for sign, merit in merits.items() if merit}:
        return max(possible, key=possible.__getitem__)
    return " " if _is_spaced(filled) else NO_DELIMITER


def _merit(lines: list[str], sign: str) -> tuple[bool, float, int] | None:
    """Whether the quotes are sound, how many rows agree in width, and how few quotes remain. None rules a sign out."""
    rows = []
    is_sound = True
    try:
        for row in islice(split_rows(lines, sign), HEAD):
            if len(row.cells) > 1 or (row.trimmed and not REMARK.fullmatch(row.cells[0]) and row.cells != ["END"]):
                rows.append(row.cells)
    except csv.Error:
        is_sound = len(rows) > 2  # the lines may end inside a quote
    below_title = list(dropwhile(lambda cells: len(cells) < 2, rows))
    widths = Counter(map(len, below_title))
    # A sign that many rows lack belongs to the values, as in a list of labels.
    if not below_title or 2 * len(below_title) + 3 < len(rows) or widths.pop(1, 0) >= max(2, len(below_title) / 4):
        return None
    agreeing = max(widths.values())
    if sign != "\t" and " > " in below_title[0][0] and agreeing < len(rows):
        return None  # paths, some of whose steps hold the sign
    return is_sound, agreeing / len(rows), -sum("".join(cells).count('"') for cells in rows)


def _is_one_column_of_lists(lines: list[str]) -> bool:
    """Whether a first line such as "labels" heads the lines below, and is no title above a header."""
    if not LIST_NAME.fullmatch(lines[0].strip('" ')):
        return False
    if _is_spaced(lines):  # "Gene labels" may head one column, but "id size labels" heads three
        first_words = [line.split()[0] for line in lines]
        return not (lines[0].count(" ") > 1 or first_words[0] == "id" or re.search(r"\d", first_words[-1]))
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
    is_headed = LIST_NAME.fullmatch(lines[0].split()[-1]) is not None
    return set(rest) <= {top} and top > 1 and (top <= 3 or ends_in_number or is_headed) and " > " not in lines[-1]

"""From the tables of a data set's parts to their columns, without units, totals and repeated headers."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, GO_TERM, LABEL_PREFIX, LIST_NAME, NUMBER, as_text, clean, is_id_name
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.parsed_rows import Places, check_columns
from hmlc_core.formats.tables.columns import DATE, Column
from hmlc_core.formats.tables.numbers import DecimalMark
from hmlc_core.formats.tables.table import Table

__all__ = ["joined_columns", "lacks_header", "marks_labels", "tidy"]

UNIT = re.compile(r"|-|%|\(.{1,12}\)|\[[^'\"]{1,12}\]")
TOTAL = re.compile(r"(?i)(grand )?totals?:?|sum")
# What a name in a table without a header may look like: no sentence, code, setting or time of day.
NAME = re.compile(r"(?!.*\d\d:\d\d)\w[\w+#&'/:.|@-]*(?: [\w+#&'/>-]+){0,5}(?<![:.])")


def marks_labels(table: Table) -> bool:
    """Whether the header says outright which columns are labels."""
    return any(map(LABEL_PREFIX.match, table.header))


def lacks_header(table: Table) -> bool:
    """Whether a narrow table starts straight with an item and a label, or with a row's labels."""
    top = table.header
    below = table.top
    if not table.may_lack_header or len(top) > 3 or is_id_name(top[0]) or any(map(LIST_NAME.fullmatch, top)):
        return False
    if len(top) > 1 and GO_TERM.fullmatch(re.split("[;|, ]", top[1])[0]):
        return True
    names = [[name.strip() for name in re.findall("[^|;,<>]+", cell)] for cell in (top[-1], *below[-1])]
    if not all(NAME.fullmatch(name) for cell in (*names, top[:-1], *below[:-1]) for name in cell if name):
        return False
    if len(top) == 1:
        return not set(names[0]).isdisjoint(name for cell in names[1:] for name in cell)
    if DATE.fullmatch(top[0]) or (len(top) == 3 and top[2] not in below[2]):
        return False
    recurs = top[0] in below[0] or top[1] in below[1] or any(set(names[0]) & set(cell) for cell in names[1:])
    is_coded = len(top) == 2 and all(map(str.isdigit, top)) and not set(below[1]) <= FLAGS.keys()
    return recurs and (is_coded or not any(re.fullmatch(NUMBER, cell) for cell in top[1:]))


def tidy(table: Table, keeps_blank_lines: bool = False) -> Table:
    """A table of rows under a header, with a note on each thing that was no row."""
    if table.misfit is not None:
        raise table.misfit
    table = replace(table, notes=list(table.notes))
    check_limit(table.file, "cells in a table", len(table) * len(table.header))
    if len(table.header) > LIMITS["labels"]:
        check_limit(table.file, "labels", sum(cells[-1].lower() in FLAGS for cells in table.top if cells))
    numbers = [name for name in table.header if re.fullmatch(NUMBER, name)]
    if names := _names_without_header(table):
        table = table.with_header_as_row(names)
        table.notes.append(f"{table.file} has no header, so its first line was read as a row.")
    elif len(set(numbers)) < len(numbers):
        raise InputError(f"{table.file} starts with numbers. Its first row must name the columns.")
    elif table.may_lack_header and any(DATE.fullmatch(name) and ":" in name for name in table.header[:2]):
        raise InputError(f"{table.file} starts with a time of day, as a log does. Its first row must name the columns.")
    if not len(table):
        raise InputError(f"{table.file} has a header but no rows.")
    if len(table.header) == 1 and table.may_lack_header:
        return _with_blank_lines(table) if keeps_blank_lines else _noting_gaps(table)
    if table.may_lack_header and len(table) > 1 and not marks_labels(table):
        for what, find in NO_ROWS.items():
            if found := find(table):
                table.notes.append(f"{what.format(table.file)}: {len(found):,}.")
                table = table.take(np.delete(np.arange(len(table)), found))
    return table


def joined_columns(tables: list[Table], decimal: str | None, notes: list[str]) -> list[Column]:
    """The columns of all parts, matched by name. ``notes`` gets the guesses that reading their numbers makes."""
    names = check_columns({table.file: table.names for table in tables})
    places = Places.of({table.file: table.lines for table in tables}, tables[0].places.unit)
    mark = DecimalMark(decimal, is_certain=True) if decimal else _decimal_mark(tables[0])
    parts = [dict(zip(table.names, table.columns, strict=True)) for table in tables]
    index = [] if tables[0].frame is None else tables[0].frame.index.names
    return [
        Column(name, _joined([part[name] for part in parts]), places, mark, notes, not heading, name in index)
        for name, heading in zip(names, tables[0].header, strict=True)
    ]


def _names_without_header(table: Table) -> list[str]:
    """What to call the columns, if the first row is a row like the others."""
    header = table.header
    if lacks_header(table):
        return ["item", "label", "aspect"][: len(header)] if header[1:] else ["labels"]
    if not table.may_lack_header or len(header) not in (2, 3) or any(map(LIST_NAME.fullmatch, header)):
        return []
    names = [_content_name(heading, cells) for heading, cells in zip(header, table.top, strict=True)]
    return names if {"text", "labels"} <= set(names) and len(set(names)) == len(names) else []


def _content_name(first_cell: str, cells: list[str]) -> str:
    """A column holds "text", "labels" if it has lists and its first cell's names recur, or else an "id"."""
    if sum(cell.count(" ") for cell in cells) >= 3 * len(cells) and " " in first_cell and first_cell not in cells:
        return "text"
    lists = [[name.strip() for name in re.split("[|;,]", cell)] for cell in (first_cell, *cells)]
    recur = not set(lists[0]).isdisjoint(name for names in lists[1:] for name in names if NAME.fullmatch(name))
    return "labels" if recur and max(map(len, lists)) > 1 else "id"


def _decimal_mark(table: Table) -> DecimalMark:
    """Semicolons hint at decimal commas, unless other numbers show points."""
    if table.layout.delimiter != ";":
        return DecimalMark()
    has_points = any(re.fullmatch(r"-?(0\.\d+|\d+\.(\d\d?|\d{4,}))", cell) for cells in table.top for cell in cells)
    return DecimalMark("." if has_points else ",")


def _joined(parts: list[pa.ChunkedArray]) -> pa.ChunkedArray:
    if len(parts) == 1:
        return parts[0]
    types = {part.type for part in parts} - {pa.null()}
    if len(types) > 1:
        return pa.chunked_array([as_text(part) for part in parts])
    kind = types.pop() if types else pa.null()
    return pa.chunked_array([chunk for part in parts for chunk in part.cast(kind).chunks], kind)


def _with_blank_lines(table: Table) -> Table:
    """In a table of one column, each empty line as a row without labels."""
    start = table.line_range.start + 1 if table.layout.header else 1
    lines = np.arange(start, table.line_range.stop)
    cells = table.columns[0].take(pc.index_in(pa.array(lines), pa.array(table.lines))).fill_null("")
    return replace(table, columns=[cells], lines=lines, frame=None)


def _noting_gaps(table: Table) -> Table:
    if gaps := np.count_nonzero(np.diff(table.lines) > 1):
        table.notes.append(f"Gaps between the rows of {table.file}, not read as empty rows: {gaps:,}.")
    return table


def _units(table: Table) -> list[int]:
    return [0] if all(UNIT.fullmatch(cells[0]) for cells in table.top) else []


def _repeated_headers(table: Table) -> list[int]:
    """The rows that repeat the header, as they do where files were joined. Some other row always stays."""
    rows = pc.indices_nonzero(pc.equal(clean(table.columns[-1]), table.header[-1])).to_pylist()
    if len(rows) == len(table):
        return []
    return [row for row in rows if [cells[row].as_py().strip("\ufeff ") for cells in table.columns] == table.header]


def _totals(table: Table) -> list[int]:
    """The last row, if it is called a total, and some column's last value is the sum of those above it."""
    if len(table) < 2 or table.is_long or not TOTAL.fullmatch(table.columns[0][-1].as_py().strip()):
        return []
    for cells in table.columns:
        values = pd.to_numeric(clean(cells).to_pandas().str.replace(",", "."), errors="coerce")
        if values.iloc[-1] and np.isclose(values.iloc[:-1].sum(), values.iloc[-1]):
            return [len(table) - 1]
    return []


NO_ROWS = {
    "Rows of units skipped below the header of {}": _units,
    "Repeats of the header skipped in {}": _repeated_headers,
    "Rows of totals skipped at the end of {}": _totals,
}

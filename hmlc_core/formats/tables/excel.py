"""One sheet of an Excel workbook."""

from __future__ import annotations

import datetime
import io
import re
import unicodedata
import zipfile
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import examples, quoted
from hmlc_core.formats.files import File, damage_as_error
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.table_layout import TableLayout
from hmlc_core.formats.tables.table import HEAD, Table, text_table
from hmlc_core.formats.tables.titles import Row, count_titles, title_notes

__all__ = ["read_excel", "sheet_names"]


def sheet_names(file: File) -> dict[str, bool]:
    """Whether each sheet is visible."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with damage_as_error(file.name, "an Excel workbook"):
        sheets = [sheet for sheet in _open(file).sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def read_excel(file: File, stated_sheet: str | None = None) -> Table:
    """Read the stated sheet if the workbook has it, and otherwise the fullest that is not hidden."""
    is_visible = sheet_names(file)
    names = [stated_sheet] if stated_sheet in is_visible else [name for name in is_visible if is_visible[name]]
    with damage_as_error(file.name, "an Excel workbook"):
        _check_extent(file)
        book = _open(file)
        sheets = {
            str(name): book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in names
        }
    sizes = {name: sum(len(row) - row.count("") for row in rows) for name, rows in sheets.items()}
    name = max(sizes, key=sizes.__getitem__, default="")
    table = _sheet_table(file.name, name, sheets.get(name, []))
    if len(is_visible) > 1 and name != stated_sheet:
        others = examples([other for other in is_visible if other != name])
        table.notes.insert(0, f"The sheet {quoted(name)} of {file.name} was read. Sheets not read: {others}.")
    return table


def _open(file: File) -> Any:
    from python_calamine import CalamineWorkbook

    return CalamineWorkbook.from_filelike(io.BytesIO(file.content))


def _check_extent(file: File) -> None:
    """Calamine holds every cell up to the farthest, at about 40 bytes each, though empty ones cost the file nothing."""
    with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        for sheet in (archive.read(name) for name in archive.namelist() if name.endswith(".xml")):
            cells = re.findall(rb"""\sr\s*=\s*["']([A-Za-z]+)(\d+)""", sheet)
            height = max(map(int, {digits for _, digits in cells}), default=0)
            width = max(map(_column_number, {letters for letters, _ in cells}), default=0)
            check_limit(file.name, "bytes after decompression", 40 * height * width)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _sheet_table(file: str, sheet: str, values: list[list[Any]]) -> Table:
    texts = [[_text(value) for value in row] for row in values]
    rows = [Row(line, cells) for line, cells in enumerate(texts, 1) if "".join(cells).strip()][:HEAD]
    if not rows:
        raise InputError(f"{file} is empty.")
    count = count_titles(rows)
    start = rows[count].line
    header = [unicodedata.normalize("NFC", cell).strip() for cell in rows[count].cells]
    columns = [pa.chunked_array([[row[place] for row in texts[start:]]], pa.string()) for place in range(len(header))]
    layout = TableLayout(format="Excel", sheet=sheet)
    table = text_table(Table(file, header, columns, np.arange(start, len(texts)) + 1, layout))
    margin = next(place for place, name in enumerate(header) if name) - _first_named(table.header)
    cells = [values[line - 1][margin : margin + len(table.header)] for line in table.lines]
    return replace(
        table,
        layout=replace(layout, header=table.header),
        frame=_typed_frame({place: [row[place] for row in cells] for place in range(len(table.header))}, table.names),
        titles=[row.trimmed for row in rows[:count]],
        line_range=range(start, len(texts) + 1),
        notes=title_notes(file, count),
    )


def _first_named(header: list[str]) -> int:
    return next(place for place, name in enumerate(header) if name)


def _typed_frame(columns: Mapping[int, list[Any]], names: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame({place: [None if cell == "" else cell for cell in cells] for place, cells in columns.items()})
    return frame.convert_dtypes().set_axis(names, axis=1)


def _text(value: Any) -> str:
    """Excel keeps every number as a float, so 7 comes as 7.0."""
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return value.isoformat() if isinstance(value, datetime.date) else str(value)

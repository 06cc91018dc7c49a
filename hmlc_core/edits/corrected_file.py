"""The corrected table as a file in the format that it came in."""

from __future__ import annotations

import io
import json
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from hmlc_core.dataset import Dataset
from hmlc_core.edits.corrected_table import corrected_table
from hmlc_core.formats.files import Upload
from hmlc_core.formats.table_layout import TableLayout
from hmlc_core.formats.tables.frames import plain_cell
from hmlc_core.formats.writers.headings import file_stem

__all__ = ["corrected_file", "corrected_name"]

SUFFIXES = {"Excel": "xlsx", "Parquet": "parquet", "JSON": "json", "JSON Lines": "jsonl", "fastText": "txt"}


def corrected_name(data: Dataset) -> str:
    """The name of the file that ``corrected_file`` makes."""
    suffix = SUFFIXES.get(data.layout.format, "tsv" if data.layout.delimiter == "\t" else "csv")
    return f"{file_stem(data.name)}-corrected.{suffix}"


def corrected_file(data: Dataset) -> Upload:
    """``corrected_table`` as a file in memory, with the original's format, delimiter, encoding and line ends.

    Examples
    --------
    >>> import hmlc_core as hc
    >>> data = hc.load(hc.Upload("pets.csv", b"id;weight;tags\\n007;30;dog\\n008;4;cat\\n"))
    >>> corrected_file(hc.apply_edits(data, [hc.Edit("rename label", label="cat", to="kitten")])).content
    b'id;weight;tags\\n007;30;dog\\n008;4;kitten\\n'
    """
    table = corrected_table(data)
    layout = data.layout
    is_named = bool(layout.columns("id"))
    if layout.format == "DataFrame" and any(table.index.names):
        table = table.reset_index(allow_duplicates=True)
        is_named = True
    has_own_index = layout.format == "DataFrame" and table.index.dtype.kind != "i"
    levels = [table[name] for name in layout.levels if name in table]
    has_several_lines = layout.is_long or any(steps.map(_is_list).any() for steps in levels)
    if not is_named and (has_own_index or has_several_lines):  # only an identifier ties an item's lines together
        table = table.copy()
        table.insert(0, "row id" if "id" in table else "id", data.row_names)
    if has_several_lines:
        table = _one_line_each(table, layout)
    match layout.format:
        case "Excel":
            content = _excel(table, _header(table, data), layout.sheet)
        case "Parquet":
            content = _parquet(table, layout)
        case "JSON":
            content = json.dumps(_records(table), ensure_ascii=False, indent=1, default=_plain).encode()
        case "JSON Lines":
            lines = (json.dumps(record, ensure_ascii=False, default=_plain) for record in _records(table))
            content = "".join(line + layout.newline for line in lines).encode()
        case "fastText":
            content = _encoded(_fasttext(table, layout), layout)
        case _:
            options = {"sep": layout.delimiter or ",", "lineterminator": layout.newline}
            content = _encoded(table.to_csv(index=False, header=_header(table, data) or False, **options), layout)
    return Upload(corrected_name(data), content)


def _one_line_each(table: pd.DataFrame, layout: TableLayout) -> pd.DataFrame:
    """Give an item a line for each label again. Where its other lists are too short for that, the cells stay empty."""
    listing = [name for name in table if table[name].dtype == object and table[name].map(_is_list).any()]
    if not listing:
        return table
    labelling = [name for name in listing if layout.roles.get(str(name), "level") in ("label list", "level")]
    counts = table[labelling or listing].map(lambda cell: len(cell) if _is_list(cell) else 1).max(axis=1).clip(lower=1)
    padded = table.copy()
    for name in listing:
        cells = zip(table[name], counts, strict=True)
        padded[name] = [[*cell, *[None] * n][:n] if _is_list(cell) else [cell] * n for cell, n in cells]
    return padded.explode(listing, ignore_index=True)


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | np.ndarray)


def _header(table: pd.DataFrame, data: Dataset) -> list[str]:
    """The headings as they were typed; none if the file had none."""
    if not data.layout.header and data.layout.format != "DataFrame":
        return []
    typed = dict(zip(data.table.columns, data.layout.header, strict=False))
    return [typed.get(name, str(name)) for name in table.columns]


def _encoded(text: str, layout: TableLayout) -> bytes:
    try:
        return text.encode(layout.encoding)
    except UnicodeEncodeError:  # a new name has letters that the file's encoding lacks
        return text.encode("utf-8-sig")


def _excel(table: pd.DataFrame, header: list[str], sheet: str) -> bytes:
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as writer:
        table.to_excel(writer, sheet_name=sheet or "Sheet1", index=False, header=header or False)
        for row in writer.book.active.iter_rows():
            for cell in row:
                if cell.data_type == "f":  # text that begins with "=" stays text
                    cell.data_type = "s"
    return content.getvalue()


def _parquet(table: pd.DataFrame, layout: TableLayout) -> bytes:
    """Without pandas' notes on its own types, some of which it cannot read back."""
    table = table.copy(deep=False)
    for name in layout.columns("label list"):
        if table[name].dtype == object:  # edited cells hold names, and a column of Parquet has one type
            table[name] = [plain_cell(cell, name) for cell in table[name]]
    content = io.BytesIO()
    parquet.write_table(pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata(), content)
    return content.getvalue()


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    # Whole numbers became floats where some records lacked them.
    gappy = table.select_dtypes(float).loc[:, lambda numbers: numbers.isna().any()]
    table = table.assign(**gappy.convert_dtypes())
    return [
        {name: None if pd.isna(value) is True else value for name, value in record.items()}
        for record in table.to_dict("records")
    ]


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)


def _fasttext(table: pd.DataFrame, layout: TableLayout) -> str:
    lines = zip(table[layout.columns("label list")[0]], table["text"], strict=True)
    return "".join(
        " ".join([*(f"__label__{label}" for label in labels), text]) + layout.newline for labels, text in lines
    )

"""Tables that come as one record for each row: JSON, JSON Lines and fastText."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.tables.frames import frame_table
from hmlc_core.formats.tables.label_lists import chosen_labels
from hmlc_core.formats.tables.table import Table

__all__ = ["json_records", "parse_json", "parse_json_lines", "read_fasttext", "records_table"]

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")


def parse_json(file: File) -> Any:
    """The value that a JSON file holds."""
    return _parsed(file, file.text, first_line=1)


def parse_json_lines(file: File) -> list[dict[str, Any]]:
    """The record on each line that is not blank."""
    check_limit(file.name, "rows", file.utf8.count(b"}\n"))
    records = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if line.strip():
            records.append(_parsed(file, line, number))
            if not isinstance(records[-1], dict):
                raise file.error(number, "the line holds no record, as {…} would.")
    return records


def json_records(value: Any) -> list[dict[str, Any]] | None:
    """The rows in a JSON value: a list of records, perhaps under one key, or one of the forms that pandas writes."""
    if _is_records(value):
        return value
    if not isinstance(value, dict) or not value:
        return None
    match value:
        case {"columns": list(names), "data": list(rows)}:
            if all(isinstance(row, list) and len(row) == len(names) for row in rows):
                return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    if len(lists := [entry for entry in value.values() if _is_records(entry)]) == 1:
        return lists[0]
    entries = list(value.values())
    if all(isinstance(entry, dict) and any(map(LIST_NAME.fullmatch, entry)) for entry in entries):
        return [{"id": key} | record for key, record in value.items()]
    is_columns = len(value) > 1 and all(isinstance(entry, dict | list) for entry in entries)
    if is_columns and any(map(LIST_NAME.fullmatch, value)) and len(set(map(len, entries))) == 1:
        columns = [list(entry.values()) if isinstance(entry, dict) else entry for entry in entries]
        return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def records_table(file: File, records: list[dict[str, Any]], form: str) -> Table:
    """The table with a column for each key."""
    keys = set().union(*records)
    check_limit(file.name, "cells in a table", len(records) * len(keys))
    if {"data", "annotations"} <= keys:
        records = [_label_studio_row(task) for task in records]
    frame = pd.DataFrame(records, dtype=object)
    table = frame_table(file.name, frame, form)
    layout = replace(table.layout, encoding=file.encoding, newline=file.newline)
    return replace(table, frame=frame.infer_objects(), layout=layout)


def read_fasttext(file: File) -> Table:
    """Read lines such as ``__label__a __label__b some text``."""
    lines = [line for line in file.text.split("\n") if line.strip()]
    if not lines:
        raise InputError(f"{file.name} has no rows.")
    records = [{"labels": FASTTEXT_LABEL.findall(line), "text": FASTTEXT_LABEL.sub("", line).strip()} for line in lines]
    return records_table(file, records, "fastText")


def _parsed(file: File, text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise file.error(first_line + error.lineno - 1, f"this is not valid JSON ({error.msg}).") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{file.name} is JSON that is nested too deeply or holds too long a number.") from error


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(entry, dict) for entry in value)


def _label_studio_row(task: dict[str, Any]) -> dict[str, Any]:
    """Label Studio's full export nests a row's values under "data", and its labels deep under "annotations"."""
    try:
        results = [result["value"] for annotation in task["annotations"] for result in annotation["result"]]
        labels = [label for result in results for label in chosen_labels(result) or ()]
        return {"id": task["id"], **task["data"], "labels": labels}
    except (KeyError, TypeError, AttributeError):
        return task

"""How the user's table held its labels, so that a corrected one can be written the same way."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

__all__ = ["LABEL_ROLES", "TableLayout", "level_number"]

LABEL_ROLES = ("label", "label list", "level")


def level_number(heading: str) -> int:
    """What orders the levels of a path: the number in a heading, or else how often it says "sub"."""
    number = re.search(r"\d{1,9}", heading)
    return int(number[0]) if number else heading.lower().count("sub")


@dataclass(frozen=True, kw_only=True)
class TableLayout:
    """The form of the file behind ``Dataset.table``. Every field is plain JSON.

    Attributes
    ----------
    format : "delimited", "Excel", "Parquet", "JSON", "JSON Lines", "fastText" or "DataFrame"
    encoding : a Python codec; "utf-8-sig" if the file began with a byte-order mark
    header : the headings as typed; empty if the file had none
    roles : the role of each column of the table
    is_long : whether an item had a line for each label; the table then holds lists wherever its lines differed
    list_style : "separated", "native" (real lists), "python", "json", "records", "choices", "braces", "r", "angles",
        "quoted" or "vector"
    list_separator : what stands between the labels of a cell, with its spaces
    path_separator : what stands between the steps of a label, if the labels are paths
    spelling : how the table writes a label, where that is not its identifier
    flag_labels : the label of each 0/1 column
    """

    format: str
    delimiter: str = ""
    encoding: str = "utf-8"
    newline: str = "\n"
    sheet: str = ""
    header: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    is_long: bool = False
    list_style: str = "separated"
    list_separator: str = ""
    path_separator: str = ""
    spelling: dict[str, str] = field(default_factory=dict)
    flag_labels: dict[str, str] = field(default_factory=dict)

    def columns(self, *roles: str) -> list[str]:
        """The columns with one of the roles."""
        return [name for name, role in self.roles.items() if role in roles]

    @property
    def levels(self) -> list[str]:
        """The columns of a path's steps, from the top."""
        return sorted(self.columns("level"), key=level_number)

    def list_cell(self, labels: Sequence[str], all_labels: Sequence[str] = ()) -> Any:
        """The cell that lists some labels in the table's own style. Only the style "vector" needs ``all_labels``.

        >>> TableLayout(format="delimited", list_separator="; ").list_cell(["cat", "dog"])
        'cat; dog'
        """
        names = [self.spelling.get(label, label) for label in labels]
        match self.list_style:
            case "native":
                return names
            case "quoted":
                return self.list_separator.join(f"'{name}'" if '"' in name else f'"{name}"' for name in names)
            case "python":
                return repr(names)
            case "json" | "records":
                return json.dumps(names, ensure_ascii=False)
            case "choices":
                return json.dumps({"choices": names}, ensure_ascii=False) if len(names) > 1 else "".join(names)
            case "braces":
                return "{" + ",".join(f'"{name}"' if "," in name else name for name in names) + "}"
            case "r":
                return 'c("' + '", "'.join(names) + '")' if len(names) > 1 else "".join(names)
            case "angles":
                return "".join(f"<{name}>" for name in names)
            case "vector":
                return str([int(str(position) in labels) for position in range(len(all_labels))])
            case _:
                return (self.list_separator or ";").join(names)

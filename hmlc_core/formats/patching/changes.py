"""What is to change in a table: first by its rows, and then by the lines of each of its files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from hmlc_core.formats.reading.parts import Parts

Cells = dict[str, Any]
"""New values for one line, by the column's name."""


@dataclass
class Changes:
    """Changes to the rows of a table, which count from 0 through all its parts. Columns go by their schema's names.

    Attributes
    ----------
    cells : the new values of each row that has some. In a long table or in levels, a list means a line for each entry
    added : the place of each new column, if the format lets it stand before others. ``cells`` holds its values
    renamed : the new heading of a column, or None if the column goes
    """

    cells: dict[int, Cells]
    dropped: set[int] = field(default_factory=set)
    added: dict[str, int] = field(default_factory=dict)
    renamed: dict[str, str | None] = field(default_factory=dict)


@dataclass
class FileChanges:
    """Changes to one file. ``lines`` has what replaces a line or record: nothing, or copies with some new cells."""

    lines: dict[int, list[Cells]]
    added: dict[str, int]
    renamed: dict[str, str | None]

    def include_all(self, lines: Iterable[int]) -> None:
        """Have some lines rewritten though none of their cells changes, because the columns do."""
        for line in lines:
            self.lines.setdefault(line, [{}])


def file_changes(parts: Parts, changes: Changes) -> list[FileChanges]:
    """The changes to each of the parts."""
    is_long = parts.schema.is_long
    listing = parts.schema.having("level") or (parts.schema.having("label list") if is_long else [])
    typed = {name: parts.columns[name].text.to_pylist() for name in listing}
    places = [(part, line) for part, table in enumerate(parts.tables) for line in table.lines.tolist()]
    files = [FileChanges({}, changes.added, changes.renamed) for _ in parts.tables]
    for row in changes.cells.keys() | changes.dropped:
        if not is_long and not listing:
            part, line = places[row]
            files[part].lines[line] = [] if row in changes.dropped else [changes.cells[row]]
            continue
        lines = [row]
        if is_long:
            lines = parts.item_lines.order[slice(*parts.item_lines.starts[row : row + 2])].tolist()
        replacements: list[list[Cells]] = [[] for _ in lines]
        if row not in changes.dropped:
            old = [{name: texts[line] for name, texts in typed.items()} for line in lines]
            replacements = _spread(changes.cells[row], old)
        for position, replacement in zip(lines, replacements, strict=True):
            part, line = places[position]
            files[part].lines[line] = replacement
    return files


def _spread(cells: Cells, old: list[Cells]) -> list[list[Cells]]:
    """What replaces each line of a row. A line that is still right stays, and a new label takes one that is not.

    ``old`` has the text of each line in the columns that give one label a line, if the table has such.
    """
    lists = {name: [cell] for name, cell in cells.items() if name in old[0]}
    lists |= {name: cell for name, cell in cells.items() if isinstance(cell, list)}
    if not lists:
        return [[cells] for _ in old]
    # A row without labels keeps one line.
    wanted = list(zip_longest(*lists.values(), fillvalue="")) or [("",) * len(lists)]
    present = [tuple(line.get(name, "") for name in lists) for line in old]
    missing = [texts for texts in wanted if texts not in present]
    kept = defaultdict(list)
    for place, texts in enumerate(present):
        if texts in wanted or missing:
            kept[place].append(texts if texts in wanted else missing.pop(0))
    kept[len(old) - 1] += missing
    return [
        [dict((cells | dict(zip(lists, texts, strict=True))).items() - line.items()) for texts in kept[place]]
        for place, line in enumerate(old)
    ]

"""Find the header of a table below a title, export details or a row of group names."""

from __future__ import annotations

import re
from statistics import median_high
from typing import NamedTuple

from hmlc_core.formats.cells import LIST_NAME, NUMBER, is_id_name

__all__ = ["Row", "count_titles", "title_notes"]

MOST_TITLES = 20


class Row(NamedTuple):
    """The cells of a row, and the line on which it starts."""

    line: int
    cells: list[str]

    @property
    def trimmed(self) -> list[str]:
        """The cells without their spaces, up to the last that is filled."""
        cells = [cell.strip() for cell in self.cells]
        while cells and not cells[-1]:
            cells.pop()
        return cells


def count_titles(rows: list[Row]) -> int:
    """How many of a file's first filled rows stand above its header."""
    cells = [row.trimmed for row in rows]
    usual_width = median_high(map(len, cells[len(cells) // 2 :]))
    count = 0
    for place in range(1, min(len(rows) - 1, MOST_TITLES)):
        above = cells[place - 1]
        below = cells[place]
        stands_apart = rows[place].line > rows[place - 1].line + 1
        if usual_width == 1 and len(below) == 1:
            is_title = place == 1 and stands_apart and above[0].count(" ") >= 2
        else:
            is_title = below != cells[0] and _is_title(above, below, usual_width, stands_apart)
        if is_title:
            count = place
        elif len(above) >= usual_width:
            break
    return count


def title_notes(file: str, count: int) -> list[str]:
    """The note on skipped titles, if there were any."""
    return [f"Lines above the table in {file}, skipped as a title: {count}."] if count else []


def _is_title(above: list[str], below: list[str], usual_width: int, stands_apart: bool) -> bool:
    is_caption = above[0].endswith(":") or above[0].startswith("# ")
    if len(above) == 1 or (is_caption and len(above) < max(usual_width, 3)):
        return True
    if any(re.fullmatch(NUMBER, cell) for cell in below):
        return False
    if is_id_name(below[0]) and LIST_NAME.fullmatch(below[-1]):
        return stands_apart or not LIST_NAME.fullmatch(above[-1])
    filled = sum(map(bool, above))
    is_sparse = filled + 1 < sum(map(bool, below)) and ("" in above or 2 * filled <= usual_width)
    return is_sparse or (stands_apart and len(above) < len(below))

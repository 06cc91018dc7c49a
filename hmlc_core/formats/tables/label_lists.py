"""Cells that list several labels: between separators, or as Python, R, SQL and annotation tools print a list."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.formats.cells import FLAGS, canonical, examples

__all__ = ["LISTS", "NAMED_TERM", "SplitCells", "chosen_labels", "split_cells"]

SIGNS = "|;,"
SAMPLE = 2000
LISTS = pa.list_(pa.string())
QUOTED = r"""'([^']*)'|"([^"]*)\""""
INSIDE = r"""(?:'[^']*'|"[^"]*"|[^][(){};|])*+"""
PRINTED = re.compile(rf"\[{INSIDE}\]|\{{{INSIDE}\}}|(?:c|set|(?=.*,|\(\)))\({INSIDE}\)")
NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")
CODE = re.compile(r"\d+|\w+[.:_-][\w.-]*\w")  # 12, GO:0003674, math.CO, hep-ph
ANGLES = re.compile(r"(<[^<>]+> ?)+")  # as Stack Exchange writes tags
CHOICES = re.compile(r'\[?\{\s*"(choices|taxonomy)"\s*:')  # as Label Studio writes them
NAMED_TERM = re.compile(r"[^\s;].*? \[GO:\d{7}\]")  # as UniProt writes them


@dataclass
class SplitCells:
    """The names in each cell as an Arrow list, and the ``style`` and ``separator`` that ``TableLayout`` records.

    ``notes`` are the guesses made, each with ``{column}`` where the column's name belongs.
    """

    lists: Any
    style: str = "separated"
    separator: str = ""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.lists = pa.array(self.lists, LISTS) if isinstance(self.lists, list) else self.lists

    @property
    def names(self) -> list[str]:
        """The names of all cells, one after the other."""
        return list(filter(None, self.lists.flatten().to_pylist()))

    @property
    def distinct_names(self) -> set[str]:
        return set(self.lists.flatten().unique().to_pylist()) - {""}

    def of_rows(self, codes: Any) -> pa.ListArray:
        """Each row's names, from its position among the cells; none where that is -1."""
        return self.lists.take(pa.array(codes, mask=codes < 0)).fill_null([])


def split_cells(
    cells: list[str], known: Collection[str] = (), separator: str | None = None, *, is_long: bool = False
) -> SplitCells:
    """Split the distinct cells of a column. A cell that is a ``known`` label as it stands stays whole.

    Parameters
    ----------
    separator : found by default; "" leaves each cell one label
    is_long : whether the table has a line for each label, so that commas and spaces belong to the names

    Examples
    --------
    >>> split_cells(["cat; dog", "growth, slow"]).lists.to_pylist()
    [['cat', 'dog'], ['growth, slow']]
    """
    if separator is not None:
        return _split_at(cells, known, separator)
    unknown = _evidence([cell for cell in cells if cell and cell not in known])
    for style in STYLES:
        if unknown and (split := style(cells, unknown)):
            return split
    if not unknown:
        return _split_at(cells, known, "")
    separator = _known_separator(unknown, known) or _common_separator(unknown, is_long)
    split = _split_at(cells, known, separator)
    if separator and separator not in "|;" and not known:
        sign = {",": "Commas", " ": "Spaces"}.get(separator, f"The signs {separator}")
        split.notes.append(f"{sign} were taken to separate the labels in the column {{column}}.")
    if separator:
        _split_strays(split, known, SIGNS.replace(separator, ""))
    elif not known and not is_long:
        _note_spaces(split)
    return _as_positions(split) if separator in " ," else split


def chosen_labels(value: Mapping[str, Any]) -> list[str] | None:
    """The labels in one of Label Studio's results; None for any other record."""
    if isinstance(choices := value.get("choices"), list):
        return list(map(str, choices))
    if isinstance(paths := value.get("taxonomy"), list):
        return [" > ".join(map(str, steps)) if isinstance(steps, list) else str(steps) for steps in paths]
    return None


def _choices(cells: list[str], unknown: list[str]) -> SplitCells | None:
    def names(cell: str) -> list[str]:
        with suppress(ValueError, AttributeError, RecursionError):
            if CHOICES.match(cell):
                value = json.loads(cell)
                results = value if isinstance(value, list) else [value]
                return [label for result in results for label in chosen_labels(result) or ()]
        return [cell] if cell else []

    return SplitCells(list(map(names, cells)), "choices") if any(map(CHOICES.match, unknown)) else None


def _named_terms(cells: list[str], unknown: list[str]) -> SplitCells | None:
    if not all(cell.endswith("]") and " [GO:" in cell for cell in unknown):
        return None
    return SplitCells(list(map(NAMED_TERM.findall, cells)), separator="; ")


def _angles(cells: list[str], unknown: list[str]) -> SplitCells | None:
    tagged = set(filter(ANGLES.fullmatch, unknown))
    if 2 * len(tagged) <= len(unknown):
        return None
    lists = [re.findall("<([^<>]+)>", cell) if cell in tagged else [cell] if cell else [] for cell in cells]
    return SplitCells(lists, "angles")


def _printed(cells: list[str], unknown: list[str]) -> SplitCells | None:
    if not any(cell.endswith(("]", "}", ")")) for cell in unknown):
        return None
    is_from_r = any(cell.startswith('c("') for cell in unknown)  # R prints a single name bare
    is_quoted = any(cell.startswith(("['", '["')) and cell.endswith("]") for cell in unknown)
    if not is_from_r and not is_quoted and not all(PRINTED.fullmatch(NUMPY_SCALAR.sub(r"\1", c)) for c in unknown):
        return None
    style = "python"
    if is_from_r:
        style = "r"
    elif any(cell.startswith('["') for cell in unknown) and not any(cell.startswith("['") for cell in unknown):
        style = "json"
    elif all(cell.startswith("{") and not cell.startswith("{'") for cell in unknown):
        style = "braces"
    return _as_positions(SplitCells([_printed_names(NUMPY_SCALAR.sub(r"\1", cell)) for cell in cells], style))


STYLES: tuple[Callable[[list[str], list[str]], SplitCells | None], ...] = (_choices, _named_terms, _angles, _printed)
"""Each gets all cells and a sample of those that are no known label, and splits them if it recognises their style."""


def _printed_names(cell: str) -> list[str]:
    if "\\" in cell and cell.startswith("["):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return list(map(str, json.loads(cell) if cell.startswith('["') else ast.literal_eval(cell)))
    if not PRINTED.fullmatch(cell):
        return [] if cell in ("", "character(0)") else [cell]
    inside = cell.lstrip("cset")[1:-1]
    if re.fullmatch(r"[\d\s.,]*", inside):
        return re.findall(r"[\d.]+", inside)
    found = re.findall(rf"{QUOTED}|([^,\s][^,]*)", inside)
    names = [(single + double + bare).strip() for single, double, bare in found if bare not in ("None", "null", "nan")]
    return list(filter(None, names))


def _as_positions(split: SplitCells) -> SplitCells:
    """Vectors of 0 and 1 mark the labels by position. A list of the names 0 and 1 would never repeat one."""
    if not split.distinct_names <= {*FLAGS, "0.", "1."}:
        return split
    vectors = [[FLAGS[name.rstrip(".")] for name in names if name] for names in split.lists.to_pylist()]
    if len(set(map(len, filter(None, vectors)))) != 1 or all(len(set(marks)) == len(marks) for marks in vectors):
        return split
    lists = [[str(place) for place, mark in enumerate(marks) if mark] for marks in vectors]
    return SplitCells(lists, "vector", notes=["The 0/1 vectors in the column {column} name the labels by position."])


def _split_at(cells: list[str], known: Collection[str], separator: str) -> SplitCells:
    sign = separator.strip() or separator
    texts = pa.array(cells, pa.string())
    if sign:
        is_label = pa.array([cell in known for cell in cells], pa.bool_()) if known else False
        texts = pc.if_else(is_label, texts, pc.replace_substring(texts, sign, "\0"))
    pieces = pc.split_pattern(texts, "\0")
    lists = pa.ListArray.from_arrays(pieces.offsets, pc.utf8_trim_whitespace(pieces.values))
    text = "\n".join(cells[:SAMPLE])
    is_spaced = sign.strip() and 2 * text.count(f"{sign} ") > text.count(sign)
    return SplitCells(lists, separator=f"{sign} " if is_spaced else sign)


def _evidence(cells: list[str]) -> list[str]:
    """Enough cells to judge by: some from all over the column, and the first with each telling sign."""
    if len(cells) <= SAMPLE:
        return cells
    texts = pa.array(cells, pa.string())
    firsts = [pc.index(pc.match_substring(texts, sign), True).as_py() for sign in "|;,# {"]
    return cells[:: len(cells) // SAMPLE] + [cells[place] for place in firsts if place >= 0]


def _known_separator(cells: list[str], known: Collection[str]) -> str:
    """The sign that leaves most cells with known labels alone."""
    for sign in "|;,@# " if known else "":
        having = [cell for cell in cells[:1000] if sign in cell][:100]
        are_known = [all(canonical(name.strip()) in known for name in cell.split(sign)) for cell in having]
        if 2 * sum(are_known) > len(having) and 2 * len(having) > min(len(cells), 100):
            return sign
    return ""


def _common_separator(cells: list[str], is_long: bool) -> str:
    """The sign that most cells have. Names often hold commas, so those count little; # and spaces need evidence."""
    uses = {sign: sum(sign in cell for cell in cells) for sign in SIGNS}
    uses[","] = 0 if is_long or _commas_are_in_steps(cells) else -(-uses[","] // 4)
    if any(uses.values()):
        return max(uses, key=uses.__getitem__)
    text = "\n".join(cells)
    if is_long:
        return ""
    if "#" in text and not re.search(r"(?<![\w)])#|#(?!\w)", text):  # not C# or #1
        return "#"
    words = set(text.split())
    are_codes = all(map(CODE.fullmatch, words))
    is_few_words = 4 * len(words) <= len(cells) and not words & {">", "&", "and", "of", "-", "/"}
    return " " if " " in text and (are_codes or words <= set(cells) or is_few_words) else ""


def _note_spaces(split: SplitCells) -> None:
    """Say so if many labels of several words hold a word that is a label by itself."""
    names = split.distinct_names
    spaced = sorted(name for name in names if " " in name and " > " not in name)
    if 3 * sum(not names.isdisjoint(name.split()) for name in spaced) >= len(spaced) > 0:
        split.notes.append(f"Cells in the column {{column}} that were not split at their spaces: {examples(spaced)}.")


def _commas_are_in_steps(cells: list[str]) -> bool:
    """Whether the cells are paths such as "Pets > Food, Treats", in which no new path starts after a comma."""
    if 2 * sum(" > " in cell for cell in cells) <= len(cells):
        return False
    tops = {re.split("[>,]", cell)[0].strip() for cell in cells}
    starts = [piece.split(">")[0].strip() for cell in cells for piece in cell.split(",")[1:]]
    return 2 * sum(start in tops for start in starts) < len(starts)


def _split_strays(split: SplitCells, known: Collection[str], signs: str) -> None:
    """Where a few rows use another sign, split at it if that leaves only labels that other rows have."""
    names = split.distinct_names
    sign = re.compile(f"[{signs}]")
    strays = {name: [piece.strip() for piece in sign.split(name)] for name in sorted(names) if sign.search(name)}
    strays = {name: list(filter(None, pieces)) for name, pieces in strays.items() if name not in known}
    parted = {name: pieces for name, pieces in strays.items() if all(p in names or p in known for p in pieces)}
    if parted:
        cells = split.lists.to_pylist()
        split.lists = pa.array(
            [[piece for name in cell for piece in parted.get(name, [name])] for cell in cells], LISTS
        )
        split.notes.append(f"Lists in the column {{column}} that were split at another sign: {examples(list(parted))}.")
    if whole := [name for name in strays if name not in parted]:
        split.notes.append(
            f"Labels in the column {{column}} that hold a separator but were kept whole: {examples(whole)}."
        )

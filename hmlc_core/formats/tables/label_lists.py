"""Cells that list several labels: between separators, or as Python, R, SQL and annotation tools print a list."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.formats.cells import FLAGS, canonical, examples

__all__ = ["LISTS", "NAMED_TERM", "SplitCells", "chosen_labels", "entry_label", "split_cells"]

SIGNS = "|;,"
SAMPLE = 2000
LISTS = pa.list_(pa.string())
# Chinese and Japanese punctuation, and the line break of a spreadsheet's cell. Names hold them too, so they come last.
RARER_SIGNS = "\N{FULLWIDTH SEMICOLON}\N{IDEOGRAPHIC COMMA}\N{FULLWIDTH COMMA}\n"
SIGN_NAMES = {",": "Commas", " ": "Spaces", "\n": "Line breaks"}
QUOTED = r"""'([^']*)'|"([^"]*)\""""
INSIDE = r"""(?:'[^']*'|"[^"]*"|[^][(){};|])*+"""
PRINTED = re.compile(rf"\[{INSIDE}\]|\{{{INSIDE}\}}|(?:c|set|(?=.*,|\(\)))\({INSIDE}\)")
QUOTED_NAMES = re.compile(rf"(?:{QUOTED})(?:\s*[,;|]\s*(?:{QUOTED}))*+")
NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")
CODE = re.compile(r"\d+|\w+[.:/_-][\w./-]*\w")  # 12, GO:0003674, math.CO, hep-ph, a/b
ANGLES = re.compile(r"(<[^<>]+> ?)+")  # as Stack Exchange writes tags
RECORDS = re.compile(r"""\[\s*[\[{]\s*["']|\{\s*(["']).*?\1\s*:""")
JOINING_WORDS = {">", "->", "&", "-", "/", "and", "of"}
SMALL_WORDS = {*JOINING_WORDS, "or", "the", "a", "to", "for", "in", "on", "by", "with", "not"}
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
        sign = SIGN_NAMES.get(separator, f"The signs {separator}")
        split.notes.append(f"{sign} were taken to separate the labels in the column {{column}}.")
    if separator:
        _split_strays(split, known, SIGNS.replace(separator, ""))
    elif not known and not is_long:
        _note_unsplit(split)
    return _as_positions(split) if separator in " ," else split


def chosen_labels(value: Mapping[str, Any]) -> list[str] | None:
    """The labels in one of Label Studio's results; None for any other record."""
    if isinstance(choices := value.get("choices"), list):
        return list(map(str, choices))
    if isinstance(paths := value.get("taxonomy"), list):
        return [" > ".join(map(str, steps)) if isinstance(steps, list) else str(steps) for steps in paths]
    return None


def entry_label(entry: Any) -> Any:
    """An entry in a list of labels may be a record with a name, as GitHub's are, or the steps of a path."""
    if isinstance(entry, Mapping):
        return entry.get("name")
    is_path = isinstance(entry, list | tuple | np.ndarray) and all(isinstance(step, str) for step in entry)
    return " > ".join(entry) if is_path else entry


def _choices(cells: list[str], unknown: list[str]) -> SplitCells | None:
    def names(cell: str) -> list[str]:
        with suppress(ValueError, AttributeError, RecursionError):
            if CHOICES.match(cell):
                value = json.loads(cell)
                results = value if isinstance(value, list) else [value]
                return [label for result in results for label in chosen_labels(result) or ()]
        return [cell] if cell else []

    return SplitCells(list(map(names, cells)), "choices") if any(map(CHOICES.match, unknown)) else None


def _records(cells: list[str], unknown: list[str]) -> SplitCells | None:
    """Printed lists of records or of paths, and printed dicts from a label to its mark or from a code to its label."""

    def names(cell: str) -> list[str]:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            try:
                value = json.loads(cell)
            except ValueError:
                value = ast.literal_eval(cell)
            if isinstance(value, dict):
                return [mark if isinstance(mark, str) else str(key) for key, mark in value.items() if mark]
            if isinstance(value, list):
                return [name for name in map(entry_label, value) if isinstance(name, str)]
        return [cell] if cell else []

    if not any(map(RECORDS.match, unknown)) or not all(cell.startswith(("[", "{")) for cell in unknown):
        return None
    return SplitCells(list(map(names, cells)), "records")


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


def _quoted(cells: list[str], unknown: list[str]) -> SplitCells | None:
    """Names in quotes with no brackets around them, as in ``"a", "b"``."""
    in_quotes = list(filter(QUOTED_NAMES.fullmatch, unknown))
    if 2 * len(in_quotes) <= len(unknown):
        return None
    between = re.search(r"[,;|] ?", re.sub(QUOTED, "", "".join(in_quotes)))
    separator = between[0] if between else "; "
    name = re.compile(rf"{QUOTED}|([^{separator[0]}\s][^{separator[0]}]*)")
    lists = [["".join(parts).strip() for parts in name.findall(cell)] for cell in cells]
    return SplitCells(lists, "quoted", separator)


STYLES: tuple[Callable[[list[str], list[str]], SplitCells | None], ...] = (
    _choices,
    _records,
    _named_terms,
    _angles,
    _printed,
    _quoted,
)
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
    for sign in f"{SIGNS}{RARER_SIGNS}@# " if known else "":
        having = [cell for cell in cells[:1000] if sign in cell][:100]
        are_known = [all(canonical(name.strip()) in known for name in cell.split(sign)) for cell in having]
        if 2 * sum(are_known) > len(having) and 2 * len(having) > min(len(cells), 100):
            return sign
    return ""


def _common_separator(cells: list[str], is_long: bool) -> str:
    """The sign that most cells have. Names often hold commas, so those count little; # and spaces need evidence."""
    uses = {sign: sum(sign in cell for cell in cells) for sign in SIGNS}
    uses[","] = 0 if is_long or _commas_are_in_names(cells) else -(-uses[","] // 4)
    if any(uses.values()):
        return max(uses, key=uses.__getitem__)
    text = "\n".join(cells)
    if is_long:
        return ""
    if rarer := next((sign for sign in RARER_SIGNS if any(sign in cell for cell in cells)), ""):
        return rarer
    if between := next((sign for sign in "/+" if sign in text and _stand_in_any_place(cells, sign)), ""):
        return between
    if "#" in text and not re.search(r"(?<![\w)])#|#(?!\w)", text):  # not C# or #1
        return "#"
    return " " if " " in text and _words_are_labels(cells) else ""


def _stand_in_any_place(cells: list[str], sign: str) -> bool:
    """Whether the names after a sign also start cells, as in Drama/Comedy and Comedy/Horror. A path's steps do not."""
    lists = [[name.strip() for name in cell.split(sign)] for cell in cells]
    later = {name for names in lists for name in names[1:]}
    starting = {names[0] for names in lists if re.search(r"[^\W\d]{2}", names[0])}
    return len(later) > 2 and "" not in later and 3 * len(later & starting) > 2 * len(later)


def _words_are_labels(cells: list[str]) -> bool:
    """Whether the words are codes, stand alone too, are few, or are many tags in lower case that make no phrases."""
    text = " ".join(cells)
    uses = text.split()
    words = set(uses)
    are_few = 4 * len(words) <= len(cells) and not words & JOINING_WORDS
    are_tags = len(cells) >= 50 and text.islower() and not words & SMALL_WORDS
    recur = len(uses) >= 2.5 * len(cells) and len(uses) >= 2 * len(words)
    return all(map(CODE.fullmatch, words)) or words <= set(cells) or are_few or (are_tags and recur)


def _note_unsplit(split: SplitCells) -> None:
    """Say so if labels hold commas, or if many of several words hold a word that is a label by itself."""
    names = split.distinct_names
    if whole := sorted(name for name in names if "," in name):
        split.notes.append(f"Cells in the column {{column}} that were not split at their commas: {examples(whole)}.")
    spaced = sorted(name for name in names if " " in name and not re.search(" -?[>/] ", name))
    if 3 * sum(not names.isdisjoint(name.split()) for name in spaced) >= len(spaced) > 0:
        split.notes.append(f"Cells in the column {{column}} that were not split at their spaces: {examples(spaced)}.")


def _commas_are_in_names(cells: list[str]) -> bool:
    """Whether the cells are like "Loans, cards, or other", or "Pets > Food, Treats" with no new path after a comma."""
    having = [cell for cell in cells if "," in cell]
    if 2 * sum(re.search(", (and|or|&) ", cell) is not None for cell in having) > len(having):
        return True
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

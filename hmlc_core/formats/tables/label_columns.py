"""Find the columns of a table that hold the labels.

``RULES`` are tried in order. Each gives the choices that it sees: one is taken, and several are asked about.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, groupby

from hmlc_core.formats.cells import LABEL_PREFIX, LIST_NAME, are_names, canonical, examples, quoted
from hmlc_core.formats.options import UnclearInputError
from hmlc_core.formats.parsed_rows import Hints
from hmlc_core.formats.table_layout import level_number
from hmlc_core.formats.tables.columns import CellKind, Column
from hmlc_core.formats.tables.flag_columns import flag_stretches, unlike_pieces
from hmlc_core.formats.tables.label_lists import split_cells

__all__ = ["CATEGORY_NAME", "LEVEL_NAME", "TARGET_NAME", "TEXT_NAME", "label_roles"]

TARGET_NAME = re.compile(r"(?i)class|category|genre|topic|targets?|keywords?|codes|functions|y")
TEXT_NAME = re.compile(
    r"(?i)(.*[ _])?(text|abstract|title|description|body|content|comment|summary|review|plot|message)"
)
SLOT_NAME = re.compile(r"(?i)(label|tag|genre|topic|category|term)[ _]?\d+")
LEVEL_NAME = re.compile(
    r"(?i)(\w+[ _])?(level|lvl|l|tier|nivel|niveau|ebene|livello)[ _]?\d+"
    r"|(l|level[ _]?)\d[ _](name|category|label)"
)
CATEGORY_NAME = re.compile(
    r"(?i)(\w+[ _])?(cat|[ck]at[eé]gor(y|ie|[ií]a)|class)[ _]?\d+|(main[ _]|(sub[ _-]?)*)category"
)
PLAIN_LEVEL_NAME = re.compile(r"(?i)(level|category)[ _]?\d+")  # cat1 and l1 are as often features
GO_NAME = re.compile(r"(?i)gene ontology( ids| \(.*\))?")


@dataclass
class Choice:
    """Columns that could be the labels, and the role that they would have."""

    role: str
    columns: list[Column]
    is_guess: bool = False


@dataclass
class Candidates:
    """``free`` are the columns whose role is still open, and ``stated`` the roles that are not."""

    columns: list[Column]
    free: list[Column]
    stated: Mapping[str, str]
    hints: Hints

    @cached_property
    def stretches(self) -> list[list[Column]]:
        """The stretches of 0/1 columns."""
        return flag_stretches(self.columns, self.free, self.stated)

    @cached_property
    def blocks(self) -> list[list[Column]]:
        return [stretch for stretch in self.stretches if len(stretch) > 1]

    @cached_property
    def wordy(self) -> list[Column]:
        """The columns that could name labels."""
        if "label" in self.stated.values():
            return []
        return [c for c in self.free if not c.is_nearly_flag and c.kind not in (CellKind.DATE, CellKind.VECTOR)]


def label_roles(
    columns: list[Column], free: list[Column], stated: Mapping[str, str], hints: Hints, notes: list[str]
) -> dict[str, str]:
    """The roles of the label columns among the ``free`` ones; empty if nothing marks any as labels."""
    if prefixed := [column.name for column in free if LABEL_PREFIX.match(column.name)]:
        return dict.fromkeys(prefixed, "label")
    stated = {column.name: stated[column.name] for column in columns if column.name in stated}
    if hints.labels_elsewhere or {"label list", "level"} & set(stated.values()):
        return {}
    candidates = Candidates(columns, free, stated, hints)
    choices = next((found for rule in RULES if (found := rule(candidates))), [])
    if "label" in stated.values():
        marked = [choice for choice in choices if any(stated.get(column.name) == "label" for column in choice.columns)]
        choices = marked or (choices if len(choices) == 1 else [])
        return {c.name: "label" for choice in choices for c in choice.columns if c.name not in stated}
    if len(choices) > 1:
        raise _question(choices, columns)
    roles = {column.name: choice.role for choice in choices for column in choice.columns}
    if choices and choices[0].is_guess:
        notes.append(f"{GUESSES[choices[0].role]}: {examples(list(roles))}.")
    levels = [column.name for choice in _numbered_columns(candidates) for column in choice.columns]
    if choices and levels and roles.keys().isdisjoint(levels):
        notes.append(f"Numbered columns read as features, not labels: {examples(levels)}.")
    flags = [column.name for column in free if column.kind is CellKind.FLAG and column.name not in roles]
    if flags and "label" in roles.values() and not stated:
        notes.append(f"0/1 columns read as features, not labels: {examples(flags)}.")
    return roles


def _named_by_hierarchy(candidates: Candidates) -> list[Choice]:
    """The columns that the hierarchy names. A few 0/1 columns after them count too, so that a typo is reported."""
    known = {column for column in candidates.free if canonical(column.name) in candidates.hints.known}
    if not any(column.kind not in (CellKind.WORDS, CellKind.LIST) or column.is_nearly_flag for column in known):
        return []
    if not any(column.is_nearly_flag for column in known) and _headed_as_labels(candidates):
        return []  # a feature that happens to have a label's name
    labels = []
    for is_flag, group in groupby(candidates.free, lambda column: column.kind is CellKind.FLAG):
        stretch = list(dropwhile(lambda column: column not in known, group))
        named = [column for column in stretch if column in known]
        labels += stretch if is_flag and not candidates.hints.is_list and 2 * len(named) >= len(stretch) else named
    return [Choice("label", labels)]


def _go_columns(candidates: Candidates) -> list[Choice]:
    """UniProt has a column for each of GO's namespaces, and two for all of them."""
    columns = [column for column in candidates.wordy if GO_NAME.fullmatch(column.name)]
    return [Choice("label list", columns)] if columns else []


def _headed_as_labels(candidates: Candidates) -> list[Choice]:
    """A column headed labels, tags or the like. Beside a block of 0/1 columns it may as well be a feature."""
    named = [column for column in candidates.wordy if column.name.lower() in ("labels", "label")]
    named = named or [c for c in candidates.wordy if LIST_NAME.fullmatch(c.name) and c.kind is not CellKind.EMPTY]
    if len(candidates.columns) == 1:  # a heading alone is little evidence, unless it is one word
        named = [column for column in named if " " not in column.name or are_names(split_cells(column.sample).names)]
    if candidates.blocks and not candidates.hints.known and not any(column.has_lists for column in named):
        named = [column for column in named if column.name.lower() == "labels"]
    return [Choice("label list", [column, *_repeats(column, candidates.wordy)]) for column in named]


def _repeats(column: Column, others: list[Column]) -> list[Column]:
    """Labels.1, Labels.2 and so on, which were all headed Labels."""
    return [other for other in others if re.fullmatch(rf"{re.escape(column.name)}\.\d+", other.name)]


def _numbered_columns(candidates: Candidates) -> list[Choice]:
    """level1, level2 are the steps of a path, and label1, label2 are labels. Categories are steps if they nest."""
    for pattern in (LEVEL_NAME, CATEGORY_NAME, SLOT_NAME):
        columns = [column for column in candidates.wordy if pattern.fullmatch(column.name)]
        columns.sort(key=lambda column: level_number(column.name))
        if len(columns) < 2 or not _may_be_top_level(columns[0], candidates):
            continue
        above = set(columns[0].sample)
        below = set(columns[1].sample)
        if pattern is LEVEL_NAME or (pattern is CATEGORY_NAME and 4 * len(above & below) <= len(below)):
            return [Choice("level", columns, is_guess=True)]
        return [Choice("label list", columns, is_guess=True)]
    return []


def _may_be_top_level(column: Column, candidates: Candidates) -> bool:
    """Beside 0/1 columns, or with numbers for names, only the plainest headings count."""
    is_plain = PLAIN_LEVEL_NAME.fullmatch(column.name) is not None
    if column.kind is CellKind.WORDS:
        return is_plain or not candidates.blocks
    return is_plain and column.is_whole_numbers and not candidates.blocks


def _naming_known_labels(candidates: Candidates) -> list[Choice]:
    """A column most of whose names are in the hierarchy."""
    known = candidates.hints.known
    choices = []
    for column in candidates.wordy if known else ():
        if column.kind is not CellKind.NUMBER or column.is_whole_numbers or column.sample[0] in known:
            names = split_cells(column.sample, known).names
            if 2 * sum(canonical(name) in known for name in names) > len(names):
                choices.append(Choice("label list", [column], is_guess=True))
    return choices


def _flags_or_lists(candidates: Candidates) -> list[Choice]:
    """A block of 0/1 columns, or a column of lists."""
    lists = [Choice("label list", [column], is_guess=True) for column in candidates.wordy if _is_list_column(column)]
    blocks = candidates.blocks
    if len(blocks) == 1 and not lists:
        blocks = unlike_pieces(blocks[0]) or blocks
    return [Choice("label", block, is_guess=True) for block in blocks] + lists


def _is_list_column(column: Column) -> bool:
    return column.has_lists and are_names([column.name]) and not TEXT_NAME.fullmatch(column.name)


def _headed_as_target(candidates: Candidates) -> list[Choice]:
    """A column headed class, category or the like, that holds names or whole numbers."""
    named = [column for column in candidates.wordy if TARGET_NAME.fullmatch(column.name)]
    return [Choice("label list", [c], is_guess=True) for c in named if c.kind is CellKind.WORDS or c.is_whole_numbers]


def _breadcrumbs(candidates: Candidates) -> list[Choice]:
    """A column most of whose cells are paths such as a > b."""
    columns = [c for c in candidates.wordy if 2 * sum(" > " in cell for cell in c.sample) > len(c.sample)]
    return [Choice("label list", [c], is_guess=True) for c in columns if len(candidates.columns) > 1]


def _last_column(candidates: Candidates) -> list[Choice]:
    """A last column of 0 and 1, or of recurring names beside nothing but identifiers."""
    last = candidates.columns[-1]
    is_timed = any(column.kind is CellKind.DATE for column in candidates.columns)  # as the records of a log are
    if [last] in candidates.stretches and last.name.isidentifier() and not is_timed:
        return [Choice("label", [last], is_guess=True)]
    is_beside_items = len(candidates.columns) == 2 and candidates.free == candidates.wordy == [last]
    if is_beside_items and last.kind is CellKind.WORDS and last.distinct_share < 1 and last.name.isidentifier():
        return [Choice("label list", [last], is_guess=True)] if candidates.columns[0].name.isidentifier() else []
    return []


RULES: tuple[Callable[[Candidates], list[Choice]], ...] = (
    _named_by_hierarchy,
    _go_columns,
    _headed_as_labels,
    _numbered_columns,
    _naming_known_labels,
    _flags_or_lists,
    _headed_as_target,
    _breadcrumbs,
    _last_column,
)
GUESSES = {
    "label": "0/1 columns read as labels",
    "label list": "Columns read as the rows' labels",
    "level": "Columns read as the levels of a hierarchy, from the top",
}


def _question(choices: list[Choice], columns: list[Column]) -> UnclearInputError:
    ends = [dict.fromkeys([choice.columns[0].name, choice.columns[-1].name]) for choice in choices[:4]]
    spans = " or ".join(" to ".join(map(quoted, names)) for names in ends)
    last = choices[-1].columns
    by_count = f", or labels=-{len(last)} for the last of these" if last[-1] is columns[-1] else ""
    return UnclearInputError(
        f"{columns[0].places.files[0]}: the labels could be the columns {spans}.",
        "columns",
        f"Name them with labels=[…]{by_count}, or set the columns' roles.",
    )

"""Find the columns of a table that hold the labels.

``RULES`` are tried in order. Each gives the choices that it sees: one is taken, and several are asked about.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from itertools import dropwhile, groupby
from typing import NamedTuple

from hmlc_core.formats.cells import CATEGORY_NAME, LABEL_PREFIX, LEVEL_NAME, LIST_NAME, are_names, canonical, most
from hmlc_core.formats.guessing.clues import Clues
from hmlc_core.formats.guessing.flag_columns import flag_stretches, unlike_pieces
from hmlc_core.formats.guessing.list_styles import listed_names
from hmlc_core.formats.guessing.profiles import CellKind, Profile
from hmlc_core.formats.options import UnclearInputError
from hmlc_core.quoting import quoted
from hmlc_core.schema import level_number

__all__ = ["TARGET_NAME", "TEXT_NAME", "label_roles"]

TARGET_NAME = re.compile(r"(?i)class|category|genre|topic|targets?|keywords?|codes|functions|y")
TEXT_NAME = re.compile(
    r"(?i)(.*[ _])?(text|abstract|title|description|body|content|comment|summary|review|plot|message)"
)
SLOT_NAME = re.compile(r"(?i)(label|tag|genre|topic|category|term)[ _]?\d+")
PLAIN_LEVEL_NAME = re.compile(r"(?i)(level|category)[ _]?\d+")  # cat1 and l1 are as often features
GO_NAME = re.compile(r"(?i)gene ontology( ids| \(.*\))?")


class Choice(NamedTuple):
    """Columns that could be the labels, and the role that they would have."""

    columns: list[Profile]
    role: str = "label list"


class Candidates(NamedTuple):
    """What the rules look at.

    Attributes
    ----------
    free : the columns whose role is still open
    wordy : those of them that could name labels
    stretches : the stretches of 0/1 columns
    blocks : the stretches of more than one
    """

    columns: list[Profile]
    free: list[Profile]
    wordy: list[Profile]
    stretches: list[list[Profile]]
    blocks: list[list[Profile]]
    clues: Clues


def label_roles(columns: list[Profile], free: list[Profile], stated: Mapping[str, str], clues: Clues) -> dict[str, str]:
    """The roles of the label columns among the ``free`` ones; empty if nothing marks any as labels."""
    if prefixed := [column.name for column in free if LABEL_PREFIX.match(column.name)]:
        return dict.fromkeys(prefixed, "label")
    if clues.labels_elsewhere or {"label list", "level"} & set(stated.values()):
        return {}
    has_stated_flags = "label" in stated.values()
    wordy = [c for c in free if not c.is_nearly_flag and c.kind not in (CellKind.DATE, CellKind.VECTOR)]
    stretches = flag_stretches(columns, free, stated)
    blocks = [stretch for stretch in stretches if len(stretch) > 1]
    candidates = Candidates(columns, free, [] if has_stated_flags else wordy, stretches, blocks, clues)
    choices = next((found for rule in RULES if (found := rule(candidates))), [])
    if len(choices) > 1:
        if not has_stated_flags:
            raise _question(choices, columns)
        choices = [choice for choice in choices if any(stated.get(c.name) == "label" for c in choice.columns)]
    return {column.name: choice.role for choice in choices for column in choice.columns if column.name not in stated}


def _named_by_hierarchy(candidates: Candidates) -> list[Choice]:
    """The columns that the hierarchy names. A few 0/1 columns after them count too, so that a typo is reported."""
    known = {column for column in candidates.free if canonical(column.name) in candidates.clues.known}
    if not any(column.kind not in (CellKind.WORDS, CellKind.LIST) or column.is_nearly_flag for column in known):
        return []
    if not any(column.is_nearly_flag for column in known) and _headed_as_labels(candidates):
        return []  # a feature that happens to have a label's name
    labels = []
    for is_flag, group in groupby(candidates.free, lambda column: column.is_flag):
        stretch = list(dropwhile(lambda column: column not in known, group))
        named = [column for column in stretch if column in known]
        labels += stretch if is_flag and not candidates.clues.is_list and 2 * len(named) >= len(stretch) else named
    return [Choice(labels, "label")]


def _go_columns(candidates: Candidates) -> list[Choice]:
    """UniProt has a column for each of GO's namespaces, and two for all of them."""
    columns = [column for column in candidates.wordy if GO_NAME.fullmatch(column.name)]
    return [Choice(columns)] if columns else []


def _headed_as_labels(candidates: Candidates) -> list[Choice]:
    """A column headed labels, tags or the like. Beside a block of 0/1 columns it may as well be a feature."""
    named = [column for column in candidates.wordy if column.name.lower() in ("labels", "label")]
    named = named or [c for c in candidates.wordy if LIST_NAME.fullmatch(c.name) and c.kind is not CellKind.EMPTY]
    if len(candidates.columns) == 1:  # a heading alone is little evidence, unless it is one word
        named = [column for column in named if " " not in column.name or are_names(listed_names(column.sample))]
    if candidates.blocks and not candidates.clues.known and not any(column.has_lists for column in named):
        named = [column for column in named if column.name.lower() == "labels"]
    return [Choice([column, *_repeats(column, candidates.wordy)]) for column in named]


def _repeats(column: Profile, others: list[Profile]) -> list[Profile]:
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
            return [Choice(columns, "level")]
        return [Choice(columns)]
    return []


def _may_be_top_level(column: Profile, candidates: Candidates) -> bool:
    """Beside 0/1 columns, or with numbers for names, only the plainest headings count."""
    is_plain = PLAIN_LEVEL_NAME.fullmatch(column.name) is not None
    if column.is_words:
        return is_plain or not candidates.blocks
    return is_plain and column.is_whole_numbers and not candidates.blocks


def _naming_known_labels(candidates: Candidates) -> list[Choice]:
    """A column most of whose names are in the hierarchy."""
    known = candidates.clues.known
    return [
        Choice([column])
        for column in (candidates.wordy if known else ())
        if column.kind is not CellKind.NUMBER or column.is_whole_numbers or column.sample[0] in known
        if most(canonical(name) in known for name in listed_names(column.sample, known=known))
    ]


def _flags_or_lists(candidates: Candidates) -> list[Choice]:
    """A block of 0/1 columns, or a column of lists."""
    lists = [Choice([column]) for column in candidates.wordy if _is_list_column(column)]
    blocks = candidates.blocks
    if len(blocks) == 1 and not lists:
        blocks = unlike_pieces(blocks[0]) or blocks
    return [Choice(block, "label") for block in blocks] + lists


def _is_list_column(column: Profile) -> bool:
    return column.has_lists and are_names([column.name]) and not TEXT_NAME.fullmatch(column.name)


def _headed_as_target(candidates: Candidates) -> list[Choice]:
    """A column headed class, category or the like, that holds names or whole numbers."""
    named = [column for column in candidates.wordy if TARGET_NAME.fullmatch(column.name)]
    return [Choice([c]) for c in named if c.is_words or c.is_whole_numbers]


def _breadcrumbs(candidates: Candidates) -> list[Choice]:
    """A column most of whose cells are paths such as a > b."""
    columns = [c for c in candidates.wordy if most(" > " in cell for cell in c.sample)]
    return [Choice([c]) for c in columns if len(candidates.columns) > 1]


def _last_column(candidates: Candidates) -> list[Choice]:
    """A last column of 0 and 1, or of recurring names beside nothing but identifiers."""
    last = candidates.columns[-1]
    is_timed = any(column.kind is CellKind.DATE for column in candidates.columns)  # as the records of a log are
    if [last] in candidates.stretches and last.name.isidentifier() and not is_timed:
        return [Choice([last], "label")]
    is_beside_items = len(candidates.columns) == 2 and candidates.free == candidates.wordy == [last]
    if is_beside_items and last.is_words and last.distinct_share < 1 and last.name.isidentifier():
        return [Choice([last])] if candidates.columns[0].name.isidentifier() else []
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


def _question(choices: list[Choice], columns: list[Profile]) -> UnclearInputError:
    ends = [dict.fromkeys([choice.columns[0].name, choice.columns[-1].name]) for choice in choices[:4]]
    spans = " or ".join(" to ".join(map(quoted, names)) for names in ends)
    last = choices[-1].columns
    by_count = f", or labels=-{len(last)} for the last of these" if last[-1] is columns[-1] else ""
    return UnclearInputError(
        f"{columns[0].places.files[0]}: the labels could be the columns {spans}.",
        "columns",
        f"Name them with labels=[…]{by_count}, or set the columns' roles.",
    )

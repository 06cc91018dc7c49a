"""Tell the role of each column of a table from its name and cells."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, dropwhile, groupby

import numpy as np

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, PARTS, as_text, canonical, is_id_name, quoted
from hmlc_core.formats.labels import LABEL_PREFIX
from hmlc_core.formats.parsed_rows import Hints
from hmlc_core.formats.tables.columns import SAMPLE, Column
from hmlc_core.formats.tables.label_lists import split_names

__all__ = ["column_roles"]

SPLIT_NAME = re.compile(r"(?i)split|set|subset|part|partition|fold")
TEXT_NAME = re.compile(r"(?i)(.*[ _])?(text|abstract|title|description|body|content|comment|summary|review|plot)")
TARGET_NAME = re.compile(r"(?i)class|category|genre|topic|targets?|keywords?|codes?|functions?|y")
LABEL_NAME = re.compile(r"(?i)(label|lab|tag|class|target|y)([ _.-].+|\d+)")
FEATURE_NAME = re.compile(r"(?i)(x|f|att|attr|var)_?\d+|(feat|feature|word)([ _.:-].+|\d+)")
SLOT_NAME = re.compile(r"(?i)(label|tag|genre|topic|category|term)[ _]?\d+")
SERIES = re.compile(r"([^\W\d_]+[ _.:-]?)\d+")
PREFIXED = re.compile(r"([^\W\d_]{2,})[_=].+")
ADVICE = "Name them with labels=[…]{}, or set the columns' roles."
MANY = 100


def column_roles(file: str, columns: list[Column], hints: Hints) -> list[str]:
    """The roles, with the caller's own standing as they are. ``hints.seen`` gets them too."""
    roles = {column.name: hints.columns.get(column.name) or _feature_role(column) for column in columns}
    free = [column for column in columns if column.name not in hints.columns and roles[column.name] != "split"]
    try:
        stated = hints.stated_labels(file, list(roles))
        if stated is not None:
            listing = len(stated) == 1 and not any(c.kind == "flag" for c in free if c.name in stated)
            roles |= {c.name: "label list" if listing else "label" for c in free if c.name in stated}
            free = [column for column in free if column.name not in stated]
        key = None if "id" in roles.values() or len(columns) == 1 else _identifier(free, columns[0], hints)
        if key is None and len(free) == len(columns) == 2:
            items, labels = sorted(free, key=lambda column: bool(LIST_NAME.fullmatch(column.name)))
            key = items if _are_items_and_labels(items, labels) else None
        if key is not None:
            roles[key.name] = "id"
        if stated is None:
            roles |= _labels(file, columns, [column for column in free if column is not key], hints)
        roles |= {c.name: "text" for c in free if roles[c.name] in ("category", "ignore") and _lists_words(c)}
    finally:
        hints.seen |= {column.name: (roles[column.name], column.sample[:4]) for column in columns}
    return list(roles.values())


def _feature_role(column: Column) -> str:
    if column.kind in ("flag", "number") or column.name.startswith("feature:"):
        return "number"
    if column.kind != "word":
        return "ignore"
    if SPLIT_NAME.fullmatch(column.name) and all(value.lower() in PARTS for value in column.sample):
        return "split"
    words = sum(len(value.split()) for value in column.sample) / len(column.sample)
    if TEXT_NAME.fullmatch(column.name) or (words >= 3 and (words >= 6 or column.distinct_share > 0.5)):
        return "text"
    return "ignore" if len(column.cells) >= 30 and column.distinct_share > 0.9 else "category"


def _identifier(columns: list[Column], leftmost: Column, hints: Hints) -> Column | None:
    """The column that the other files refer to; else one named like an identifier; else a first column of names."""
    columns = [c for c in columns if not LIST_NAME.fullmatch(c.name) and not LABEL_PREFIX.match(c.name)]
    columns = [column for column in columns if canonical(column.name) not in hints.known or column is leftmost]
    named = [c for c in columns if is_id_name(c.name) and c.kind != "empty"]
    named = [c for c in named if c.kind == "word" or (c.kind != "flag" and not any("." in v for v in c.sample))]
    if leftmost in columns and (leftmost.name.lower() in ("id", "item") or leftmost.name == "column 1"):
        named.insert(0, leftmost)
    words = [column for column in columns if column.kind == "word"]
    if hints.items:
        shared = {c: sum(value in hints.items for value in c.sample) for c in [*named, *words]}
        if any(shared.values()):
            return max(shared, key=shared.__getitem__)
        numbers = [c for c in columns if c.kind == "number" and not named and c.distinct_share >= 1]
        named += [c for c in numbers if 2 * sum(value in hints.items for value in c.sample) > len(c.sample)]
    named = [c for c in named if c is leftmost or (c.distinct_share > 0.9 and not TARGET_NAME.fullmatch(c.name))]
    if named:
        return named[0]
    if hints.labels_only and leftmost in columns and leftmost.kind == "number" and not leftmost.is_nearly_flag:
        return leftmost if all(map(str.isdigit, leftmost.sample)) else None
    if (
        (len(columns) > 1 or len(leftmost.cells) > 3)
        and leftmost in words
        and leftmost.distinct_share >= 1
        and _feature_role(leftmost) != "text"
    ):
        return None if _has_lists(leftmost) else leftmost
    return None


def _are_items_and_labels(items: Column, labels: Column) -> bool:
    """Whether two columns are a long table: items recur, but never with the same label."""
    is_named = labels.kind == "word" or LIST_NAME.fullmatch(labels.name)
    if not is_named or _feature_role(items) == "text" or items.kind == "flag" or _has_lists(labels):
        return False
    if is_id_name(items.name) and LIST_NAME.fullmatch(labels.name):
        return True
    pairs = list(zip(*(column.text.slice(0, SAMPLE).to_pylist() for column in (items, labels)), strict=True))
    is_measured = items.kind == "number" and (labels.name == "labels" or not all(map(str.isdigit, items.sample)))
    return not is_measured and len(dict(pairs)) < len(set(pairs)) == len(pairs)


def _labels(file: str, columns: list[Column], free: list[Column], hints: Hints) -> dict[str, str]:
    """The labels among the ``free`` columns, by the most telling sign that the table shows."""
    if prefixed := [column for column in free if LABEL_PREFIX.match(column.name)]:
        return {column.name: "label" for column in prefixed}
    chosen = {hints.columns.get(column.name) for column in columns}
    if hints.labels_elsewhere or "label list" in chosen:
        return {}
    if any(canonical(c.name) in hints.known and (c.kind != "word" or c.is_nearly_flag) for c in free):
        return dict.fromkeys(_named_by_hierarchy(free, hints), "label")
    runs = _runs_of_flags(columns, free, hints)
    blocks = [run for run in runs if len(run) > 1]
    others = [] if "label" in chosen else [c for c in free if not c.is_nearly_flag and c.kind != "date"]
    slots = [column.name for column in others if SLOT_NAME.fullmatch(column.name) and column.kind == "word"]
    if len(slots) > 1 and not blocks:
        return dict.fromkeys(slots, "label list")
    if named := _named_lists(others, hints, beside_block=bool(blocks)):
        choices = [[column] for column in named]
    else:
        lists = [[column] for column in others if _has_lists(column)]
        targets = [[column] for column in others if TARGET_NAME.fullmatch(column.name)]
        is_sole = len(free) == 1 and (len(columns) == 2 or (len(columns) == 1 and free[0].distinct_share < 1))
        choices = blocks + lists or targets or runs or [[c] for c in others if is_sole and c.kind == "word"]
    role = "label" if choices and choices[0] in runs else "label list"
    if len(choices) == 1 and role == "label":
        choices = _unlike_halves(choices[0]) or _around_categories(choices[0]) or _around_words(choices[0]) or choices
        choices = _with_stated_labels(choices, hints) or choices
    if len(choices) == 1:
        return {column.name: role for column in choices[0] if column.name not in hints.columns}
    if choices and "label" not in chosen:
        spans = [" to ".join(dict.fromkeys([quoted(run[0].name), quoted(run[-1].name)])) for run in choices[:4]]
        last = f", or labels=-{len(choices[-1])} for the last of these" * (choices[-1][-1] is columns[-1])
        raise InputError(f"{file}: the labels could be the columns {' or '.join(spans)}. {ADVICE.format(last)}")
    return {}


def _runs_of_flags(columns: list[Column], free: list[Column], hints: Hints) -> list[list[Column]]:
    """The stretches of 0/1 columns that could be labels. Names such as label_a or x12 narrow them down."""
    flags = [column for column in free if column.is_nearly_flag]
    named = [column for column in flags if LABEL_NAME.fullmatch(column.name)]
    measured = {_stem(SERIES, c) for c in free if c.kind == "number" and not c.is_nearly_flag} - {""}
    unnamed = [c for c in flags if not FEATURE_NAME.fullmatch(c.name) and _stem(SERIES, c) not in measured]
    likely = set(named if len(named) > 1 else unnamed or flags)
    likely.update(column for column in columns if hints.columns.get(column.name) == "label")
    kept = [column for column in columns if column in likely or not column.is_nearly_flag]
    return [list(run) for is_flag, run in groupby(kept, likely.__contains__) if is_flag]


def _unlike_halves(run: list[Column]) -> list[list[Column]]:
    """A stretch of 0/1 columns in two, if its cells or its names change style just once, as from features to labels."""
    names = {column.name for column in run}

    def family(column: Column) -> str:
        stem = _stem(SERIES, column)
        # One letter and a number is a label's code as often as not, unless the numbers count up.
        is_series = len(stem) > 1 or {f"{stem}1", f"{stem}2", f"{stem}3"} <= names
        return stem.rstrip("_") if stem and is_series else _stem(PREFIXED, column)

    sizes = Counter(map(family, run))
    spellings = [{re.sub(r"[\d.,]+", "0", value.lower()) for value in column.sample} for column in run]
    is_pure = all("0" not in spelt or len(spelt) == 1 for spelt in spellings)
    for styles in (
        [bool(spelt & {"yes", "no", "y", "n"}) + 2 * bool(spelt & {"true", "false"}) for spelt in spellings],
        [family(column) if sizes[family(column)] > 1 else "" for column in run],
    ):
        changes = [place for place in range(1, len(run)) if styles[place] != styles[place - 1]]
        if len(changes) == 1 and len(run) > 2 and is_pure:
            return [run[: changes[0]], run[changes[0] :]]
    return []


def _around_categories(run: list[Column]) -> list[list[Column]]:
    """A stretch of 0/1 columns in pieces, if some of it spells out a category: site=a, or site_a with one 1 a row."""
    coded = {column for column in run if re.fullmatch(r".*[^\s<>=]=[^\s=].*", column.name)}
    for stem, group in groupby(run, lambda column: column.name.rpartition("_")[0]):
        family = [column for column in group if stem and column.kind == "flag"]
        if 1 < len(family) < len(run) and len(family[0].cells) >= 30 and np.all(sum(c.numbers() for c in family) == 1):
            coded.update(family)
    pieces = [list(piece) for _, piece in groupby(run, coded.__contains__)]
    return pieces if len(pieces) > 1 else []


def _around_words(run: list[Column]) -> list[list[Column]]:
    """A long stretch of 0/1 columns in two, if one end is a bag of words: alone in lower case, or sorted."""
    names = [column.name for column in run]
    if len(run) <= MANY or names == sorted(names):
        return []
    cases = [place for place in range(1, len(run)) if _is_lower(names[place]) != _is_lower(names[place - 1])]
    restarts = [place for place in range(1, len(run)) if names[place][0] < names[place - 1][0]]
    for changes in (cases if len(cases) == 1 else [], restarts):
        for place, words in ((changes[0], names[: changes[0]]), (changes[-1], names[changes[-1] :])) if changes else ():
            is_bag = all(map(_is_lower, words)) and sum(map(str.isalpha, words)) >= MANY
            if is_bag and len(words) + 1 < len(run):
                return [run[:place], run[place:]]
    return []


def _is_lower(name: str) -> bool:
    return name == name.lower()


def _with_stated_labels(runs: list[list[Column]], hints: Hints) -> list[list[Column]]:
    """As one run, those of which the caller calls some column a label."""
    stated = [run for run in runs if any(hints.columns.get(column.name) == "label" for column in run)]
    return [list(chain(*stated))] if stated else []


def _stem(pattern: re.Pattern[str], column: Column) -> str:
    found = pattern.fullmatch(column.name)
    return found[1] if found else ""


def _named_lists(columns: list[Column], hints: Hints, beside_block: bool) -> list[Column]:
    """The columns whose heading, or whose cells by the hierarchy, say that they list labels."""
    named = (
        [column for column in columns if column.name.lower() in ("labels", "label")]
        or [column for column in columns if LIST_NAME.fullmatch(column.name)]
        or [column for column in columns if hints.known and _names_known_labels(column, hints)]
    )
    if beside_block and not hints.known and not any(map(_has_lists, named)):
        return [column for column in named if column.name.lower() == "labels"]
    return named


def _named_by_hierarchy(columns: list[Column], hints: Hints) -> list[str]:
    """The columns that the hierarchy names. A few 0/1 columns after them count too, so that a typo is reported."""
    labels = []
    for is_flag, group in groupby(columns, lambda column: column.kind == "flag"):
        run = list(dropwhile(lambda name: canonical(name) not in hints.known, (column.name for column in group)))
        known = [name for name in run if canonical(name) in hints.known]
        labels += run if is_flag and not hints.is_list and 2 * len(known) >= len(run) else known
    return labels


def _names_known_labels(column: Column, hints: Hints) -> bool:
    names = [name for names in split_names(column.sample, hints.known) for name in names]
    return 2 * sum(name in hints.known for name in names) > len(names)


def _lists_words(column: Column) -> bool:
    """Whether a feature lists codes, such as protein domains, each of which should count by itself."""
    return re.search(r"\w\w ?[;|] ?\w\w", "\n".join(column.sample)) is not None and _has_lists(column)


def _has_lists(column: Column) -> bool:
    """Whether cells list short names that recur in other cells."""
    if column.kind != "word" and not LIST_NAME.fullmatch(column.name):
        return False
    lists = split_names([text for text in as_text(column.cells.unique()[:SAMPLE]).to_pylist() if text], ())
    names = [name for names in lists for name in names]
    is_short = sum(len(name.split()) for name in names) <= 3 * len(names)
    recur = len(set(names)) < 0.9 * len(names)
    return len(names) > len(lists) and is_short and recur

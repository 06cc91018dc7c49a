"""Stretches of 0/1 columns, and the signs that one holds features as well as labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from hmlc_core.formats.guessing.profiles import CellKind, Profile

__all__ = ["flag_stretches", "unlike_pieces"]

LABEL_NAME = re.compile(r"(?i)(label|lab|tag|class|target|y)([ _.-].+|\d+)")
FEATURE_NAME = re.compile(r"(?i)(x|f|att|attr|var)_?\d+|(feat|feature|word)([ _.:-].+|\d+)")
SERIES = re.compile(r"([^\W\d_]+[ _.:-]?)\d+")
PREFIXED = re.compile(r"([^\W\d_]{2,})[_=].+")
MANY_WORDS = 100


def flag_stretches(columns: list[Profile], free: list[Profile], stated: Mapping[str, str]) -> list[list[Profile]]:
    """The stretches of 0/1 columns that could be labels. Names such as label_a or x12 narrow them down."""
    flags = [column for column in free if column.is_nearly_flag]
    named = [column for column in flags if LABEL_NAME.fullmatch(column.name)]
    measured = {_stem(SERIES, c) for c in free if c.kind is CellKind.NUMBER and not c.is_nearly_flag} - {""}
    unnamed = [c for c in flags if not FEATURE_NAME.fullmatch(c.name) and _stem(SERIES, c) not in measured]
    likely = set(named if len(named) > 1 else unnamed or flags)
    likely.update(column for column in columns if stated.get(column.name) == "label")
    kept = [column for column in columns if column in likely or not column.is_nearly_flag]
    return [list(stretch) for is_flag, stretch in groupby(kept, likely.__contains__) if is_flag]


def unlike_pieces(stretch: list[Profile]) -> list[list[Profile]]:
    """A stretch in pieces, if some sign sets a part of it apart; otherwise nothing."""
    signs = (_by_spelling, _by_family, _around_categories, _around_words)
    return next((pieces for sign in signs if len(stretch) > 2 and (pieces := sign(stretch))), [])


def _by_spelling(stretch: list[Profile]) -> list[list[Profile]]:
    """yes and no up to some column, and 0 and 1 from there."""
    spellings = {"yes": "yes", "no": "yes", "y": "yes", "n": "yes", "true": "true", "false": "true"}
    styles = [{spellings.get(value.lower(), "1") for value in column.sample} for column in stretch]
    return _halves(stretch, styles) if all(len(style) == 1 for style in styles) else []


def _by_family(stretch: list[Profile]) -> list[list[Profile]]:
    """w1, w2, w3 or sex_f, sex_m up to some column, and other names from there."""
    names = {column.name for column in stretch}

    def family(column: Profile) -> str:
        stem = _stem(SERIES, column)
        # One letter and a number is a label's code as often as not, unless the numbers count up.
        is_series = len(stem) > 1 or {f"{stem}1", f"{stem}2", f"{stem}3"} <= names
        return stem.rstrip("_") if stem and is_series else _stem(PREFIXED, column)

    families = list(map(family, stretch))
    sizes = Counter(families)
    return _halves(stretch, [name if sizes[name] > 1 else "" for name in families])


def _around_categories(stretch: list[Profile]) -> list[list[Profile]]:
    """Columns that spell out a category: site=a, or site_a and site_b with one 1 in each row."""
    coded = {column for column in stretch if re.fullmatch(r".*[^\s<>=]=[^\s=].*", column.name)}
    for stem, group in groupby(stretch, lambda column: column.name.rpartition("_")[0]):
        family = [column for column in group if stem and column.is_flag]
        if (
            1 < len(family) < len(stretch)
            and len(family[0]) >= 30
            and np.all(sum(c.numbers(has_marks=True) for c in family) == 1)
        ):
            coded.update(family)
    pieces = [list(piece) for _, piece in groupby(stretch, coded.__contains__)]
    return pieces if len(pieces) > 1 else []


def _around_words(stretch: list[Profile]) -> list[list[Profile]]:
    """A bag of words at one end: many names that alone are in lower case, or alone are sorted."""
    names = [column.name for column in stretch]
    if len(stretch) <= MANY_WORDS or names == sorted(names):
        return []
    is_lower = [name == name.lower() for name in names]
    cases = _changes(is_lower)
    restarts = [place for place in range(1, len(names)) if names[place][0] < names[place - 1][0]]
    for changes in filter(None, [len(cases) == 1 and cases, restarts]):
        for place, end in ((changes[0], slice(changes[0])), (changes[-1], slice(changes[-1], None))):
            is_bag = all(is_lower[end]) and sum(map(str.isalpha, names[end])) >= MANY_WORDS
            if is_bag and len(names[end]) + 1 < len(names):
                return [stretch[:place], stretch[place:]]
    return []


def _halves(stretch: list[Profile], styles: Sequence[object]) -> list[list[Profile]]:
    """The stretch in two, if its style changes just once."""
    changes = _changes(styles)
    return [stretch[: changes[0]], stretch[changes[0] :]] if len(changes) == 1 else []


def _changes(styles: Sequence[object]) -> list[int]:
    return [place for place in range(1, len(styles)) if styles[place] != styles[place - 1]]


def _stem(pattern: re.Pattern[str], column: Profile) -> str:
    found = pattern.fullmatch(column.name)
    return found[1] if found else ""

"""Tell each file's format from its content, and its role from its content and name."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, LIST_NAME, NUMBER, PARTS, canonical, quoted
from hmlc_core.formats.grid import Grid
from hmlc_core.formats.ontology import ARROW, SCHEME_LINE, is_hierarchy_header, is_names_header, path_separator
from hmlc_core.formats.records import is_binary_table
from hmlc_core.formats.scores import is_long_scores, is_wide_scores
from hmlc_core.formats.sources import File
from hmlc_core.formats.tables import lacks_header, marks_labels

__all__ = ["FILE_ROLES", "ROW_ROLES", "Input", "assign_roles", "refine_roles"]

FILE_ROLES = {
    "data": "all the rows",
    "train": "the training rows",
    "valid": "the validation rows",
    "test": "the test rows",
    "annotations": "the labels of the rows in another file",
    "hierarchy": "which label lies under which",
    "labels": "the list of labels, or their names",
    "scores": "the scores of your own model",
    "ignore": "left out",
}
ROW_ROLES = ("data", "train", "valid", "test")
POSSIBLE = {
    "ARFF": ROW_ROLES,
    "LIBSVM": ROW_ROLES,
    "Mulan XML": ("labels", "hierarchy"),
    "OBO": ("hierarchy",),
    "GAF": ("annotations",),
    "FunCat scheme": ("labels",),
    "table": tuple(FILE_ROLES),
}
SIGNS = {
    "ARFF": r"(?im)^[ \t]*@(relation|attribute)\s",
    "Mulan XML": r"\A\s*<(\?xml|!|labels|\w+:labels)",
    "OBO": r"(?m)^[ \t]*(\[Term\][ \t]*$|format-version:)",
    "GAF": r"(?m)^(!gaf-version|(?:[^\t\n]*\t){4}GO:\d{7}(?:\t[^\t\n]*){10})",
    "LIBSVM": rf"\A(?:[\d, \t]*+(?:#.*)?\n)*+[ \t]*"
    rf"(?:[\w.-]++(?:, ?[\w.-]++)*+[ \t]++)?\d++:{NUMBER}(?:[ \t]+[\d#]|[ \t]*(?:\n|\Z))",
}
HIERARCHY_WORDS = {"hierarchy", "hier", "edges", "edge", "tree", "dag", "taxonomy", "ontology", "parents", "paths"}
SCORE_WORDS = {"scores", "score", "predictions", "preds", "pred", "probabilities", "probs", "proba", "submission"}
LABEL_WORDS = {"y", "labels", "annotations", "terms", "targets", "truth", "tags"}
PAPERWORK = re.compile(r"(?i)(.*/)?(readme|licen[cs]e|citation|changelog)(\.(md|txt|rst|cff|html|pdf))?")


class Input:
    """A file with its format and role."""

    def __init__(self, file: File) -> None:
        self.file, self.name, self.grid = file, file.name, Grid(file)
        self.role = ""
        self.is_stated = False

    @cached_property
    def format(self) -> str:
        if is_binary_table(self.file):
            return "table"
        start = self.file.text[:200_000]
        if found := next((name for name, sign in SIGNS.items() if re.search(sign, start)), None):
            return found
        lines = [line for line in start.split("\n")[:50] if line.strip() and not line.startswith("#")]
        is_scheme = all(map(SCHEME_LINE.fullmatch, lines)) and any(line[2:3] == "." for line in lines)
        return "FunCat scheme" if is_scheme else "table"

    @property
    def description(self) -> str:
        """The format, for a reader."""
        try:
            return self.grid.records.format if self.format == "table" else self.format
        except InputError:
            return "unreadable"

    @property
    def part(self) -> str | None:
        """The part that the name speaks of."""
        parts = [PARTS[word] for word in self.file.words if word in PARTS]
        return None if not parts else "train" if parts[-2:] == ["train", "valid"] else parts[-1]

    def is_named(self, words: set[str]) -> bool:
        return not words.isdisjoint(self.file.words)


def assign_roles(inputs: list[Input], stated: Mapping[str, str], beside_data: bool) -> None:
    """Find the files that describe the labels. The others are "data" until ``refine_roles`` knows better."""
    for item in inputs:
        item.is_stated = item.name in stated
        if stated.get(item.name) == "ignore" or (
            not item.is_stated and len(inputs) > 1 and PAPERWORK.fullmatch(item.name)
        ):
            item.role = "ignore"
        elif item.is_stated:
            item.role = stated[item.name]
            if item.role not in POSSIBLE[item.format]:
                raise InputError(f"{item.name} is in {item.format} format, so its role cannot be {quoted(item.role)}.")
        else:
            alone = len(inputs) == 1 and not beside_data
            item.role = _table_role(item, alone) if item.format == "table" else POSSIBLE[item.format][0]
            if beside_data and item.role == "data" and item.format == "table" and len(item.grid.head[0]) == 2:
                item.role = "hierarchy"


def refine_roles(inputs: list[Input], known: Collection[str], beside_data: bool) -> None:
    """Among the files of rows, tell scores and annotations from data, and the parts from each other."""
    guessed = [item for item in inputs if item.role == "data" and not item.is_stated]
    for item in guessed:
        if item.format == "table" and (
            is_wide_scores(item.grid, known) or (len(inputs) + beside_data > 1 and _seems_scores(item, known))
        ):
            item.role = "scores"
    rows = [item for item in inputs if item.role in ROW_ROLES]
    tables = [item for item in rows if item in guessed and item.format == "table"]
    named = [item for item in tables if item.is_named(LABEL_WORDS) and _holds_only_labels(item)]
    for labelled in (named, [item for item in tables if _holds_only_labels(item)]):
        others = [item for item in rows if item not in labelled]
        if labelled and others and not any(_share_columns(one, other) for one in labelled for other in others):
            for item in labelled:
                item.role = "annotations"
            rows = others
            break
    if len(rows) > 1:
        for item in rows:
            item.role = item.part or item.role if item in guessed else item.role
        if unclear := [item.name for item in rows if item in guessed and item.role == "data"]:
            raise InputError(
                f"The role of {unclear[0]} is unclear beside {next(i.name for i in rows if i.name != unclear[0])}. "
                f'Say whether it is train, valid, test or something else, as in roles={{"{unclear[0]}": "train"}}.'
            )


def _table_role(item: Input, alone: bool) -> str:
    header, *rows = head = item.grid.head
    if marks_labels(item.grid):
        return "data"
    if is_hierarchy_header(header):
        return "hierarchy"
    if is_long_scores(item.grid):
        return "scores"
    if alone:
        return "data"
    if len(header) == 1:
        lines = [line for (line,) in head]
        is_set = len(set(lines)) == len(lines) and not any(re.search("[|;]", line) for line in lines)
        if any(map(ARROW.search, lines)) or item.is_named(HIERARCHY_WORDS) or (is_set and path_separator(lines)):
            return "hierarchy"
        return "labels" if is_set and item.part is None else "data"
    if is_names_header(header):
        return "labels"
    if len(header) == 3 and all(row[1] in ("->", "→", ">") for row in head):
        return "hierarchy"
    if len(header) == 2 and not any(map(LIST_NAME.fullmatch, header)):
        linked = {row[0] for row in head} & {row[1] for row in head} - set(FLAGS)
        if item.is_named(HIERARCHY_WORDS) or (linked and not all(cell.isdigit() for row in rows for cell in row)):
            return "hierarchy"
    return "data"


def _seems_scores(item: Input, known: Collection[str]) -> bool:
    """Whether a table is named like scores, and holds nothing but numbers beside one column of identifiers."""
    if not item.is_named(SCORE_WORDS):
        return False
    columns = list(zip(*item.grid.head[1:], strict=True))
    wordy = sum(any(re.search(r"[^\d\s.,eE+-]", cell) for cell in cells) for cells in columns)
    fits = not known or 2 * sum(canonical(name) in known for name in item.grid.head[0]) >= len(columns)
    return wordy <= 1 and fits and not marks_labels(item.grid)


def _holds_only_labels(item: Input) -> bool:
    header, *rows = item.grid.head
    if lacks_header(item.grid) or (len(header) <= 2 and any(map(LIST_NAME.fullmatch, header))):
        return True
    if len(header) == 3 and LIST_NAME.fullmatch(header[1]) and item.grid.is_long:
        return True
    return len(header) > 1 and all(cell.lower() in FLAGS or not cell for row in rows for cell in row[1:])


def _share_columns(one: Input, other: Input) -> bool:
    """Whether two files have more than an identifier in common, as the parts of one table do."""
    return other.format == "table" and len(set(one.grid.head[0]) & set(other.grid.head[0])) > 1

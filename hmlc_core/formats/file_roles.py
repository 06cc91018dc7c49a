"""Tell each file's role from its content, its name and the files beside it."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import FLAGS, LIST_NAME, NUMBER, canonical, is_id_name, quoted
from hmlc_core.formats.kinds import Input
from hmlc_core.formats.readers.scores import is_long_scores, is_wide_scores
from hmlc_core.formats.readers.taxonomy import ARROW, edge_columns, is_hierarchy_header, is_names_header, path_separator
from hmlc_core.formats.tables.layouts import ABOUT_A_LABEL, lacks_header, marks_labels

__all__ = ["FILE_ROLES", "ROW_ROLES", "assign_roles", "refine_roles"]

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
HIERARCHY_WORDS = {"hierarchy", "hier", "edges", "edge", "tree", "dag", "taxonomy", "ontology", "parents", "paths"}
SCORE_WORDS = {"scores", "score", "predictions", "preds", "pred", "probabilities", "probs", "proba", "submission"}
LABEL_WORDS = {"y", "labels", "annotations", "terms", "targets", "truth", "tags"}
GLUED_PART = "train|valid|test"
PAPERWORK = re.compile(r"(?i)(.*/)?(readme|licen[cs]e|citation|changelog)(\.(md|txt|rst|cff|html|pdf))?")


def assign_roles(inputs: list[Input], stated: Mapping[str, str], beside_data: bool) -> None:
    """Find the files that describe the labels. The others are "data" until ``refine_roles`` knows better."""
    alone = len(inputs) == 1 and not beside_data
    for item in inputs:
        item.is_stated = item.name in stated
        item.role = stated.get(item.name, "ignore" if len(inputs) > 1 and PAPERWORK.fullmatch(item.name) else "")
    for item in inputs:
        if not item.role:
            item.role = _table_role(item, alone) if item.format == "table" else POSSIBLE[item.format][0]
        elif item.role != "ignore" and item.role not in POSSIBLE[item.format]:
            raise InputError(f"{item.name} is in {item.format} format, so its role cannot be {quoted(item.role)}.")
    for item in _undecided(inputs):
        others = [other for other in inputs if other is not item and other.role in (*ROW_ROLES, "scores")]
        has_hierarchy = any(other.role == "hierarchy" for other in inputs)
        if len(item.grid.head[0]) == 2 and not has_hierarchy and (beside_data or _is_over_labels(item, others)):
            item.role = "hierarchy"


def refine_roles(inputs: list[Input], known: Collection[str]) -> None:
    """Among the files of rows, tell scores and annotations from data, and the parts from each other."""
    for item in _undecided(inputs):
        others = [other for other in inputs if other is not item and other.role in ROW_ROLES]
        named = known or {label for other in others if item.part is None for label in other.likely_labels}
        if is_wide_scores(item.grid, named) or _is_named_as_scores(item, known):
            item.role = "scores"
    rows = [item for item in inputs if item.role in ROW_ROLES]
    bare = [item for item in _undecided(inputs) if len(rows) > 1 and _holds_only_labels(item)]
    for labelled in ([item for item in bare if item.is_named(LABEL_WORDS)], bare):
        others = [item for item in rows if item not in labelled]
        if labelled and others and not any(_share_columns(one, other) for one in labelled for other in others):
            for item in labelled:
                item.role = "annotations"
            rows = others
            break
    guessed = [item for item in rows if not item.is_stated and len(rows) > 1]
    _tell_parts(guessed)
    for item in (item for item in guessed if item.role == "data"):
        raise InputError(
            f"The role of {item.name} is unclear beside {next(other.name for other in rows if other is not item)}. "
            f'Say whether it is train, valid, test or something else, as in roles={{"{item.name}": "train"}}.'
        )


def _tell_parts(inputs: list[Input]) -> None:
    """Names that differ only in a part's word are parts. The same name without one is the whole, as Mulan ships it."""
    stems = {re.sub(rf"(?i)[ ._-]?({GLUED_PART})", "", item.name, count=1) for item in inputs}
    for item in inputs:
        glued = re.search(GLUED_PART, item.name.lower()) if len(stems) == 1 else None
        item.role = item.part or (glued[0] if glued else "data")
    sizes = {item.role: len(item.file.content) for item in inputs}
    whole = sizes.pop("data", 0)
    if (
        len(stems) == 1
        and {"train", "test"} <= sizes.keys()
        and max(sizes.values()) < whole < 1.1 * sum(sizes.values())
    ):
        for item in inputs:
            item.role = "ignore" if item.role == "data" else item.role


def _undecided(inputs: list[Input]) -> list[Input]:
    return [item for item in inputs if item.role == "data" and not item.is_stated and item.format == "table"]


def _table_role(item: Input, alone: bool) -> str:
    header, *rows = head = item.grid.head
    if marks_labels(item.grid):
        return "data"
    if is_hierarchy_header(header) and not _is_data_after_all(header, rows):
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
    if len(header) == 3 and all(row[1] in ("->", "→", ">") or row[2] == "{}" for row in head):
        return "hierarchy"
    if len(header) == 2 and not any(map(LIST_NAME.fullmatch, header)):
        linked = {row[0] for row in head} & {row[1] for row in head} - set(FLAGS)
        is_named = item.is_named(HIERARCHY_WORDS) and item.part is None
        if is_named or (linked and not all(cell.isdigit() for row in rows for cell in row)):
            return "hierarchy"
    return "data"


def _is_data_after_all(header: list[str], rows: list[list[str]]) -> bool:
    """Whether columns named like the ends of edges are features beside the labels, or 0/1 labels themselves."""
    ends = [row[place] for place in edge_columns(header) or () for row in rows]
    return any(name.lower() in ("labels", "tags") for name in header) or (len(ends) > 2 and set(ends) <= FLAGS.keys())


def _is_over_labels(item: Input, others: list[Input]) -> bool:
    """Whether two columns are edges rather than items and labels, since another file has the rows and labels."""
    head = item.grid.head
    if is_id_name(head[0][0]) or any(map(LIST_NAME.fullmatch, head[0])) or item.part:
        return False
    parents, children = ({canonical(row[place]) for row in head} for place in (0, 1))
    for other in others:
        if is_wide_scores(item.grid, other.likely_labels):
            return False
        if other.format == "LIBSVM":
            return all(map(str.isdigit, {row[1] for row in head[1:]}))
        if other.format == "table" and other.grid.head[0] == head[0]:
            return False
        if other.format == "table" and len(head) > 1 and parents | children <= set(other.grid.head[0]):
            return True
        items = {row[0] for row in other.grid.head} if other.format == "table" else set()
        if (children - {"0", "1"}) & other.likely_labels and (parents & children or not parents & items):
            return True
    return False


def _is_named_as_scores(item: Input, known: Collection[str]) -> bool:
    """Whether a table is named like scores, and holds nothing but numbers beside one column of identifiers."""
    if not item.is_named(SCORE_WORDS) or marks_labels(item.grid):
        return False
    header, *rows = item.grid.head
    wordy = sum(any(re.search(r"[^\d\s.,eE+-]", cell) for cell in cells) for cells in zip(*rows, strict=True))
    fits = 2 * sum(canonical(name) in known for name in header) >= len(header) if known else not item.likely_labels
    return wordy <= 1 and fits


def _holds_only_labels(item: Input) -> bool:
    header, *rows = item.grid.head
    if lacks_header(item.grid) or (len(header) == 1 and LIST_NAME.fullmatch(header[0])):
        return True
    has_items = is_id_name(header[0]) or not all(re.fullmatch(NUMBER, row[0]) for row in rows) or item.grid.is_long
    if len(header) > 1 and LIST_NAME.fullmatch(header[1]) and has_items:
        return len(header) == 2 or item.grid.is_long or set(map(str.lower, header[2:])) <= ABOUT_A_LABEL
    return len(header) > 1 and all(cell.lower() in FLAGS or not cell for row in rows for cell in row[1:])


def _share_columns(one: Input, other: Input) -> bool:
    """Whether two files have more than an identifier in common, as the parts of one table do."""
    return other.format == "table" and len(set(one.grid.head[0]) & set(other.grid.head[0])) > 1

"""Tell the role of each column of a table from its heading and cells. ``label_columns`` finds the labels."""

from __future__ import annotations

import re

from hmlc_core.formats.cells import LABEL_PREFIX, LIST_NAME, PARTS, canonical, is_id_name, quoted
from hmlc_core.formats.options import UnclearInputError
from hmlc_core.formats.parsed_rows import Hints
from hmlc_core.formats.table_layout import LABEL_ROLES
from hmlc_core.formats.tables.columns import SAMPLE, CellKind, Column
from hmlc_core.formats.tables.label_columns import TARGET_NAME, TEXT_NAME, label_roles
from hmlc_core.formats.tables.long_tables import long_table_roles
from hmlc_core.formats.words import UNSPACED

__all__ = ["column_roles"]

SPLIT_NAME = re.compile(r"(?i)split|set|subset|part|partition|fold")
NUMBERING_NAME = re.compile(r"(?i)(.*[ _])?(#|no\.?|nr\.?|number|sku|uuid|guid|ref)|\w+#")
LABELS_AGAIN = re.compile(r"(?i)labels?[ _](names?|texts?|str|ids?)")  # as a feature, it would give the labels away
LABEL_STUDIO_COLUMNS = {"annotation_id", "annotator", "lead_time", "agreement"}


def column_roles(columns: list[Column], hints: Hints, notes: list[str]) -> list[str]:
    """The roles, with those that the user stated standing as they are. ``hints.seen`` gets them too."""
    stated = _tool_columns(columns) | ({} if hints.is_new_rows else long_table_roles(columns)) | dict(hints.columns)
    roles = {column.name: stated.get(column.name) or _feature_role(column) for column in columns}
    free = [column for column in columns if column.name not in stated and roles[column.name] != "split"]
    try:
        named = hints.stated_labels(columns[0].places.files[0], list(roles))
        labels = [column for column in free if column.name in (named or ())]
        is_one_list = len(named or ()) == 1 and not any(column.kind is CellKind.FLAG for column in labels)
        roles |= {column.name: "label list" if is_one_list else "label" for column in labels}
        free = [column for column in free if roles[column.name] not in ("label", "label list")]
        if "id" not in roles.values() and len(columns) > 1 and (key := _identifier(free, columns, hints)):
            roles[key.name] = "id"
            free.remove(key)
        spare = [column for column in free if _is_spare_identifier(column)]
        roles |= {column.name: "ignore" for column in spare}
        free = [column for column in free if not _is_spare_identifier(column)]
        if named is None:
            roles |= label_roles(columns, free, stated, hints, notes)
        for column in free:
            if LABELS_AGAIN.fullmatch(column.name) and roles[column.name] not in LABEL_ROLES:
                roles[column.name] = "ignore"
            elif roles[column.name] in ("category", "ignore") and _lists_codes(column):
                roles[column.name] = "text"
            if column.mixes_ones_and_ticks and not hints.is_new_rows and canonical(column.name) not in hints.known:
                raise UnclearInputError(
                    f"{column.places.files[0]}: the column {quoted(column.name)} has both 1 and X, which may be two "
                    "ways to say yes or two values of a category.",
                    "columns",
                    f'Give its role, as in columns={{{column.name!r}: "label"}}.',
                )
    finally:
        hints.seen |= {column.name: (roles[column.name], column.sample[:4]) for column in columns}
    return list(roles.values())


def _tool_columns(columns: list[Column]) -> dict[str, str]:
    """What an annotation tool notes about the annotating says nothing about the row."""
    names = {column.name for column in columns}
    return dict.fromkeys(names & LABEL_STUDIO_COLUMNS, "ignore") if {"annotation_id", "annotator"} <= names else {}


def _feature_role(column: Column) -> str:
    """The role of a column that is neither the identifier nor labels."""
    if column.kind in (CellKind.FLAG, CellKind.NUMBER, CellKind.VECTOR) or column.name.startswith("feature:"):
        return "number"
    if column.kind is not CellKind.WORDS or column.sample == ["[]"]:
        return "ignore"
    if SPLIT_NAME.fullmatch(column.name) and all(value.lower() in PARTS for value in column.sample):
        return "split"
    n_unspaced = sum(map(len, UNSPACED.findall(" ".join(value[:100] for value in column.sample))))
    words = (sum(len(value.split()) for value in column.sample) + n_unspaced // 3) / len(column.sample)
    if TEXT_NAME.fullmatch(column.name) or words >= 6 or (words >= 3 and column.distinct_share > 0.5):
        return "text"
    return "ignore" if len(column) >= 30 and column.distinct_share > 0.9 else "category"


def _identifier(free: list[Column], columns: list[Column], hints: Hints) -> Column | None:
    """The column that names the rows, by the most telling sign that the table shows."""
    leftmost = columns[0]
    free = [
        column
        for column in free
        if not LIST_NAME.fullmatch(column.name) and not LABEL_PREFIX.match(column.name)
        if column is leftmost or canonical(column.name) not in hints.known
    ]
    named = [column for column in free if _is_named_as_identifier(column, column is leftmost)]
    # A product's name, or a whole document, is there to be read, unless another column has the text.
    has_other_text = any(_is_distinct_text(column) for column in free if column not in named)
    if not (hints.labels_only or hints.labels_elsewhere or has_other_text):
        named = [column for column in named if column.name.lower() == "id" or not _is_distinct_text(column)]
    if shared := _shared_with_other_files(named or [c for c in free if c.is_whole_numbers], free, hints):
        return shared
    if leftmost in free and leftmost.is_index and not leftmost.is_unnamed:
        named.append(leftmost)
    if named:
        return next((column for column in named if column.name.lower() == "id"), named[0])
    first = columns[1] if leftmost.is_unnamed and not _holds_names(leftmost) and len(columns) > 2 else leftmost
    if first in free and _holds_names(first) and (len(free) > 1 or len(first) > 3):
        return first
    if leftmost in free and (leftmost.is_unnamed or (hints.labels_only and leftmost.is_whole_numbers)):
        return leftmost if leftmost.is_unnamed or not leftmost.is_nearly_flag else None
    if len(free) + 1 >= len(columns) == 2:
        items, labels = sorted(columns, key=lambda column: bool(LIST_NAME.fullmatch(column.name)))
        return items if items in free and _are_items_and_labels(items, labels) else None
    return None


def _is_named_as_identifier(column: Column, is_leftmost: bool) -> bool:
    if column.name.lower() == "id" or (is_leftmost and column.name.lower() == "item"):
        return is_leftmost or column.distinct_share > 0.9 or column.kind is CellKind.WORDS
    if column.is_unnamed or column.name == "Unnamed: 0":
        return False
    if column.kind is not CellKind.WORDS and not column.is_whole_numbers:
        return False
    if is_id_name(column.name):
        return is_leftmost or (column.distinct_share > 0.9 and not TARGET_NAME.fullmatch(column.name))
    return NUMBERING_NAME.fullmatch(column.name) is not None and column.distinct_share >= 1


def _is_spare_identifier(column: Column) -> bool:
    """Whether a column only numbers the rows again, as pandas' index does beside a real identifier."""
    if column.is_unnamed or column.name == "Unnamed: 0":
        return not column.has_lists
    is_id = re.fullmatch(r"(?i)(.*[ _.-])?id|index", column.name) is not None and not LIST_NAME.fullmatch(column.name)
    return is_id and column.is_whole_numbers and column.distinct_share >= 1


def _shared_with_other_files(likely: list[Column], free: list[Column], hints: Hints) -> Column | None:
    """The column whose values the annotations or scores name most."""
    if not hints.items:
        return None
    candidates = [*likely, *(column for column in free if column.kind is CellKind.WORDS or column.is_unnamed)]
    shared = {column: sum(value in hints.items for value in column.sample) for column in candidates}
    for column in likely:  # a count may match a few numbered items by chance
        if not is_id_name(column.name) and (column.distinct_share < 1 or 2 * shared[column] <= len(column.sample)):
            shared[column] = 0
    return max(shared, key=shared.__getitem__) if any(shared.values()) else None


def _is_distinct_text(column: Column) -> bool:
    return _feature_role(column) == "text" and column.distinct_share > 0.5


def _holds_names(column: Column) -> bool:
    is_distinct = column.kind is CellKind.WORDS and column.distinct_share >= 1
    return is_distinct and _feature_role(column) != "text" and not column.has_lists


def _are_items_and_labels(items: Column, labels: Column) -> bool:
    """Whether two columns are a long table: items recur, but never with the same label."""
    is_named = labels.kind is CellKind.WORDS or LIST_NAME.fullmatch(labels.name)
    if not is_named or _feature_role(items) == "text" or items.kind is CellKind.FLAG or labels.has_lists:
        return False
    if is_id_name(items.name) and LIST_NAME.fullmatch(labels.name):
        return True
    pairs = list(zip(items.text[:SAMPLE].to_pylist(), labels.text[:SAMPLE].to_pylist(), strict=True))
    is_measured = items.kind is CellKind.NUMBER and (labels.name == "labels" or not items.is_whole_numbers)
    return not is_measured and len(dict(pairs)) < len(set(pairs)) == len(pairs)


def _lists_codes(column: Column) -> bool:
    """Whether a feature lists codes, such as protein domains, each of which should count by itself."""
    if column.kind is CellKind.LIST:
        return any(re.search(r"[^\W\d]\w", value) for value in column.sample)
    return re.search(r"\w\w ?[;|] ?\w\w", "\n".join(column.sample)) is not None and column.has_lists

"""What the files say about the labels themselves: edge lists, path lists, and lists of labels and their names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, as_text, canonical, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.hierarchies import from_pairs, from_paths
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.tables.raw_table import RawTable
from hmlc_core.hierarchy import Hierarchy

__all__ = [
    "SCHEME_LINE",
    "Ontology",
    "edge_columns",
    "is_hierarchy_header",
    "is_names_header",
    "path_separator",
    "read_hierarchy",
    "read_label_list",
    "read_scheme",
]

PARENT = re.compile(r"(?i)(parents?|broader|superclass)([ _.]?(id|label|term|code|node|name))?|is_a")
CHILD = re.compile(r"(?i)(child|narrower|subclass)([ _.]?(id|label|term|code|node|name))?")
KEY = re.compile(r"(?i)(label|term|node|class|category|go)([ _]?id)?|id|code")
NAME = re.compile(r"(?i)((label|term|class|display)[ _]?)?name")
LEVEL = re.compile(r"(?i)(level|lvl|l|tier)[ _]?\d+")
RELATION = re.compile(r"(?i)relation(ship)?([ _]?type)?|type|predicate")
NO_EDGE = re.compile(r"(?i)regulates|has[ _]part|occurs[ _]in")
PAIRS = [
    ["source", "target"],
    ["from", "to"],
    ["ancestor", "descendant"],
    ["hypernym", "hyponym"],
    ["category", "subcategory"],
]
NO_PARENT = {"NA", "N/A", "NULL", "null", "None", "none", "nan", "NaN", "\\N", "-", "0", "-1"}
ARROW = re.compile(r"(?<!-)-++>|→")
SCHEME_LINE = re.compile(r"^(\d\d(?:\.\d\d)*) ++(?=.*[A-Za-z])(.*\S) *$", re.MULTILINE)


@dataclass
class Ontology:
    """Labels with their edges and names.

    Attributes
    ----------
    aliases : old identifiers and the labels that they stand for; empty for an obsolete term without a successor
    separator : what stands between the steps, if the labels are paths
    heading : the ends of a first edge that touches no other, which is a header unless the data uses one of them
    """

    hierarchy: Hierarchy
    names: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    separator: str = ""
    heading: tuple[str, ...] = ()

    @property
    def known(self) -> set[str]:
        """Every way in which a data file may name one of the labels."""
        return {*self.hierarchy.labels, *self.aliases, *self._last_steps()}

    def naming(self, used: Collection[str]) -> Hierarchy:
        """The hierarchy as the data speaks of it: by the last steps of its paths, without a header or unused "root"."""
        hierarchy, steps = self.hierarchy, self._last_steps()
        if steps and sum(map(set(steps).__contains__, used)) > sum(map(hierarchy.column.__contains__, used)):
            hierarchy = Hierarchy(steps, hierarchy.edges)
        if self.heading and not any(label in used for label in self.heading):
            self.notes.append(f"{' and '.join(map(quoted, self.heading))} head the list of edges, and are not labels.")
            hierarchy = hierarchy.subset([label not in self.heading for label in hierarchy.labels])
        tops = [label for column, label in enumerate(hierarchy.labels) if not len(hierarchy.parents(column))]
        if len(tops) == 1 and tops[0].lower() == "root" and tops[0] not in used and len(hierarchy) > 1:
            self.notes.append(f"{quoted(tops[0])} is the top of the hierarchy, and not a label.")
            hierarchy = hierarchy.subset([label != tops[0] for label in hierarchy.labels])
        return hierarchy

    def _last_steps(self) -> list[str]:
        steps = [label.rpartition(self.separator)[2] for label in self.hierarchy.labels] if self.separator else []
        return steps if len(set(steps)) == len(steps) else []


def edge_columns(header: list[str]) -> tuple[int, int] | None:
    """The parent's and the child's column, if a header names them."""
    start = int(not header[0])  # pandas and R put their row numbers first, without a name
    if [name.lower() for name in header[start : start + 2]] in PAIRS and len(header) <= start + 3:
        return start, start + 1
    parent = _find(PARENT, header)
    child = next((place for pattern in (CHILD, KEY, NAME) if (place := _find(pattern, header)) is not None), None)
    return None if parent is None or child is None or len(header) > 5 else (parent, child)


def path_separator(lines: list[str]) -> str | None:
    """What stands between the steps, if the lines are paths."""
    for separator in (" > ", ">", "/", "\\", "."):
        paths = [line for line in lines if separator in line and (separator != "." or " " not in line)]
        tops = Counter(line.split(separator)[0] for line in lines)
        if 3 * len(paths) >= len(lines) and any(tops[path.split(separator)[0]] > 1 for path in paths):
            return separator
    return None


def is_hierarchy_header(header: list[str]) -> bool:
    return edge_columns(header) is not None or (len(header) > 1 and all(map(LEVEL.fullmatch, header)))


def is_names_header(header: list[str]) -> bool:
    return len(header) == 2 and _find(KEY, header) is not None and _find(NAME, header) is not None


def read_hierarchy(grid: RawTable) -> Ontology:
    """Read (parent, child) edges, paths, or a table with one column for each level."""
    file, header = grid.file.name, grid.head[0]
    has_header = (
        is_hierarchy_header(header) or header[0].lower() in ("path", "paths") or grid.records.format == "Parquet"
    )
    body = grid.read(header=has_header, ragged=True)
    if len(body.lines) > LIMITS["labels"]:
        check_limit(file, "labels", max(len(cells.unique()) for cells in body.columns))
    columns = [[canonical(cell) for cell in as_text(cells).to_pylist()] for cells in body.columns]
    if len(columns) == 1 and any(map(ARROW.search, columns[0])):
        chains = [["", *(canonical(label.strip()) for label in ARROW.split(line))] for line in columns[0]]
        return Ontology(from_pairs(file, [pair for chain in chains for pair in pairwise(chain)]))
    if len(columns) == 1:
        separator = path_separator(columns[0][:1000]) or "/"
        if not any(separator in path for path in columns[0]):
            raise InputError(f"{file} has no edges. Write a parent and a child on each line, or a path such as a/b.")
        paths = (separator.join(map(str.strip, path.strip(separator).split(separator))) for path in columns[0])
        return Ontology(from_paths(file, paths, separator), separator=separator)
    if all(map(LEVEL.fullmatch, header)):
        chains = [["", *filter(None, row)] for row in zip(*columns, strict=True)]
        return Ontology(from_pairs(file, [pair for chain in chains for pair in pairwise(chain)]))
    if not has_header:  # arrows, and NetworkX's empty edge attributes, say nothing
        columns = [cells for cells in columns if len(columns) != 3 or not set(cells) <= {"->", "→", ">", "{}"}]
    if len(columns) != 2 and not has_header:
        raise InputError(f"{file} has {len(columns)} columns. Name two of them parent and child in a header line.")
    parent, child = edge_columns(header) or (0, 1)
    parents, children = columns[parent], columns[child]
    ends = {parents[0], children[0]}
    may_be_headed = not has_header and len(parents) > 1 and ends.isdisjoint(["", *parents[1:], *children[1:]])
    is_funnel = len(set(parents)) == len(parents) > len(set(children))
    if is_funnel and (may_be_headed or (not has_header and len(parents) >= max(8, 2 * len(set(children))))):
        raise InputError(
            f"{file} seems to list each child before its parent. Head its columns child,parent (or parent,child)."
        )
    relation = _find(RELATION, header) if has_header else None
    other = [NO_EDGE.search(kind) is not None for kind in columns[relation]] if relation is not None else []
    if any(other):
        parents = ["" if is_other else above for above, is_other in zip(parents, other, strict=True)]
    pairs = list(zip(parents, children, strict=True))
    if has_header:
        is_keyed = PARENT.fullmatch(header[parent]) is not None and not CHILD.fullmatch(header[child])
        pairs = _one_parent_each(pairs, lists_every_label=is_keyed)
    hierarchy = from_pairs(file, pairs)
    name = _find(NAME, header) if has_header else None
    names = {} if name in (None, child) else dict(zip(children, as_text(body.columns[name]).to_pylist(), strict=True))
    repeats = sum(map(all, pairs)) - len(hierarchy.edges)
    counts = {"listed more than once": repeats, "of other kinds than is_a and part_of, left out": sum(other)}
    notes = [f"Edges {what} in {file}: {n:,}." for what, n in counts.items() if n]
    return Ontology(hierarchy, names, notes=notes, heading=pairs[0] if may_be_headed else ())


def _one_parent_each(pairs: list[tuple[str, str]], lists_every_label: bool) -> list[tuple[str, str]]:
    """Split cells that name several parents. Where every label has a line, NA is no parent, and 1.0 is the label 1."""
    children = {child for _, child in pairs}

    def parents(cell: str) -> list[str]:
        if cell in children:
            return [cell]
        if lists_every_label and cell in NO_PARENT:
            return [""]
        several = [canonical(name.strip().removesuffix(".0")) for name in re.split("[|;,]", cell)]
        return several if children.issuperset(several) else [cell]

    return [(parent, child) for cell, child in pairs for parent in parents(cell)]


def read_label_list(grid: RawTable) -> Ontology:
    """Read one label a line, perhaps with its name beside it."""
    header = grid.head[0]
    has_header = is_names_header(header) or bool(LIST_NAME.fullmatch(header[0])) or grid.records.format == "Parquet"
    body = grid.read(header=has_header, ragged=True)
    check_limit(grid.file.name, "labels", len(body.lines))
    columns = [as_text(cells).to_pylist() for cells in body.columns]
    if is_names_header(header) and _find(NAME, header) == 0:
        columns.reverse()
    labels = [canonical(label) for label in columns[0]]
    if len(set(labels)) < len(labels):
        raise InputError(
            f"{grid.file.name} lists the label {quoted(Counter(labels).most_common(1)[0][0])} more than once."
        )
    names = dict(zip(labels, columns[1], strict=True)) if len(columns) > 1 else {}
    return Ontology(from_pairs(grid.file.name, [], labels), names)


def read_scheme(file: File) -> dict[str, str]:
    """The names of FunCat's classes, under their dotted codes and under the paths that ARFF files use."""
    names = dict(SCHEME_LINE.findall(file.text))
    return names | {code.replace(".", "/"): name for code, name in names.items()}


def _find(pattern: re.Pattern[str], header: list[str]) -> int | None:
    return next((place for place, name in enumerate(header) if pattern.fullmatch(name)), None)

"""What tables say about the labels themselves: edges, paths, levels, outlines, and lists of labels and their names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise, zip_longest

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, canonical, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.hierarchies.building import from_pairs
from hmlc_core.formats.hierarchies.ontology import Ontology
from hmlc_core.formats.hierarchies.paths import NUMBERED_PATH, PATH_SEPARATORS, find_path_separator, respelt
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.options import UnclearInputError
from hmlc_core.formats.table_layout import level_number
from hmlc_core.formats.tables.label_columns import CATEGORY_NAME, LEVEL_NAME
from hmlc_core.formats.tables.table import Table
from hmlc_core.hierarchy import Hierarchy

__all__ = [
    "ARROW",
    "edge_columns",
    "is_hierarchy_header",
    "is_names_header",
    "read_hierarchy",
    "read_label_list",
    "read_outline",
    "read_scheme",
    "separator_of_paths",
]

PARENT = re.compile(r"(?i)(parents?|broader|superclass)([ _.]?(id|label|term|code|node|name))?|is_a")
CHILD = re.compile(r"(?i)(child|narrower|subclass)([ _.]?(id|label|term|code|node|name))?")
KEY = re.compile(r"(?i)(label|term|node|class|category|go)([ _]?id)?|id|code")
NAME = re.compile(r"(?i)((label|term|class|display)[ _]?)?name")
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
PATH_NAME = re.compile(r"(?i)(\w+[ _])?paths?|breadcrumbs?")


def edge_columns(header: list[str]) -> tuple[int, int] | None:
    """The parent's and the child's column, if a header names them."""
    start = int(not header[0])  # pandas and R put their row numbers first, without a name
    if [name.lower() for name in header[start : start + 2]] in PAIRS and len(header) <= start + 3:
        return start, start + 1
    parent = _find(PARENT, header)
    child = next((place for pattern in (CHILD, KEY, NAME) if (place := _find(pattern, header)) is not None), None)
    return None if parent is None or child is None or len(header) > 5 else (parent, child)


def separator_of_paths(lines: list[str]) -> str:
    """What stands between the steps, if the lines of a taxonomy are paths. There, 1.1.3 is a path too."""
    dotted = "." if not any(" " in line for line in lines) else ""
    return find_path_separator(lines[:1000], [*PATH_SEPARATORS, *dotted])


def is_hierarchy_header(header: list[str]) -> bool:
    return edge_columns(header) is not None or _is_levels_header(header)


def is_names_header(header: list[str]) -> bool:
    return len(header) == 2 and _find(KEY, header) is not None and _find(NAME, header) is not None


def read_hierarchy(table: Table, used: Collection[str] = (), *, child_first: bool | None = None) -> Ontology:
    """Read edges, paths, levels, or a parent and its children on each line.

    ``used`` are labels that the rows have. With ``child_first`` None, edges that seem to be so are asked about.
    """
    table = table.without_row_numbers()
    file = table.file
    header = table.header
    if len(table) > LIMITS["labels"]:
        check_limit(file, "labels", max(len(cells.unique()) for cells in table.columns))
    if edge_columns(header):
        return _headed_edges(table)
    has_header = _is_levels_header(header) or PATH_NAME.fullmatch(header[-1]) or not table.may_lack_header
    rows = [list(map(canonical, row)) for row in zip(*map(table.texts, range(len(header))), strict=True)]
    if not has_header:  # what looked like a title is the line of a parent with few children
        above = [row for row in table.titles if len(row) > 1 and table.misfit is not None]
        rows = [list(map(canonical, row)) for row in (*above, header)] + rows
    columns = [list(cells) for cells in zip_longest(*rows, fillvalue="")]
    if not columns:
        raise InputError(f"{file} has a hierarchy without labels.")
    if _is_levels_header(header):
        order = sorted(range(len(header)), key=lambda column: level_number(header[column]))
        return Ontology.of_chains(file, _level_chains([[row[column] for column in order] for row in rows]))
    if len(columns) == 1:
        return _one_column(file, columns[0], used)
    if len(columns) == 2 and all(map(str.isdigit, columns[0])) and (separator := separator_of_paths(columns[1])):
        return _numbered_paths(file, columns[0], columns[1], separator)
    if len(columns) == 3:  # arrows, and NetworkX's empty edge attributes, say nothing
        columns = [cells for cells in columns if not set(cells) <= {"->", "→", ">", "{}"}]
    if len(columns) == 2:
        return _bare_edges(file, columns[0], columns[1], used, child_first)
    return _parents_and_children(file, rows)


def _is_levels_header(header: list[str]) -> bool:
    return len(header) > 1 and all(LEVEL_NAME.fullmatch(name) or CATEGORY_NAME.fullmatch(name) for name in header)


def _level_chains(rows: list[list[str]]) -> list[list[str]]:
    """The labels from the top in each row. Blanks at its start, as merged cells leave, repeat the row above."""
    chains: list[list[str]] = [[]]
    for row in rows:
        n_blanks = next((place for place, cell in enumerate(row) if cell), 0)
        chains.append([*chains[-1][:n_blanks], *filter(None, row)])
    return chains[1:]


def _one_column(file: str, lines: list[str], used: Collection[str]) -> Ontology:
    if any(map(ARROW.search, lines)):
        chains = [["", *(canonical(label.strip()) for label in ARROW.split(line))] for line in lines]
        return Ontology(from_pairs(file, [pair for chain in chains for pair in pairwise(chain)]))
    numbered = [found for line in lines if (found := NUMBERED_PATH.fullmatch(line))]
    paths = [found[2] for found in numbered] if len(numbered) == len(lines) else lines
    separator = separator_of_paths(paths) or next((s for s in PATH_SEPARATORS if any(s in p for p in paths)), "")
    if separator and paths is not lines:
        return _numbered_paths(file, [found[1] for found in numbered], paths, separator)
    if separator:
        return Ontology.of_paths(file, (path.removeprefix(separator) for path in paths), separator)
    rows = [list(map(canonical, line.split())) for line in lines]
    if {*used, *(row[0] for row in rows)} & {child for row in rows for child in row[1:]}:
        return _parents_and_children(file, rows)
    raise InputError(f"{file} has no edges. Write a parent and a child on each line, or a path such as a/b.")


def _numbered_paths(file: str, numbers: list[str], paths: list[str], separator: str) -> Ontology:
    """The numbers are the labels, and the last steps their names. A path without a line of its own keeps its text."""
    tree = Ontology.of_paths(file, paths, separator)
    number = {respelt(path, separator): number for number, path in zip(numbers, paths, strict=True)}
    labels = [number.get(path, path) for path in tree.hierarchy.labels]
    if len(set(numbers)) < len(numbers):
        raise InputError(f"{file} gives the number {Counter(numbers).most_common(1)[0][0]} to more than one path.")
    names = {label: steps[-1] for label, steps in zip(labels, tree.paths, strict=True)}
    return Ontology(Hierarchy(labels, tree.hierarchy.edges), names, paths=tree.paths)


def _parents_and_children(file: str, rows: list[list[str]]) -> Ontology:
    parents = [row[0] for row in rows]
    if len(set(parents)) < len(parents):
        raise InputError(
            f"{file} has {len(rows[0])} columns. Head two of them parent and child, or all level1, level2, …"
        )
    hierarchy = from_pairs(file, [(row[0], child) for row in rows for child in row[1:] if child], parents[:1])
    return Ontology(hierarchy, notes=[f"Each line of {file} was read as a parent and then its children."])


def _bare_edges(
    file: str, firsts: list[str], seconds: list[str], used: Collection[str], child_first: bool | None
) -> Ontology:
    """Two columns without a header that says which is which."""
    ends = {firsts[0], seconds[0]}
    may_be_headed = len(firsts) > 1 and ends.isdisjoint(["", *firsts[1:], *seconds[1:]])
    if child_first is None and len(set(firsts)) == len(firsts) > len(set(seconds)):
        # Each label of a tree has one parent, and rows mostly name leaves.
        only_first = set(firsts) - set(seconds)
        only_second = set(seconds) - set(firsts)
        are_leaves = sum(label in used for label in only_first) > sum(label in used for label in only_second)
        if may_be_headed or are_leaves or len(firsts) >= max(8, 2 * len(set(seconds))):
            raise UnclearInputError(
                f"{file} seems to list each child before its parent. Head its columns child,parent (or parent,child), "
                "or give it a role that says which comes first.",
                "roles",
                f'That is roles={{{file!r}: "hierarchy, child first"}}, or "hierarchy" if the parent does.',
            )
    pairs = list(zip(seconds, firsts, strict=True) if child_first else zip(firsts, seconds, strict=True))
    hierarchy = from_pairs(file, pairs)
    return Ontology(hierarchy, notes=_repeats(file, pairs, hierarchy), heading=pairs[0] if may_be_headed else ())


def _headed_edges(table: Table) -> Ontology:
    file = table.file
    header = table.header
    parent, child = edge_columns(header) or (0, 1)
    parents, children = (list(map(canonical, table.texts(column))) for column in (parent, child))
    notes = []
    if (relation := _find(RELATION, header)) is not None:
        is_other = [NO_EDGE.search(kind) is not None for kind in table.texts(relation)]
        parents = ["" if other else above for above, other in zip(parents, is_other, strict=True)]
        if any(is_other):
            notes.append(f"Edges of other kinds than is_a and part_of, left out in {file}: {sum(is_other):,}.")
    lists_every_label = PARENT.fullmatch(header[parent]) is not None and not CHILD.fullmatch(header[child])
    pairs = _one_parent_each(list(zip(parents, children, strict=True)), lists_every_label)
    hierarchy = from_pairs(file, pairs)
    name = _find(NAME, header)
    names = {} if name is None or name == child else dict(zip(children, table.texts(name), strict=True))
    return Ontology(hierarchy, names, notes=_repeats(file, pairs, hierarchy) + notes)


def _repeats(file: str, pairs: list[tuple[str, str]], hierarchy: Hierarchy) -> list[str]:
    count = sum(map(all, pairs)) - len(hierarchy.edges)
    return [f"Edges listed more than once in {file}: {count:,}."] if count else []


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


def read_outline(file: File) -> Ontology:
    """Read one label a line, each below the nearest earlier one that is indented less."""
    chains: list[list[str]] = []
    above: dict[int, str] = {}
    for line in filter(str.strip, file.text.expandtabs().split("\n")):
        indent = len(line) - len(line.lstrip())
        above = {place: label for place, label in above.items() if place < indent} | {indent: canonical(line.strip())}
        chains.append(list(above.values()))
        check_limit(file.name, "labels", len(chains))
    return Ontology.of_chains(file.name, chains)


def read_label_list(table: Table) -> Ontology:
    """Read one label a line, perhaps with its name beside it."""
    table = table.without_row_numbers()
    header = table.header
    if table.may_lack_header and not is_names_header(header) and not LIST_NAME.fullmatch(header[0]):
        table = table.with_header_as_row(header)
    check_limit(table.file, "labels", len(table))
    columns = [table.texts(column) for column in range(len(header))]
    if is_names_header(header) and _find(NAME, header) == 0:
        columns.reverse()
    labels = [canonical(label) for label in columns[0]]
    if len(set(labels)) < len(labels):
        raise InputError(f"{table.file} lists the label {quoted(Counter(labels).most_common(1)[0][0])} more than once.")
    names = dict(zip(labels, columns[1], strict=True)) if len(columns) > 1 else {}
    return Ontology(from_pairs(table.file, [], labels), names)


def read_scheme(file: File) -> dict[str, str]:
    """The names of FunCat's classes, under their dotted codes and under the paths that ARFF files use."""
    names = dict(SCHEME_LINE.findall(file.text))
    return names | {code.replace(".", "/"): name for code, name in names.items()}


def _find(pattern: re.Pattern[str], header: list[str]) -> int | None:
    return next((place for place, name in enumerate(header) if pattern.fullmatch(name)), None)

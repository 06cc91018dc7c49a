"""Hierarchies from edges and from paths."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import quoted
from hmlc_core.formats.limits import check_limit
from hmlc_core.hierarchy import Hierarchy

__all__ = ["from_pairs", "from_paths"]


def from_pairs(file: str, pairs: Sequence[tuple[str, str]], labels: Iterable[str] = ()) -> Hierarchy:
    """Build from (parent, child) pairs, where an empty parent marks the top. ``labels`` come first."""
    children = [child for _, child in pairs]
    if {parent for parent, _ in pairs} <= {"", *children}:
        labels = [*labels, *children]  # every label has a line of its own, which sets the order
    listed = dict.fromkeys([*labels, *(label for pair in pairs for label in pair)])
    listed.pop("", None)
    check_limit(file, "labels", len(listed))
    if not listed:
        raise InputError(f"{file} has a hierarchy without labels.")
    try:
        return Hierarchy.from_edges([pair for pair in pairs if all(pair)], labels=list(listed))
    except InputError as error:
        raise InputError(f"{file}: {error}") from error


def from_paths(file: str, paths: Iterable[str], separator: str) -> Hierarchy:
    """Build the tree whose labels are the paths and all their prefixes."""
    parent_of: dict[str, str] = {}
    listed = dict.fromkeys(paths)
    for path in listed:
        if "" in path.removeprefix(separator).split(separator):
            raise InputError(f"{file}: the path {quoted(path)} has an empty step.")
        check_limit(file, "steps in a path", path.count(separator) + 1)
        missing = []
        while path and path not in parent_of:
            parent = path.rpartition(separator)[0]
            missing.append((path, parent))
            path = parent
        parent_of.update(reversed(missing))
        check_limit(file, "labels", len(parent_of))
    return from_pairs(
        file, [(parent_of[path], path) for path in (listed if len(listed) == len(parent_of) else parent_of)]
    )

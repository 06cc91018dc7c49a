"""Hierarchies that come as objects: JSON or a dict, a NetworkX graph, or a ``Hierarchy``."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import LIST_NAME, canonical
from hmlc_core.formats.hierarchies.building import from_pairs
from hmlc_core.formats.hierarchies.ontology import DEEPEST_PATH, Ontology
from hmlc_core.formats.limits import check_limit
from hmlc_core.hierarchy import Hierarchy

__all__ = ["is_nested_taxonomy", "read_nested"]

CHILDREN_KEYS = ("children", "child_ids", "subcategories", "Subcategory")
NAME_KEYS = ("name", "label", "title", "LabelName")
COLLECTIONS = (list, tuple, set, frozenset)


def is_nested_taxonomy(value: Any) -> bool:
    """Whether a JSON value maps parents to children, nests names and children, or lists edges."""
    if isinstance(value, list):
        is_edges = all(isinstance(edge, list) and len(edge) == 2 for edge in value)
        return is_edges or any(map(_is_node, value[:100]))
    if _is_node(value):
        return True
    if isinstance(value, dict) and {"columns", "data"} <= value.keys():  # a table, as pandas writes one
        return False
    if not isinstance(value, dict) or any(map(LIST_NAME.fullmatch, value if len(value) > 1 else ())):
        return False
    for below in value.values():
        if isinstance(below, list) and any(isinstance(entry, dict) for entry in below):
            return any(map(_is_node, below)) or (len(value) > 1 and not any(map(_is_row, below)))
        if _is_row(below) or not isinstance(below, dict | list | None):
            return False
    return True


def read_nested(name: str, value: Any) -> Ontology:
    """Read a hierarchy from an object."""
    if isinstance(value, Hierarchy):
        value = value.to_networkx()
    if hasattr(value, "is_directed"):
        if not value.is_directed():
            raise InputError(f"{name} has no directions. Give a DiGraph whose edges lead from parent to child.")
        names = {_label(node): str(title) for node, title in value.nodes(data="name") if title}
        edges = [(_label(parent), _label(child)) for parent, child in value.edges()]
        return Ontology(from_pairs(name, edges, map(_label, value.nodes)), names)
    if isinstance(value, list) and all(isinstance(edge, list) for edge in value):
        return Ontology(from_pairs(name, [(_label(parent), _label(child)) for parent, child in value]))
    if isinstance(value, Mapping) and not _is_node(value) and any(isinstance(v, str | int) for v in value.values()):
        raise InputError(f"{name} must map each parent to a list of its children, as in {{'animal': ['cat', 'dog']}}.")
    chains, names = _chains(name, value)
    is_nested = max(map(len, chains), default=0) > 2 or not isinstance(value, Mapping) or _is_node(value)
    if is_nested and max(map(len, chains), default=0) <= DEEPEST_PATH:
        ontology = Ontology.of_chains(name, chains)
    else:
        ontology = Ontology(from_pairs(name, [(chain[-2] if chain[1:] else "", chain[-1]) for chain in chains]))
    ontology.names |= names
    return ontology


def _chains(file: str, value: Any) -> tuple[list[list[str]], dict[str, str]]:
    """The labels from the top to each entry, and the names of those that have an identifier too."""
    chains: list[list[str]] = []
    names: dict[str, str] = {}
    is_wrapped = isinstance(value, Mapping) and len(value) == 1 and LIST_NAME.fullmatch(str(next(iter(value))))
    waiting: list[tuple[list[str], Any]] = [([], next(iter(value.values())) if is_wrapped else value)]
    while waiting:
        above, entry = waiting.pop()
        check_limit(file, "labels", len(chains) / 10)
        if isinstance(entry, Mapping) and (title := _title(entry)) is not None:
            chains.append([*above[-DEEPEST_PATH:], _label(entry.get("id", title))])
            names[chains[-1][-1]] = str(title)
            waiting += [(chains[-1], entry[key]) for key in CHILDREN_KEYS if key in entry]
        elif isinstance(entry, Mapping):
            waiting += [(above, {"name": key, "children": below}) for key, below in reversed(list(entry.items()))]
        elif isinstance(entry, COLLECTIONS):
            entries = entry if isinstance(entry, list | tuple) else sorted(entry, key=str)
            waiting += [(above, below) for below in reversed(entries)]
        elif entry is not None:
            chains.append([*above[-DEEPEST_PATH:], _label(entry)])
    return chains, {label: name for label, name in names.items() if name != label}


def _title(entry: Mapping[Any, Any]) -> str | int | None:
    return next((entry[key] for key in (*NAME_KEYS, "id") if isinstance(entry.get(key), str | int)), None)


def _is_node(value: Any) -> bool:
    is_named = isinstance(value, Mapping) and _title(value) is not None
    return is_named and any(isinstance(value.get(key), COLLECTIONS) for key in CHILDREN_KEYS)


def _is_row(value: Any) -> bool:
    return isinstance(value, dict) and any(LIST_NAME.fullmatch(key) and value[key] for key in value)


def _label(value: Any) -> str:
    return canonical(str(value).strip())

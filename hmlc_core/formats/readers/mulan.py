"""Mulan's XML list of labels, where nesting makes a tree."""

from __future__ import annotations

from defusedxml import DefusedXmlException, ElementTree

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import canonical, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.hierarchies.building import from_pairs
from hmlc_core.hierarchy import Hierarchy

__all__ = ["read_mulan"]


def read_mulan(file: File) -> Hierarchy:
    """The listed labels, with an edge from each to those inside it."""
    try:
        root = ElementTree.fromstring(file.text.lstrip())
    except DefusedXmlException as error:
        raise InputError(f"{file.name} declares XML entities, which are never expanded.") from error
    except ElementTree.ParseError as error:
        raise InputError(f"{file.name} is not well-formed XML: {error}.") from error
    parent_of: dict[str, str] = {}
    waiting = [(child, "") for child in reversed(root)]
    while waiting:
        element, parent = waiting.pop()
        name = canonical(element.get("name", ""))
        if element.tag.rpartition("}")[2] != "label" or not name:
            raise InputError(f'{file.name}: expected <label name="…">, but found the element {quoted(element.tag)}.')
        if name in parent_of:
            raise InputError(f"{file.name} lists the label {quoted(name)} more than once.")
        parent_of[name] = parent
        waiting += [(child, name) for child in reversed(element)]
    return from_pairs(file.name, [(parent, name) for name, parent in parent_of.items()])

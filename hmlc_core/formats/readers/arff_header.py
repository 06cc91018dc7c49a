"""The declarations of an ARFF file, in its Weka, MEKA and Clus forms."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import canonical, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.hierarchies import from_pairs, from_paths
from hmlc_core.hierarchy import Hierarchy

__all__ = ["QUOTED_OR_COMMENT", "Attribute", "Header", "clus_hierarchy", "read_header", "unquote"]

QUOTED = r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
# A quote or % inside a word is part of it: gasch2 has attributes like 0point02%_MMS.
QUOTED_OR_COMMENT = re.compile(rf"""(?=['"%])(?:(?<![^\s,{{])(?:{QUOTED})|(?<![^\s}}])%[^\n]*)""")
DECLARATION = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{'\"][^\s{{]*+)\s*(?:\{{(.*)\}}|([a-z]+)\b(.*))", re.IGNORECASE)
VALUE = re.compile(rf"{QUOTED}|[^,\s](?:[^,]*[^,\s])?")
DATA = re.compile(r"^[ \t]*@data\b", re.IGNORECASE | re.MULTILINE)
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS = {"real": "numeric", "integer": "numeric", "key": "string"} | {
    kind: kind for kind in ("numeric", "string", "date", "hierarchical")
}


class Attribute(NamedTuple):
    """One column. ``values`` are a nominal attribute's values, or a hierarchical one's paths or edges."""

    name: str
    kind: str
    values: tuple[str, ...] = ()


@dataclass
class Header:
    """What stands before the rows, which begin at position ``end`` of the text."""

    relation: str
    attributes: list[Attribute]
    end: int

    @cached_property
    def is_clus(self) -> bool:
        return "hierarchical" in {attribute.kind for attribute in self.attributes}

    @property
    def label_count(self) -> int | None:
        """MEKA's ``-C n``, unless a Weka filter has moved the attributes since it was written."""
        option = re.search(r"(?:^|[\s:])-C\s*(-?\d{1,9})\b", self.relation.split("-weka.filters")[0])
        moved = re.search(r"attribute\.(Remove|Reorder)-", self.relation)
        return int(option[1]) if option and not moved else None


def unquote(token: str) -> str:
    """Undo the quotes and backslash escapes of a name or value."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), token[1:-1])


def read_header(file: File, parsed: dict[str, Attribute]) -> Header:
    """Parse everything up to ``@data``. ``parsed`` remembers the declarations, which the parts of a data set share."""
    data = DATA.search(file.text)
    if data is None:
        raise InputError(f"{file.name} has no @data line.")
    relation, attributes = "", []
    for number, line in enumerate(file.text[: data.start()].split("\n"), 1):
        if line in parsed:
            attributes.append(parsed[line])
            continue
        written = line
        if "%" in line:
            line = QUOTED_OR_COMMENT.sub(lambda found: "" if found[0].startswith("%") else found[0], line)
        line = line.strip()
        if line[:9].lower() == "@relation":
            relation = unquote(line[9:].strip())
        elif line:
            attributes.append(parsed.setdefault(written, _attribute(file, number, line)))
    if not attributes:
        raise InputError(f"{file.name} declares no attributes.")
    return Header(relation, attributes, data.end())


def clus_hierarchy(file: str, attribute: Attribute) -> Hierarchy:
    """The DAG (``parent/child`` edges under ``root``) or tree (paths) of a hierarchical attribute."""
    separator = "/" if "/" in "".join(attribute.values) else "."
    steps = [value.split(separator) for value in attribute.values]
    if all(len(edge) == 2 for edge in steps) and any(parent == "root" for parent, _ in steps):
        pairs = [("" if parent == "root" else canonical(parent), canonical(child)) for parent, child in steps]
        return from_pairs(file, pairs)
    return from_paths(file, attribute.values, separator)


def _attribute(file: File, number: int, line: str) -> Attribute:
    declaration = DECLARATION.fullmatch(line)
    if declaration is None:
        raise file.error(number, f"expected @attribute with a name and a type, but found {quoted(line)}.")
    name, nominal, kind, rest = declaration.groups()
    name = unquote(name)
    if nominal is not None:
        values = _values(nominal)
        if len(set(values)) < len(values) or not values:
            raise file.error(number, f"the values of {quoted(name)} are missing or repeated.")
        return Attribute(name, "nominal", values)
    if kind.lower() not in KINDS:
        raise file.error(number, f"{quoted(name)} has the type {quoted(kind)}, which cannot be read.")
    kind = KINDS[kind.lower()]
    return Attribute(name, kind, _values(rest.strip().strip("{}")) if kind == "hierarchical" else ())


@lru_cache(maxsize=4)
def _values(listed: str) -> tuple[str, ...]:
    return tuple(map(unquote, VALUE.findall(listed)))

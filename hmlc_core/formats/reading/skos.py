"""SKOS vocabularies in Turtle or RDF/XML: ``broader`` and ``narrower`` are the edges."""

import re
from collections import defaultdict
from typing import Any

from hmlc_core.errors import InputError
from hmlc_core.formats.files import File, damage_as_error
from hmlc_core.formats.reading.ontology import Ontology, from_pairs

SKOS = "http://www.w3.org/2004/02/skos/core#"
DESCRIBING = ("prefLabel", "altLabel", "definition", "scopeNote")

Statements = dict[str, list[tuple[str, Any]]]
"""For each SKOS property, its subjects and their values. For each SKOS class, its members."""


def parse_skos(file: File) -> Statements:
    """The statements of a file. The parser fetches nothing, but it would expand entities."""
    from pyoxigraph import RdfFormat, parse

    if b"<!ENTITY" in file.utf8:
        raise InputError(f"{file.name} declares XML entities, which are never expanded.")
    syntax = RdfFormat.RDF_XML if file.top.lstrip().startswith("<") and "xmlns" in file.top else RdfFormat.TURTLE
    statements = defaultdict(list)
    with damage_as_error(file.name, f"read as {syntax.name}"):
        quad: Any
        # The text is decoded already, whatever encoding its XML declaration names.
        for quad in parse(re.sub(r"\A\s*<\?xml.*?\?>", "", file.text), syntax, lenient=True):
            name = quad.predicate.value
            if name.endswith("#type"):
                name = quad.object.value
            if name.startswith(SKOS):
                statements[name.removeprefix(SKOS)].append((quad.subject.value, quad.object))
    return statements


def names_by_language(statements: Statements) -> dict[str, dict[str, str]]:
    """The concepts' preferred names, under their language's tag or under ""."""
    names: dict[str, dict[str, str]] = defaultdict(dict)
    for concept, name in statements["prefLabel"]:
        names[getattr(name, "language", None) or ""][concept] = name.value
    return names


def read_skos(file: str, statements: Statements, language: str) -> Ontology:
    """The concepts, each named in the language if it can be."""
    edges = [(parent.value, child) for child, parent in statements["broader"]]
    edges += [(parent, child.value) for parent, child in statements["narrower"]]
    concepts = [concept for concept, _ in statements["Concept"] or statements["prefLabel"]]
    ontology = Ontology(from_pairs(file, edges, concepts))
    names = {concept: name.value for concept, name in statements["prefLabel"]}
    ontology.names = names | names_by_language(statements)[language]
    for kind in DESCRIBING:
        for concept, text in statements[kind]:
            ontology.descriptions.setdefault(concept, []).append(text.value)
    return ontology

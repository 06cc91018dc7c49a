"""OBO ontologies: ``is_a`` and ``part_of`` within a namespace are the edges."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import canonical, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.hierarchies import from_pairs
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.readers.taxonomy import Ontology

__all__ = ["read_obo"]

# One pass picks out the few tags that matter, and skips the definitions and synonyms that fill most of a file.
TAG = re.compile(
    r"\n[ \t]*(?:\[(\w+)\]"
    r"|(id|name|namespace|is_a|alt_id|replaced_by|is_obsolete|relationship(?=[ \t]*:[ \t]*(?:part_of|BFO:0000050)\s))"
    r"[ \t]*:[ \t]*(.*))"
)


@dataclass
class Term:
    position: int
    id: str = ""
    name: str = ""
    namespace: str = ""
    is_obsolete: bool = False
    replaced_by: str = ""
    parents: list[str] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)


def read_obo(file: File) -> Ontology:
    """The current terms, with old identifiers as aliases."""
    check_limit(file.name, "labels", file.text.count("[Term]") - file.text.count("is_obsolete: true"))
    terms: dict[str, Term] = {}
    for term in _terms(file):
        if not term.id or term.id in terms:
            cause = f"the term {quoted(term.id)} is defined twice." if term.id else "the term has no id."
            raise file.error(file.text.count("\n", 0, term.position) + 1, cause)
        terms[term.id] = term
    current = {key: term for key, term in terms.items() if not term.is_obsolete}
    if not current:
        raise InputError(f"{file.name} defines no current term.")
    successors = {key: term.replaced_by for key, term in terms.items() if term.is_obsolete}
    successors |= {old: key for key, term in terms.items() for old in term.alt_ids if not successors.get(old)}
    aliases = _resolved({old: new for old, new in successors.items() if old not in current}, current)
    edges = [(aliases.get(parent, parent), key) for key, term in current.items() for parent in term.parents]
    defined = [(parent, child) for parent, child in edges if parent in current]
    within = [(parent, child) for parent, child in defined if current[parent].namespace == current[child].namespace]
    counts = {
        "Obsolete terms left out of {}": len(terms) - len(current),
        "Edges of {} left out because the parent is obsolete or not defined": len(edges) - len(defined),
        "Edges of {} left out because they cross namespaces": len(defined) - len(within),
    }
    notes = [f"{what.format(file.name)}: {count:,}." for what, count in counts.items() if count]
    names = {key: term.name for key, term in current.items()}
    return Ontology(from_pairs(file.name, within, current), names, aliases, notes)


def _terms(file: File) -> list[Term]:
    default = re.search(r"^default-namespace:[ \t]*(\S+)", file.text[:100_000], re.MULTILINE)
    terms: list[Term] = []
    term = None
    for found in TAG.finditer("\n" + file.text):
        stanza, tag, value = found.groups()
        if stanza:
            term = Term(found.start(), namespace=default[1] if default else "") if stanza.lower() == "term" else None
            terms += [term] if term else []
        elif term is None:
            continue
        elif tag == "name":
            term.name = re.sub(r"\\(.)", r"\1", value.partition(" ! ")[0].strip())
        else:
            words = value.partition("!")[0].split()[tag == "relationship" :]
            if not words or (tag == "id" and term.id):
                cause = "a second id, where a [Term] line should come first." if words else f"{tag} has no value."
                raise file.error(file.text.count("\n", 0, found.start()) + 1, cause)
            word = canonical(words[0])
            if tag in ("is_a", "relationship"):
                term.parents.append(word)
            elif tag == "alt_id":
                term.alt_ids.append(word)
            elif tag == "is_obsolete":
                term.is_obsolete = word.lower() == "true"
            else:
                setattr(term, tag, word)
    return terms


def _resolved(successors: dict[str, str], current: dict[str, Term]) -> dict[str, str]:
    """Follow each chain of replacements to a current term, or to nothing."""
    aliases: dict[str, str] = {}
    for old in successors:
        chain: dict[str, None] = {}
        while old in successors and old not in aliases and old not in chain:
            chain[old] = None
            old = successors[old]
        aliases |= dict.fromkeys(chain, old if old in current else aliases.get(old, ""))
    return aliases

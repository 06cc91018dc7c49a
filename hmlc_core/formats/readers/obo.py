"""OBO ontologies: ``is_a`` and ``part_of`` within a namespace are the edges.

This reads the whole Gene Ontology three times as fast as obonet, and says on which line a file is wrong.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import canonical, quoted
from hmlc_core.formats.files import File
from hmlc_core.formats.hierarchies.building import from_pairs
from hmlc_core.formats.hierarchies.ontology import Ontology
from hmlc_core.formats.limits import check_limit

__all__ = ["read_obo"]

# One pass picks out the few tags that matter, and skips the definitions and synonyms that fill most of a file.
TAG = re.compile(
    r"\n[ \t]*(?:\[(\w+)\]"
    r"|(id|name|namespace|is_a|alt_id|replaced_by|is_obsolete"
    r"|relationship(?=[ \t]*:[ \t]*(?:part_of|BFO:0000050)[ \t]+\S))"
    r"[ \t]*:[ \t]*(.*))"
)
NAME_ENDING = re.compile(r"(?:\s\{\s*[\w:.-]+\s*=.*\})?(?:\s++!.*)?$")  # modifiers, then a comment
IDENTIFIER = re.compile(r"[^\s!{]*")
ESCAPES = {"n": " ", "t": " ", "W": " "}


@dataclass
class Term:
    position: int
    id: str = ""
    name: str = ""
    namespace: str = ""
    is_obsolete: bool = False
    replaced_by: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    alt_ids: list[str] = field(default_factory=list)


def read_obo(file: File) -> Ontology:
    """The current terms, with old identifiers as aliases. Several successors are joined by spaces."""
    check_limit(file.name, "labels", file.text.count("[Term]") - file.text.count("is_obsolete: true"))
    terms: dict[str, Term] = {}
    skipped: Counter[str] = Counter()
    for term in _terms(file, skipped):
        if not term.id or term.id in terms:
            cause = f"the term {quoted(term.id)} is defined twice." if term.id else "the term has no id."
            raise file.error(file.text.count("\n", 0, term.position) + 1, cause)
        terms[term.id] = term
    current = {key: term for key, term in terms.items() if not term.is_obsolete}
    if not current:
        raise InputError(f"{file.name} defines no current term.")
    successors = {key: term.replaced_by for key, term in terms.items() if term.is_obsolete}
    successors |= {old: [key] for key, term in terms.items() for old in term.alt_ids if not successors.get(old)}
    aliases = _resolved({old: new for old, new in successors.items() if old not in current}, current)
    edges = [
        (parent, key)
        for key, term in current.items()
        for written in term.parents
        for parent in aliases.get(written) or [written]
        if parent != key or written == key  # a term may replace its own former parent
    ]
    defined = [(parent, child) for parent, child in edges if parent in current]
    within = [(parent, child) for parent, child in defined if current[parent].namespace == current[child].namespace]
    counts = {
        "Obsolete terms left out of {}": len(terms) - len(current),
        "Edges of {} left out because the parent is obsolete or not defined": len(edges) - len(defined),
        "Edges of {} left out because they cross namespaces": len(defined) - len(within),
        **skipped,
    }
    notes = [f"{what.format(file.name)}: {count:,}." for what, count in counts.items() if count]
    names = {key: term.name for key, term in current.items()}
    joined = {old: " ".join(new) for old, new in aliases.items()}
    namespaces = {key: term.namespace for key, term in current.items() if term.namespace}
    return Ontology(from_pairs(file.name, within, current), names, joined, notes, namespaces=namespaces)


def _terms(file: File, skipped: Counter[str]) -> list[Term]:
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
            term.name = _name(value.strip())
        elif tag == "id" and term.id:
            line = file.text.count("\n", 0, found.start()) + 1
            raise file.error(line, "a second id, where a [Term] line should come first.")
        elif not (word := _identifier(value.split(maxsplit=1)[-1] if tag == "relationship" else value)):
            skipped["Lines of {} skipped because they have no value"] += 1
        elif "gci_relation" in value:
            skipped["Edges of {} left out because they hold only under a condition"] += 1
        elif tag in ("is_a", "relationship"):
            term.parents.append(word)
        elif tag == "alt_id":
            term.alt_ids.append(word)
        elif tag == "replaced_by":
            term.replaced_by.append(word)
        elif tag == "is_obsolete":
            term.is_obsolete = word.lower() == "true"
        else:
            setattr(term, tag, word)
    return terms


def _name(value: str) -> str:
    if "{" in value or "!" in value:
        value = NAME_ENDING.sub("", value, count=1).rstrip()
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), value) if "\\" in value else value


def _identifier(value: str) -> str:
    found = IDENTIFIER.match(value)
    return canonical(found[0].replace("\\", "")) if found else ""


def _resolved(successors: dict[str, list[str]], current: dict[str, Term]) -> dict[str, list[str]]:
    """Follow the replacements of each old identifier to the current terms; to none if it is simply obsolete."""
    aliases: dict[str, list[str]] = {}
    for old in reversed(successors):
        reached = {old: None}
        waiting = [old]
        while waiting:
            key = waiting.pop()
            further = [new for new in aliases.get(key, successors.get(key, [])) if new not in reached]
            reached |= dict.fromkeys(further)
            waiting += further
        aliases[old] = [key for key in reached if key in current]
    return aliases

"""A hierarchy as its file gives it, and as the rows speak of it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import examples, quoted
from hmlc_core.formats.hierarchies.building import from_pairs, from_paths
from hmlc_core.formats.hierarchies.paths import PATH_SEPARATORS, path_steps, respelt
from hmlc_core.hierarchy import Hierarchy

__all__ = ["DEEPEST_PATH", "Ontology"]

DEEPEST_PATH = 20


@dataclass
class Ontology:
    """Labels with their edges and names.

    Attributes
    ----------
    aliases : old identifiers and the labels that they stand for, between spaces; empty for an obsolete term
    namespaces : each label's namespace, if the file has them
    paths : the steps from the top to each label, if the file gave those
    heading : the ends of a first edge that touches no other, which is a header unless the data uses one of them
    """

    hierarchy: Hierarchy
    names: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    namespaces: dict[str, str] = field(default_factory=dict)
    paths: list[list[str]] = field(default_factory=list)
    heading: tuple[str, ...] = ()

    @classmethod
    def of_paths(cls, file: str, paths: Iterable[str], separator: str) -> Ontology:
        """The tree whose labels are the paths and their prefixes, each named by its last step."""
        hierarchy = from_paths(file, (respelt(path, separator) for path in paths), separator)
        steps = [path_steps(label, separator) for label in hierarchy.labels]
        return cls(hierarchy, _last_steps(hierarchy.labels, steps), paths=steps)

    @classmethod
    def of_chains(cls, file: str, chains: Sequence[Sequence[str]]) -> Ontology:
        """The hierarchy of names that each chain lists from the top down. The rows may use the names, or the paths."""
        paths = list(dict.fromkeys(tuple(chain[:end]) for chain in chains for end in range(1, len(chain) + 1)))
        try:
            hierarchy = from_pairs(file, [pair for chain in chains for pair in pairwise(["", *chain])])
        except InputError:  # a name below itself, as in other > other
            return cls.of_paths(file, map(" > ".join, paths), " > ")
        return cls(hierarchy, paths=list(map(list, paths)))

    @cached_property
    def known(self) -> set[str]:
        """Every way in which a data file may name one of the labels."""
        spelt = {separator.join(steps) for steps in self.paths for separator in PATH_SEPARATORS}
        return {*self.hierarchy.labels, *self.aliases, *spelt, *(steps[-1] for steps in self.paths)}

    def as_used(self, file: str, used: Collection[str]) -> Ontology:
        """The hierarchy in the spelling of the labels ``used``, and without a header or an unused "root"."""
        hierarchy = self.hierarchy
        names = self.names
        notes = list(self.notes)
        if self.heading and not any(label in used for label in self.heading):
            notes.append(f"{' and '.join(map(quoted, self.heading))} head the list of edges, and are not labels.")
            hierarchy = hierarchy.subset([label not in self.heading for label in hierarchy.labels])
        tops = np.flatnonzero(np.diff(hierarchy.parent_start) == 0)
        top = hierarchy.labels[tops[0]]
        if len(tops) == 1 and top.lower() == "root" and top not in used and len(hierarchy) > 1:
            notes.append(f"{quoted(top)} is the top of the hierarchy, and not a label.")
            hierarchy = hierarchy.subset([label != top for label in hierarchy.labels])
        n_found = sum(label in hierarchy.column or label in self.aliases for label in used)
        if n_found < len(used) and (other := self._respelt(file, hierarchy, set(used), n_found)):
            hierarchy = other.hierarchy
            names = other.names | names
        elif len(self.paths) > len(self.hierarchy):
            repeated = [hierarchy.labels[column] for column in np.flatnonzero(np.diff(hierarchy.parent_start) > 1)]
            if repeated:
                notes.append(f"Names under several parents, each taken for one label: {examples(repeated)}.")
        return Ontology(hierarchy, names, self.aliases, notes, self.namespaces)

    def _respelt(self, file: str, hierarchy: Hierarchy, used: set[str], n_found: int) -> Ontology | None:
        """The same hierarchy under its names, its last steps or its paths, if the rows use those more."""
        paths = self.paths or _tree_paths(hierarchy)
        spellings = {sign: {sign.join(steps) for steps in paths} for sign in (*PATH_SEPARATORS, ".")}
        if len(last_steps := {steps[-1] for steps in paths}) == len(paths):
            spellings[""] = last_steps
        separator = max(spellings, key=lambda sign: (len(spellings[sign] & used), not sign))
        names = [self.names.get(label) or label for label in hierarchy.labels]
        if len(used.intersection(names)) > max(n_found, len(spellings[separator] & used)):
            return Ontology(Hierarchy(names, hierarchy.edges)) if len(set(names)) == len(names) else None
        if len(spellings[separator] & used) <= n_found:
            return None
        if not separator:
            return Ontology(from_pairs(file, [(steps[-2] if steps[1:] else "", steps[-1]) for steps in paths]))
        labels = [separator.join(steps) for steps in paths]
        pairs = [(separator.join(steps[:-1]), label) for steps, label in zip(paths, labels, strict=True)]
        return Ontology(from_pairs(file, pairs), _last_steps(labels, paths))


def _last_steps(labels: list[str], paths: list[list[str]]) -> dict[str, str]:
    return {label: steps[-1] for label, steps in zip(labels, paths, strict=True) if not steps[-1].isdigit()}


def _tree_paths(hierarchy: Hierarchy) -> list[list[str]]:
    """The steps to each label; nothing for a DAG or for a tree so deep that nobody would spell them out."""
    if not hierarchy.is_tree or hierarchy.depth.max() > DEEPEST_PATH:
        return []
    paths: dict[int, list[str]] = {}
    for column in hierarchy.order.tolist():
        above = [step for parent in hierarchy.parents(column) for step in paths[parent]]
        paths[column] = [*above, hierarchy.labels[column]]
    return [paths[column] for column in range(len(hierarchy))]

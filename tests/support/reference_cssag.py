"""The pseudo-code in plain Python and exact arithmetic, and random inputs for it."""

from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np

import hmlc_core as hc


def random_hierarchy(rng, n, most_parents):
    """Columns are shuffled, so that column order is not a topological order."""
    place = rng.permutation(n)
    edges = [
        (place[parent], place[child])
        for child in range(1, n)
        for parent in rng.choice(child, min(child, rng.integers(0, most_parents + 1)), replace=False)
    ]
    return hc.Hierarchy([f"n{column}" for column in range(n)], edges)


def random_case(seed, largest=14, most_parents=3):
    """A hierarchy, and scores in tenths (many ties) or thousandths, as fractions and as floats."""
    rng = np.random.default_rng(seed)
    h = random_hierarchy(rng, rng.integers(1, largest + 1), most_parents)
    unit = 10 if seed % 2 else 1000
    exact = [Fraction(int(value), unit) for value in rng.integers(-unit // 3, unit + 1, len(h))]
    return h, exact, np.array(exact, dtype=float)


def reference_trace(scores, h, rule):
    """Return (kind, picked, SNV, partners, results, dissolved) for every iteration."""
    graph = nx.relabel_nodes(h.to_networkx(), h.column)
    rank = {label: place for place, label in enumerate(nx.lexicographical_topological_sort(graph))}

    def snv(group):
        return sum(scores[label] for label in group) / len(group)

    def top(group):
        return min(group, key=rank.get)

    waiting, assigned, steps = {frozenset([label]) for label in graph}, set(), []
    while waiting:
        picked = min(waiting, key=lambda group: (-snv(group), rank[top(group)]))
        waiting.remove(picked)
        above = {parent for label in (picked if rule == "and" else [top(picked)]) for parent in graph.pred[label]}
        partners = {group for group in waiting if group & above}
        if rule == "and" and partners:
            partners = {min(partners, key=lambda group: (snv(group), rank[top(group)]))}
        if rule == "or" and above & assigned:
            partners = set()
        results, dissolved = {picked | partner for partner in partners}, set()
        if not partners:
            assigned |= picked
            dissolved = {group for group in waiting if group & picked}
            tops = {top(group) for group in waiting - dissolved}
            results = {frozenset([label]) for group in dissolved for label in group - assigned - tops}
        waiting = (waiting - partners - dissolved) | results
        steps.append(("condense" if partners else "select", picked, snv(picked), partners, results, dissolved))
    return steps


def is_consistent(chosen, h, rule):
    graph = h.to_networkx()
    labels = {h.labels[column] for column in np.flatnonzero(chosen)}
    enough = all if rule == "and" else any
    return all(not graph.pred[label] or enough(parent in labels for parent in graph.pred[label]) for label in labels)


def best_by_enumeration(scores, h, L, rule):
    masks = (np.isin(np.arange(len(h)), columns) for columns in combinations(range(len(h)), L))
    by_total = sorted(masks, key=lambda mask: -scores[mask].sum())
    return next(scores[mask].sum() for mask in by_total if is_consistent(mask, h, rule))

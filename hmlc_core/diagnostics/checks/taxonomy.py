"""Checks on the labels' names and edges. They need no labelled rows."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator

import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics import fixes
from hmlc_core.diagnostics.checks.finding import NO_HIERARCHY, Bars, Finding, Outcomes, Shortcuts
from hmlc_core.diagnostics.statistics import largest_first, named_labels
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.wording import counted, listed, quoted

WORD = re.compile(r"[^\W\d_]+")
# Spacing between two digits is kept, because 1-11 is not 11-1.
SPACING = re.compile(r"(?<![\d\s_-])[\s_-]+(?=[^\s_-])|(?<=[^\s_-])[\s_-]+(?![\d\s_-])")
NO_PLURALS = {"news", "https", "windows", "canvas", "pandas", "rails", "aids", "means", "series", "species"}


def similar_labels(data: Dataset) -> Outcomes:
    """Labels that differ only in case, spacing or a plural ending."""
    keys = pd.Index([_key(data, column) for column in range(len(data.labels))])
    if keys.is_unique:
        return
    table, first, more = label_groups(named_labels(data, keys.duplicated(keep=False), group=keys, rows=data.counts))
    yield Finding(
        kind="similar_labels",
        severity="warning",
        reach=len(table) / len(keys),
        title=f"{len(table):,} labels differ only in case, spacing or plural",
        evidence=f"{listed(first['name' if first['name'].is_unique else 'label'])} look like one label.{more}",
        advice="Merge the labels that mean the same. Until then, each spelling's rows count against the other.",
        table=table,
        labels=table.index,
        chart=Bars(table["label"], {"rows with this spelling": table["rows"]}),
        fix=fixes.merge_groups,
    )


def label_groups(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, str]:
    """Number a table's groups of labels from 1, those with the commonest label first.

    Returns the sorted table, its first group, and a sentence that counts the groups if there are several.
    """
    table = largest_first(table, "rows")
    numbers, groups = pd.factorize(table["group"])
    table = table.assign(group=numbers + 1).sort_values("group", kind="stable")
    return table, table[table["group"] == 1], f" There are {len(groups):,} such groups." if len(groups) > 1 else ""


def _key(data: Dataset, column: int) -> str:
    """A label known by a code is compared by its name, and only with its siblings: many branches have an "other"."""
    label = data.labels[column]
    name = data.names[column]
    if name in label:
        return _plain(label)
    return f"{[] if data.hierarchy is None else data.hierarchy.parents(column).tolist()} {_plain(name)}"


def _plain(text: str) -> str:
    """A name without case, spacing or plural endings.

    >>> {_plain(text) for text in ("Pet Stories", "pet-story", "PetStory ")}, _plain("class") == _plain("classes")
    ({'petstory'}, True)
    """
    lower = unicodedata.normalize("NFKC", text).casefold().strip()
    return SPACING.sub("", WORD.sub(lambda word: _stem(word[0]), lower))


def _stem(word: str) -> str:
    """What an English noun shares with its regular plural."""
    if len(word) > 3 and word not in NO_PLURALS and not word.endswith(("ss", "us", "is", "ics")):
        word = word.removesuffix("s")
    return re.sub(r"(?<=..)ie$", "y", re.sub(r"(?<=ss|sh|ch|us|.x|to)e$", "", word))


def redundant_edges(data: Dataset) -> Outcomes:
    """Edges that a longer path implies. Under the OR rule such an edge is a way in of its own, so none is."""
    if data.hierarchy is None:
        yield NO_HIERARCHY
    elif data.rule == "and" and not data.hierarchy.is_tree and (shortcuts := list(_shortcuts(data.hierarchy))):
        ends = pd.DataFrame(shortcuts, columns=["parent_", "via_", "child_"])
        named = [named_labels(data, ends[end]).add_prefix(end).set_axis(ends.index) for end in ends]
        table = pd.concat(named, axis=1)
        first = table.iloc[0]
        yield Finding(
            kind="redundant_edges",
            severity="note",
            reach=len(table) / len(data.hierarchy.edges),
            title=f"{counted(len(table), 'edge is', 'edges are')} redundant",
            evidence=f"For example, {quoted(first['child_name'])} has an edge from {quoted(first['parent_name'])}, but "
            f"already lies below it through {quoted(first['via_name'])}.",
            advice="Remove such an edge if it is left over from an edit. Under the AND rule the same sets of labels "
            "stay consistent; under the OR rule it lets a label skip a level.",
            table=table,
            labels=ends["child_"],
            chart=Shortcuts(table.filter(like="name").to_numpy()),
            fix=fixes.remove_edges,
        )


def _shortcuts(hierarchy: Hierarchy) -> Iterator[tuple[int, int, int]]:
    """Yield (parent, another parent below it, child) for each edge that a longer path implies."""
    depth = hierarchy.depth.tolist()
    parents_of = hierarchy.adjacency.T.tolil().rows
    for child, parents in enumerate(parents_of):
        # Levels follow the longest path, so only an edge that skips a level can have a detour.
        wanted = {parent for parent in parents if depth[parent] < depth[child] - 1}
        if not wanted:
            continue
        highest = min(depth[parent] for parent in wanted)
        climbing = deque((parent, parent) for parent in parents)
        seen = set(parents)
        while climbing and wanted:
            label, via = climbing.popleft()
            for parent in parents_of[label]:
                if parent in wanted:
                    wanted.remove(parent)
                    yield parent, via, child
                if parent not in seen and depth[parent] > highest:
                    seen.add(parent)
                    climbing.append((parent, via))


CHECKS = {"spellings of labels": similar_labels, "redundant edges": redundant_edges}

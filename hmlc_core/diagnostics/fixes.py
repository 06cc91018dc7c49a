"""The edits that carry out a finding's advice."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import Finding
from hmlc_core.diagnostics.phrases import listed, quoted
from hmlc_core.edits.draft import feature_origins
from hmlc_core.edits.edit import Edit
from hmlc_core.edits.row_index import row_index
from hmlc_core.edits.sentences import label_titles
from hmlc_core.wording import counted

__all__ = ["Fix", "fixes"]


@dataclass(frozen=True)
class Fix:
    """What mends one case of a finding. Its ``title`` says what its ``edits`` do."""

    title: str
    edits: list[Edit]


def fixes(data: Dataset, finding: Finding) -> list[Fix]:
    """The fixes for a finding of ``diagnose(data)``, the worst case first. Some findings have none.

    Each has a ``title`` that says what it does, and the ``edits`` to give to ``apply_edits``.

    Examples
    --------
    >>> from hmlc_core import diagnose
    >>> data = Dataset(Y=[[1, 0]] * 9 + [[0, 1]] * 6, labels=["cat", "Cats"])
    >>> fixes(data, diagnose(data)[0])[0].edits
    [Edit('merge labels', label='Cats', to='cat')]
    """
    return _FIXES[finding.kind](data, finding.table) if finding.kind in _FIXES else []


def _merge_groups(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    found = []
    for _, group in table.groupby("group"):
        kept, *others = group["label"]
        shown, *names = group["name" if group["name"].is_unique else "label"]
        edits = [Edit("merge labels", label=label, to=kept) for label in others]
        found.append(Fix(f"Merge {listed(names)} into {quoted(shown)}", edits))
    return found


def _add_edges(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    return [
        Fix(
            f"Add the edge from {quoted(line.implied_name)} to {quoted(line.name)}",
            [Edit("add edge", label=line.label, to=line.implied_label)],
        )
        for line in table.itertuples()
    ]


def _remove_edges(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    return [
        Fix(
            f"Remove the edge from {quoted(line.parent_name)} to {quoted(line.child_name)}",
            [Edit("remove edge", label=line.child_label, to=line.parent_label)],
        )
        for line in table.itertuples()
    ]


def _remove_labels(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    return [Fix(f"Remove {quoted(line.name)}", [Edit("remove label", label=line.label)]) for line in table.itertuples()]


def _fold_labels(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    """A label merges into its nearest parent, so that its rows keep their ancestors. The deepest go first."""
    if data.hierarchy is None:
        return _remove_labels(data, table)
    found = []
    titles = label_titles(data)
    for column in sorted(table.index, key=data.hierarchy.depth.__getitem__, reverse=True):
        label = data.labels[column]
        name = quoted(titles[column])
        parents = data.hierarchy.parents(column)
        if len(parents):
            parent = max(parents, key=data.hierarchy.depth.__getitem__)
            edit = Edit("merge labels", label=label, to=data.labels[parent])
            found.append(Fix(f"Merge {name} into its parent {quoted(titles[parent])}", [edit]))
        else:
            found.append(Fix(f"Remove {name}", [Edit("remove label", label=label)]))
    return found


def _ignore_features(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    """One telling word is no reason to lose a whole column of text."""
    origins = feature_origins(data)
    roles = {} if data.encoder is None else data.encoder.roles
    columns = [name for name in dict.fromkeys(origins[column] for column in table.index) if roles.get(name) != "text"]
    return [Fix(f"Ignore the column {quoted(name)}", [Edit("ignore column", column=name)]) for name in columns]


def _drop(data: Dataset, rows: Iterable[int], one: str, many: str) -> list[Fix]:
    identifiers = row_index(data).identifiers
    edits = [Edit("drop row", identifiers[row]) for row in rows]
    return [Fix(f"Drop {counted(len(edits), one, many)}", edits)] if edits else []


def _drop_leaks(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    """The held-out rows stay, so that scores before and after are of the same rows."""
    held_out = "test" if (table["part"] == "test").any() else "valid"
    return _drop(data, table.index[table["part"] != held_out], "training copy", "training copies")


def _drop_repeats(data: Dataset, table: pd.DataFrame) -> list[Fix]:
    """Each group keeps a row with its commonest labelset."""
    agreeing = table.groupby(["group", "labelset"])["row"].transform("size")
    ordered = table.loc[agreeing.sort_values(ascending=False, kind="stable").index]
    rows = sorted(ordered.index[ordered["group"].duplicated()])
    return _drop(data, rows, "copy, and keep one row of its group", "copies, and keep one row of each group")


_FIXES: dict[str, Callable[[Dataset, pd.DataFrame], list[Fix]]] = {
    **dict.fromkeys(["identical_labels", "similar_labels"], _merge_groups),
    "implied_labels": _add_edges,
    "redundant_edges": _remove_edges,
    **dict.fromkeys(["rare_labels", "unseen_labels"], _fold_labels),
    **dict.fromkeys(["unused_labels", "universal_labels"], _remove_labels),
    **dict.fromkeys(["giveaway_features", "identifier_features", "feature_drift"], _ignore_features),
    **dict.fromkeys(["constant_features", "missing_features"], _ignore_features),
    "leaking_rows": _drop_leaks,
    "repeated_rows": _drop_repeats,
    "near_copies": lambda data, table: _drop(data, table.index.unique(), "training copy", "training copies"),
    "empty_rows": lambda data, table: _drop(data, table.index, "row without a label", "rows without a label"),
}

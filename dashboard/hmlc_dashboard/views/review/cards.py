"""A row with its labels as HTML, and the rows that are most like it."""

from collections.abc import Iterator

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_core.edits.draft import Draft
from hmlc_core.models.similar_rows import SimilarRow, similar_rows
from hmlc_core.wording import shorten
from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.drawing.row_html import row_html

MOST_SIMILAR = 5
DEEPEST_INDENT = 10


def row_card(data: Dataset, row: int) -> str:
    """A row's name and part, and what the user wrote in it."""
    part = {"test": "test", "unlabelled": "unlabelled"}.get(data.parts[row], "training")
    name = html_text(shorten(data.row_titles[row], 140))
    return f'<h3 class="rv-row">{name} <span class="rv-quiet">{part} row</span></h3>{row_html(data, row)}'


def labels_html(draft: Draft, before: set[int], after: set[int]) -> str:
    """A row's labels under their ancestors, with those that come and go marked. The changed branches stand first."""
    shown = before | after
    names = draft.names
    below = _tree(draft, sorted(shown, key=names.__getitem__), before ^ after)
    inner = set().union(*(draft.parents[column] for column in shown))

    def label(column: int) -> str:
        name = html_text(shorten(names[column], 120))
        if column not in before:
            return f"<ins>+ {name}</ins>"
        if column not in after:
            return f"<del>− {name}</del>"
        return f'<span class="{"rv-quiet" if column in inner else "rv-chip"}">{name}</span>'

    lines = []
    for indent, path in _paths(below):
        steps = "<i>›</i> ".join(" ".join(map(label, step)) for step in path)
        corner = "<i>└</i>" if indent else ""
        lines.append(f'<li style="margin-left:{min(indent, DEEPEST_INDENT) * 1.1:g}em">{corner}<div>{steps}</div></li>')
    body = f'<ul class="rv-labels{"" if inner else " rv-flat"}">{"".join(lines)}</ul>' if lines else "<p>None.</p>"
    return f'<h4 class="rv-caption">Labels</h4>{body}'


def _tree(draft: Draft, shown: list[int], changed: set[int]) -> dict[int | None, list[int]]:
    """The labels to draw under each label, or under None at the top. One with several parents stands under the last."""
    parent = {column: max(draft.parents[column].intersection(shown), default=None) for column in shown}
    leading = set()
    column: int | None
    for column in changed:
        while column is not None and column not in leading:
            leading.add(column)
            column = parent[column]
    below: dict[int | None, list[int]] = {}
    for column in sorted(shown, key=lambda column: column not in leading):
        below.setdefault(parent[column], []).append(column)
    return below


def _paths(below: dict[int | None, list[int]]) -> Iterator[tuple[int, list[list[int]]]]:
    """Each line's indent and its steps down. An only child shares its parent's line, and so do childless siblings."""
    waiting = [(0, column) for column in reversed(below.get(None, []))]
    while waiting:
        indent, column = waiting.pop()
        path = [[column]]
        children = below.get(column, [])
        while len(children) == 1 or (children and below.keys().isdisjoint(children)):
            path.append(children)
            children = below.get(children[0], [])
        yield indent, path
        waiting += [(indent + 1, child) for child in reversed(children)]


def neighbours(data: Dataset, row: int) -> list[SimilarRow]:
    """The other rows that are most like one, by their features or, without any, by their labels."""
    if data.features is not None:
        # The original's features are scaled already, and most edits leave them alone.
        source = data.original if data.original and data.original.X is data.X else data
        found = similar_rows(source, data.X[[row]], MOST_SIMILAR + 1, data.labelled_rows)
    else:
        in_common = data.Y @ data.Y[row].toarray()[0].astype(int)
        sizes = np.diff(data.Y.indptr)
        overlap = in_common / (sizes + sizes[row] - in_common).clip(1)
        best = np.argsort(-overlap, kind="stable")[: MOST_SIMILAR + 1].tolist()
        found = [SimilarRow(other, overlap[other]) for other in best if overlap[other]]
    return [similar for similar in found if similar.row != row][:MOST_SIMILAR]

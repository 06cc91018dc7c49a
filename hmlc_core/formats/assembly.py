"""The last step of loading: settle the label columns and their names, and make the data set."""

from __future__ import annotations

from collections.abc import Collection

from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.cells import GO_TERM, lookalikes
from hmlc_core.formats.labels import LabelValues
from hmlc_core.formats.readers.taxonomy import Ontology
from hmlc_core.formats.rows import Rows
from hmlc_core.formats.shipped import go_names
from hmlc_core.hierarchy import Hierarchy

__all__ = ["assemble"]


def assemble(
    rows: Rows, ontology: Ontology | None, listed: Hierarchy | None, names: dict[str, str], rule: str, notes: list[str]
) -> Dataset:
    """Join the rows with what the hierarchy file and the list of labels say."""
    given = [entries for entries in (rows.truth, rows.scores) if entries is not None]
    used = dict.fromkeys(label for entries in given for label in entries.labels)
    hierarchy = ontology.naming(used) if ontology else rows.hierarchy
    if hierarchy is not None:
        hierarchy = _in_column_order(hierarchy, given[0])
        labels = hierarchy.labels
    elif listed is None or given[0].in_order:
        labels = rows.labels or list(used)
    elif used and all(label.isdigit() and label not in listed.column for label in used):
        labels = _positions(listed, used, rows)
        names = dict(zip(labels, listed.labels, strict=True))
    else:
        # A bare list is meant to be complete; one that only names some labels is not.
        labels = rows.labels or list(dict.fromkeys(listed.labels) | (used if names else {}))
    if not labels:
        raise InputError(f"No row of {rows.file} has a label.")
    aliases = ontology.aliases if ontology else {}
    Y = rows.truth.under(labels, aliases) if rows.truth else sparse.csr_matrix((rows.count, len(labels)), dtype=bool)
    scores = rows.scores.under(labels, aliases) if rows.scores else None
    if scores is not None and 3 * scores.nnz > scores.shape[0] * scores.shape[1]:
        scores = scores.toarray()
    if any(GO_TERM.fullmatch(label) and not names.get(label) for label in labels):
        names = go_names() | {label: name for label, name in names.items() if name}
    notes = [*notes, *(note for told in (ontology, rows, *given) if told for note in told.notes)]
    notes += [note for note in lookalikes("Labels", labels) if note not in notes]
    return Dataset(
        Y=Y,
        labels=labels,
        names=[names.get(label) or label for label in labels],
        X=rows.X,
        feature_names=rows.feature_names,
        encoder=rows.encoder,
        hierarchy=hierarchy,
        split=rows.split,
        row_names=[item or f"row {row + 1}" for row, item in enumerate(rows.items)],
        row_symbols=rows.symbols,
        rule=rule,
        scores=scores,
        has_truth=rows.truth is not None,
        notes=notes,
    )


def _in_column_order(hierarchy: Hierarchy, entries: LabelValues) -> Hierarchy:
    """A file that has a column for every label sets their order."""
    if not entries.in_order or set(entries.labels) != set(hierarchy.labels):
        return hierarchy
    edges = [(hierarchy.labels[parent], hierarchy.labels[child]) for parent, child in hierarchy.edges.tolist()]
    return Hierarchy.from_edges(edges, entries.labels)


def _positions(listed: Hierarchy, used: Collection[str], rows: Rows) -> list[str]:
    """The numbers by which LIBSVM rows refer to the lines of a label list, counting from 0 or from 1."""
    from_zero, from_one = "0" in rows.labels or "0" in used, str(len(listed)) in used
    if from_zero == from_one:
        raise InputError(
            f"{rows.file} numbers its labels, but it is unclear how they match the {len(listed):,} listed ones. "
            "List them as a table with the header label,name."
        )
    return [str(number + from_one) for number in range(len(listed))]

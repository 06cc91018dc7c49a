"""Edits in words."""

from collections.abc import Iterable

from hmlc_core.dataset import Dataset
from hmlc_core.edit import Edit
from hmlc_core.edits.row_index import row_index

SENTENCES = {
    "add": "Added {label} to {row}",
    "remove": "Removed {label} from {row}",
    "move": "Moved {row} from {replaces} to {label}",
    "reject": "Rejected the suggestion about {label} for {row}",
    "no label": "Said that {row} has no label",
    "fill": "Let the model label {row}",
    "drop row": "Dropped {row}",
    "new label": "Created {label} under {to}",
    "merge labels": "Merged {label} into {to}",
    "rename label": "Renamed {label} to {to}",
    "move label": "Moved {label} under {to}",
    "remove label": "Removed the label {label}",
    "add edge": "Added the edge from {to} to {label}",
    "remove edge": "Removed the edge from {to} to {label}",
    "ignore column": "Ignored the column {column}",
}


def label_titles(data: Dataset) -> list[str]:
    """What to call each label away from its place in the hierarchy: its name or, if it is a path, the whole path.

    >>> label_titles(Dataset(Y=[[1, 1]], labels=["GO:1", "written-in::c"], names=["binding", "c"]))
    ['binding', 'written-in::c']
    """
    return [label if label.endswith(name) else name for label, name in zip(data.labels, data.names, strict=True)]


def edit_sentences(data: Dataset, edits: Iterable[Edit]) -> list[str]:
    """A sentence for each edit, with the names that the data set has for its row and labels.

    >>> edit_sentences(Dataset(Y=[[1]], labels=["GO:1"], names=["binding"]), [Edit("remove", "row 1", "GO:1")])
    ['Removed “binding” from row 1']
    """
    names = dict(zip(data.labels, label_titles(data), strict=True))
    rows = row_index(data)
    sentences = []
    for edit in edits:
        row = rows.find(edit.row)
        shown = [names.get(label, label) for label in (edit.label, edit.replaces, edit.to)]
        if shown[0] in shown[1:]:  # only their identifiers tell two labels of one name apart
            shown = [edit.label, edit.replaces, edit.to]
        label, replaces, to, column = (f"“{text}”" for text in (*shown, edit.column))
        sentences.append(
            SENTENCES[edit.action].format(
                row=edit.row if row is None else data.row_titles[row],
                label=label,
                replaces=replaces,
                to=to if edit.to else "no parent",
                column=column,
            )
        )
    return sentences

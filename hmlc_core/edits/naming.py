"""How a data set's files spell labels, and which names they cannot hold."""

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.reading.ontology import PATH_SEPARATORS
from hmlc_core.schema import Kind


def path_separator(data: Dataset) -> str:
    """What stands between the steps of the labels; empty if they are not paths."""
    if data.schema.path_separator or data.hierarchy is None:
        return data.schema.path_separator
    # Where a taxonomy gave the paths, a child is its parent, a separator and its own name.
    for parent, child in data.hierarchy.edges.tolist():
        between = data.labels[child].removeprefix(data.labels[parent]).removesuffix(data.names[child])
        if between in PATH_SEPARATORS:
            return between
    return ""


def check_name(data: Dataset, name: str, separator: str) -> None:
    """Refuse a name that would be read back as several labels, or as several steps of a path."""
    signs = [separator]
    if data.schema.file.kind == Kind.FASTTEXT:
        signs.append(" ")
    elif data.schema.columns("label list") and not data.schema.rows.is_long:
        # Other styles quote their names.
        style = data.schema.list_style
        signs.append({"separated": style.separator or ";", "angles": ">"}.get(style.style, ""))
    for sign in (sign.strip() or sign for sign in signs):
        if sign and sign in name:
            raise InputError(f"A name cannot hold “{sign}”, because your file would split “{name}” there.")

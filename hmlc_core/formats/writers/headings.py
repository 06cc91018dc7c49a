"""What the exports share: names for files and columns that are read back as what they are, and the parts."""

import re

import numpy as np
from scipy import sparse

from hmlc_core.dataset import Dataset

__all__ = ["feature_headings", "file_stem", "label_heading", "written_split"]

RESERVED = re.compile(r"(?i)id|split|labels|class|(label|feature):.*", re.DOTALL)


def file_stem(name: str) -> str:
    """A name that is safe for a file."""
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:80] or "data"


def label_heading(label: str) -> str:
    """The heading of a label's column, marked if it could be taken for something else."""
    return f"label:{label}" if RESERVED.fullmatch(label) else label


def feature_headings(data: Dataset) -> list[str]:
    """The features' names, marked where one could be taken for a label or, having no values, for an empty column."""
    if data.X is None:
        return []
    first_row = data.X[:1].toarray()[0] if sparse.issparse(data.X) else data.X[0]
    doubtful = np.flatnonzero(np.isnan(first_row))
    values = data.X[:, doubtful]
    is_empty = np.isnan(values.toarray() if sparse.issparse(values) else values).all(axis=0)
    unclear = {*data.labels, *(data.feature_names[column] for column in doubtful[is_empty])}
    return [f"feature:{name}" if name in unclear or RESERVED.fullmatch(name) else name for name in data.feature_names]


def written_split(data: Dataset) -> np.ndarray | None:
    """The parts for a file that has no column for the groups: a split made later would not keep them whole."""
    return data.split if data.groups is None else data.parts

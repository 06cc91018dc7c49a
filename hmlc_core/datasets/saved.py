"""A whole data set in one .hmlc file."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import apply_edits
from hmlc_core.edits.edit import from_records, to_records
from hmlc_core.formats.encoder import Encoder
from hmlc_core.formats.files import Source
from hmlc_core.formats.limits import check_limit
from hmlc_core.formats.stored import Target, read_stored, write_stored
from hmlc_core.formats.stored_table import table_content, table_from_content
from hmlc_core.formats.table_layout import TableLayout

__all__ = ["load_saved", "save_dataset"]

PLAIN_FIELDS = [
    *("Y", "given", "X", "scores", "hierarchy", "split", "made_split", "groups"),
    *("labels", "names", "namespaces", "aliases", "feature_names", "row_names", "row_symbols"),
    *("rule", "has_truth", "name", "credit", "notes", "source", "options"),
]


def save_dataset(data: Dataset, target: Target) -> None:
    """Write the untouched data and the list of edits, so that each edit can still be undone."""
    original = data if data.original is None else data.original
    content = {name: getattr(original, name) for name in PLAIN_FIELDS}
    if original.X is not None and not sparse.issparse(original.X):
        content["X"] = np.asarray(original.X)
    content["encoder"] = None if original.encoder is None else original.encoder.to_json()
    content["table"] = None if original.table is None else table_content(original.table)
    content["layout"] = None if original.layout is None else asdict(original.layout)
    content["scores_file"] = original.scores_file
    content["edits"] = to_records(data.edits)
    write_stored(target, "data set", content)


def load_saved(source: Source) -> Dataset:
    """Open what ``save_dataset`` wrote, from a path or an ``Upload``."""
    return read_stored(source, "data set", _dataset)


def _dataset(content: dict[str, Any]) -> Dataset:
    n_rows, n_labels = content["Y"].shape
    check_limit("The saved data set", "rows", n_rows)
    check_limit("The saved data set", "labels", n_labels)
    if content["X"] is not None and content["X"].shape[1] != len(content["feature_names"]):
        raise ValueError("The features lack their names.")
    original = Dataset(
        **{name: content[name] for name in PLAIN_FIELDS},
        scores_file=content.get("scores_file", ""),
        encoder=None if content["encoder"] is None else Encoder.from_json(content["encoder"]),
        table=None if content["table"] is None else table_from_content(content["table"]),
        layout=None if content["layout"] is None else TableLayout(**content["layout"]),
    )
    return apply_edits(original, from_records(content["edits"]))

"""Opening a data set that ``Dataset.save`` wrote, in this release or an earlier one."""

from __future__ import annotations

from typing import Any

from hmlc_core.dataset import Dataset
from hmlc_core.edit import from_records
from hmlc_core.edits.applying import apply_edits
from hmlc_core.features.columns import Features
from hmlc_core.formats.files import Source
from hmlc_core.formats.stored import read_stored
from hmlc_core.formats.table_layout import TableLayout
from hmlc_core.limits import check_limit
from hmlc_core.schema import Schema
from hmlc_core.storage.tables import table_from_content

__all__ = ["load_saved"]


def load_saved(source: Source) -> Dataset:
    """Open a saved data set, from a path or an ``Upload``."""
    return read_stored(source, "data set", _dataset, _from_version_1)


def _dataset(content: dict[str, Any]) -> Dataset:
    n_rows, n_labels = content["Y"].shape
    check_limit("The saved data set", "rows", n_rows)
    check_limit("The saved data set", "labels", n_labels)
    edits = from_records(content.pop("edits"))
    content["features"] = content["features"] and Features.from_stored(content["features"])
    content["files"] = {name: raw.tobytes() for name, raw in content["files"].items()}
    content["schema"] = Schema.from_json(content["schema"])
    content["table"] = content["table"] and table_from_content(content["table"])
    content["layout"] = content["layout"] and TableLayout(**content["layout"])
    return apply_edits(Dataset(**content), edits)


def _from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has no original files, a layout in place of the schema, and only the default features."""
    X = content.pop("X")
    names = content.pop("feature_names")
    encoder = content.pop("encoder")
    features = None if X is None else {"matrix": X, "encoder": encoder, "names": names, "learnt": {}}
    layout = content["layout"]
    schema = Schema.from_layout(layout, content["options"]) if layout else Schema()
    parts = content.pop("made_split")
    return content | {"features": features, "files": {}, "schema": schema.to_json(), "parts": parts}

"""Rows to predict for, encoded as a data set's own rows were."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.encoder import Encoder
from hmlc_core.formats.files import Source
from hmlc_core.formats.joining import parse_rows
from hmlc_core.formats.kinds import open_inputs
from hmlc_core.formats.parsed_rows import Hints
from hmlc_core.formats.rows import row_identifiers

__all__ = ["NewRows", "encode_new_rows", "encoder_of", "feature_columns", "read_new_rows"]


@dataclass
class NewRows:
    """``X`` has the columns of the data set's ``X``; ``notes`` count what was left out or not recognised."""

    X: Any
    row_names: list[str]
    notes: list[str]
    table: Any = None


def feature_columns(data: Dataset) -> list[str]:
    """The columns that new rows must have."""
    return list(data.encoder.roles) if data.encoder else data.feature_names


def read_new_rows(data: Dataset, *sources: Source) -> NewRows:
    """Read a table, ARFF or LIBSVM file, matching its columns to the features of ``data`` by name.

    >>> from hmlc_core import Upload, load
    >>> data = load(Upload("old.csv", b"size,colour,labels\\n1,red,a\\n2,blue,a;b\\n3,red,b"))
    >>> read_new_rows(data, Upload("new.csv", b"colour,size\\nred,7")).X.tolist()
    [[7.0, 0.0, 1.0]]
    """
    return encode_new_rows(encoder_of(data), *sources)


def encoder_of(data: Dataset) -> Encoder:
    """What turns new rows into the features of a data set."""
    if data.X is None:
        raise InputError(f"{data.name} has no features, so no model can be applied to new rows.")
    return data.encoder or Encoder.of_features(data.feature_names, data.X)


def encode_new_rows(encoder: Encoder, *sources: Source) -> NewRows:
    """Read new rows and make their features, with no need of the data set."""
    inputs = open_inputs(sources)
    inputs = [item for item in inputs if item.format in ("table", "ARFF", "LIBSVM")]
    if not inputs:
        raise InputError("None of the files holds rows: give a table, an ARFF file or a LIBSVM file.")
    sheet = parse_rows(inputs, Hints(encoder.roles, labels_elsewhere=True))
    unused = sum(name not in encoder.roles for name, role in zip(sheet.names, sheet.roles, strict=True) if role != "id")
    if inputs[0].format == "LIBSVM" and all(name.startswith("feature ") for name in encoder.roles):
        # These files name only the indices that they use; the others are 0.
        absent = list(encoder.roles.keys() - set(sheet.names))
        cells = sparse.hstack([sheet.cells, sparse.csc_matrix((len(sheet), len(absent)))], format="csc")
        sheet = replace(sheet, names=sheet.names + absent, cells=cells)
    X = encoder.encode(sheet)
    notes = [note for item in inputs for note in item.grid.notes] + sheet.notes
    notes += [f"Columns that are no feature of the model, and were not used: {unused:,}."] * (unused > 0)
    names = row_identifiers(sheet) or [""] * len(sheet)
    return NewRows(X, [name or f"row {row + 1}" for row, name in enumerate(names)], notes)

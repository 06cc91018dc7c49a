"""Write a data set as ARFF or CSV, so that ``load`` gives it back."""

from __future__ import annotations

from collections.abc import Iterator

import pyarrow as pa

from hmlc_core.chunks import row_chunks
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.formats.limits import LIMITS
from hmlc_core.formats.writers.arff import arff_chunks
from hmlc_core.formats.writers.headings import feature_headings, file_stem, label_heading
from hmlc_core.formats.writers.safe_csv import BOM, cell, csv_line
from hmlc_core.formats.writers.text_blocks import WIDE_CELLS, beside, listed, number_rows, packed, to_bytes
from hmlc_core.hierarchy import Hierarchy

__all__ = ["dataset_files", "export_dataset", "export_name", "file_stem", "label_heading"]


def export_dataset(data: Dataset, form: str = "arff") -> Upload:
    """A data set as one file in memory: ARFF or CSV, or a zip if the hierarchy or the names need a second file.

    >>> import hmlc_core as hc
    >>> data = hc.load("human_EC")
    >>> hc.load(export_dataset(data, "csv")).hierarchy == data.hierarchy
    True
    """
    return packed(export_name(data, form), dataset_files(data, form))


def export_name(data: Dataset, form: str = "arff") -> str:
    """The name of the file that ``export_dataset`` makes."""
    first, *others = dataset_files(data, form)
    return f"{file_stem(data.name)}.{form}.zip" if others else first


def dataset_files(data: Dataset, form: str = "arff") -> dict[str, Iterator[bytes]]:
    """The files of a data set by name, each as a stream of chunks that are made when asked for."""
    if form not in ("arff", "csv"):
        raise InputError(f'form must be "arff" or "csv", not {form!r}.')
    if form == "csv" and 2 * len(data) * len(data.feature_names) > LIMITS["bytes after decompression"]:
        raise InputError(
            "As CSV this would be over 2 GB, with a column for each feature. ARFF keeps sparse rows small."
        )
    is_listed = form == "csv" and len(data) * len(data.labels) > WIDE_CELLS and "|" not in "".join(data.labels)
    files = {f"{file_stem(data.name)}.{form}": arff_chunks(data) if form == "arff" else _csv(data, is_listed)}
    if data.hierarchy is not None and form == "csv":
        files["labels.hierarchy.csv"] = _labels(data, data.hierarchy)
    elif is_listed or data.names != data.labels:
        files["labels.names.csv"] = _labels(data, None)
    return files


def _labels(data: Dataset, hierarchy: Hierarchy | None) -> Iterator[bytes]:
    yield BOM + csv_line(["label", "name"] if hierarchy is None else ["label", "name", "parent"])
    for column, named in enumerate(zip(data.labels, data.names, strict=True)):
        if hierarchy is None:
            yield csv_line(named)
        else:
            for parent in [data.labels[parent] for parent in hierarchy.parents(column)] or [""]:
                yield csv_line([*named, parent])


def _csv(data: Dataset, is_listed: bool) -> Iterator[bytes]:
    labels = ["labels"] if is_listed else [f"label:{label}" for label in data.labels]
    yield BOM + csv_line(["id", *["split"] * (data.split is not None), *feature_headings(data), *labels])
    names = pa.array(data.labels)
    for rows in row_chunks(len(data), 4 * (len(data.feature_names) + len(labels)) + 100):
        Y = data.Y[rows]
        columns = [pa.array(map(cell, data.row_names[rows]))]
        columns += [pa.array(data.split[rows].tolist())] if data.split is not None else []
        columns += [number_rows(data.X[rows])] if data.feature_names else []
        lists = listed(names.take(Y.indices), Y.indptr, "|").to_pylist() if is_listed else []
        yield to_bytes(beside([*columns, pa.array(map(cell, lists)) if is_listed else number_rows(Y)]))

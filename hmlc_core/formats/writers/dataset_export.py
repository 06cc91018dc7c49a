"""Write a data set as ARFF or CSV, so that ``load`` gives it back."""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.formats.limits import LIMITS
from hmlc_core.formats.writers.safe_csv import BOM, cell, csv_line
from hmlc_core.formats.writers.text_blocks import WIDE_CELLS, beside, listed, number_rows, numbers, packed, to_bytes
from hmlc_core.hierarchy import Hierarchy

__all__ = ["dataset_files", "export_dataset", "export_name", "file_stem", "label_heading"]

RESERVED = re.compile(r"(?i)id|split|labels|class|(label|feature):.*", re.DOTALL)
CLUS_STEP = re.compile(r"(?!root$)[\w:.+-]+")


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
    declared = _clus_declaration(data.hierarchy) if form == "arff" and data.hierarchy else None
    is_listed = form == "csv" and len(data) * len(data.labels) > WIDE_CELLS and "|" not in "".join(data.labels)
    files = {f"{file_stem(data.name)}.{form}": _arff(data, declared) if form == "arff" else _csv(data, is_listed)}
    if data.hierarchy is not None and declared is None:
        files["labels.hierarchy.csv"] = _labels(data, data.hierarchy)
    elif is_listed or data.names != data.labels:
        files["labels.names.csv"] = _labels(data, None)
    return files


def file_stem(name: str) -> str:
    """A name that is safe for a file."""
    return re.sub(r"[^\w-]+", "_", name).strip("_-")[:80] or "data"


def label_heading(label: str) -> str:
    """The heading of a label's column, marked if it could be taken for something else."""
    return f"label:{label}" if RESERVED.fullmatch(label) else label


def _labels(data: Dataset, hierarchy: Hierarchy | None) -> Iterator[bytes]:
    yield BOM + csv_line(["label", "name", *["parent"] * (hierarchy is not None)])
    for column, named in enumerate(zip(data.labels, data.names, strict=True)):
        if hierarchy is None:
            yield csv_line(named)
        else:
            for parent in [data.labels[parent] for parent in hierarchy.parents(column)] or [""]:
                yield csv_line([*named, parent])


def _feature_names(data: Dataset) -> list[str]:
    """The names, marked where one could be taken for a label or, having no values, for an empty column."""
    if data.X is None:
        return []
    X = sparse.csr_matrix(data.X)
    missing = np.bincount(X.indices[np.isnan(X.data)], minlength=X.shape[1])
    unclear = {*data.labels, *(data.feature_names[column] for column in np.flatnonzero(missing == len(data)))}
    return [f"feature:{name}" if name in unclear or RESERVED.fullmatch(name) else name for name in data.feature_names]


def _csv(data: Dataset, is_listed: bool) -> Iterator[bytes]:
    labels = ["labels"] if is_listed else [f"label:{label}" for label in data.labels]
    yield BOM + csv_line(["id", *["split"] * (data.split is not None), *_feature_names(data), *labels])
    names = pa.array(data.labels)
    for rows in row_chunks(len(data), 4 * (len(data.feature_names) + len(labels)) + 100):
        Y = data.Y[rows]
        columns = [pa.array(map(cell, data.row_names[rows]))]
        columns += [pa.array(data.split[rows].tolist())] if data.split is not None else []
        columns += [number_rows(data.X[rows])] if data.feature_names else []
        lists = listed(names.take(Y.indices), Y.indptr, "|").to_pylist() if is_listed else []
        yield to_bytes(beside([*columns, pa.array(map(cell, lists)) if is_listed else number_rows(Y)]))


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w:.+/@=-]+", text):
        return text
    return "'" + re.sub(r"['\\]", r"\\\g<0>", text).translate({10: r"\n", 13: r"\r", 9: r"\t"}) + "'"


def _clus_declaration(hierarchy: Hierarchy) -> str | None:
    """The hierarchy as Clus's paths or edges; None if its labels cannot be written so."""
    labels = hierarchy.labels
    parents = [[labels[parent] for parent in hierarchy.parents(column)] for column in range(len(labels))]
    if not all(CLUS_STEP.fullmatch(step) for label in labels for step in label.split("/")):
        return None
    separator = "/" if "/" in "".join(labels) else "."
    if [label.rpartition(separator)[0] for label in labels] == ["@".join(above) for above in parents]:
        return ",".join(labels)
    edges = (f"{parent}/{label}" for label, above in zip(labels, parents, strict=True) for parent in above or ["root"])
    return None if "/" in "".join(labels) else ",".join(edges)


def _arff(data: Dataset, declared: str | None) -> Iterator[bytes]:
    """Clus's form if the hierarchy is declared, and otherwise MEKA's with the labels last."""
    texts = {}
    if any(name != f"row {row + 1}" for row, name in enumerate(data.row_names)):
        texts["id string"] = data.row_names
    if data.split is not None:
        texts["split {train,valid,test}"] = data.split.tolist()
    attributes = [*texts, *(f"{_quoted(name)} numeric" for name in _feature_names(data))]
    if declared:
        attributes.append(f"class hierarchical {declared}")
    else:
        attributes += [f"{_quoted(label_heading(label))} {{0,1}}" for label in data.labels]
    relation = _quoted(file_stem(data.name) + ("" if declared else f": -C -{len(data.labels)}"))
    yield "".join([f"@relation {relation}\n\n", *(f"@attribute {text}\n" for text in attributes), "\n@data\n"]).encode()
    is_sparse = sparse.issparse(data.X) or (data.X is None and not declared)
    labels = pa.array(data.labels)
    width = 100 + (data.Y.nnz + data.X.size if data.X is not None else data.Y.nnz) // len(data)
    for rows in row_chunks(len(data), 8 * (width if is_sparse else len(attributes) + width)):
        columns = [pa.array(map(_quoted, values[rows])) for values in texts.values()]
        blocks = [matrix[rows] for matrix in (data.X, None if declared else data.Y) if matrix is not None]
        last = []
        if declared:
            Y = data.given[rows]
            last = [pa.array([text or "?" for text in listed(labels.take(Y.indices), Y.indptr, "@").to_pylist()])]
        if is_sparse:
            yield _sparse_rows(columns, sparse.hstack(blocks, format="csr", dtype=float), last)
        else:
            yield to_bytes(beside([*columns, *(number_rows(block, "?") for block in blocks), *last]))


def _sparse_rows(first: list[pa.Array], middle: sparse.csr_matrix, last: list[pa.Array]) -> bytes:
    """Rows of ``{index value, …}``. Only Clus rows have a ``last`` column, and they count from 1."""
    start = len(last)
    middle.sort_indices()
    entries = beside([numbers(middle.indices + (start + len(first))), numbers(middle.data, "?")], " ")
    columns = [beside([str(start + place), column], " ") for place, column in enumerate(first)]
    columns.append(listed(entries, middle.indptr, ","))
    columns += [beside([str(start + len(first) + middle.shape[1]), column], " ") for column in last]
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return "".join(f"{{{','.join(filter(None, row))}}}\n" for row in rows).encode()

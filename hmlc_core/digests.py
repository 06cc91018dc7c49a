"""Feeding arrays and tables to a hash, for a data set's fingerprint."""

import hashlib
import json
from typing import Any

import numpy as np
from scipy import sparse

__all__ = ["digest_column", "digest_stand_in", "digest_values"]


def digest_column(digest: Any, column: Any) -> None:
    """Add a column of a DataFrame to a digest."""
    import pandas as pd
    import pyarrow as pa

    if not pd.api.types.is_string_dtype(column.dtype) or column.dtype == object:
        digest_values(digest, np.asarray(column))
        return
    # Arrow's own bytes, since making a Python string of each cell would take seconds on a wide table.
    texts = pa.array(column.array).cast(pa.large_string())
    texts = texts.fill_null("\0") if texts.null_count else texts
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    _, offsets, content = texts.buffers()
    ends = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    digest.update(np.diff(ends))
    digest.update(memoryview(content or b"")[ends[0] : ends[-1]])


def digest_values(digest: Any, values: Any) -> None:
    """Add an array, a sparse matrix or None to a digest."""
    digest.update(b"|")
    if sparse.issparse(values):
        for array in (values.indptr.astype(np.int64), values.indices.astype(np.int64), values.data):
            digest_values(digest, array)
    elif values is not None:
        array = np.ascontiguousarray(values)
        digest.update(
            json.dumps(array.tolist(), default=digest_stand_in).encode() if array.dtype == object else array.view("B")
        )


def digest_stand_in(value: Any) -> Any:
    """What stands in a digest for a value that JSON has no type for."""
    if isinstance(value, np.ndarray):
        return value.tolist() if value.dtype == object else hashlib.sha256(value.tobytes()).hexdigest()
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)

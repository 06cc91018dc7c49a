"""The rows of cells in a delimited text, a workbook or a Parquet file, before anything is made of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from hmlc_core.formats.files import File

__all__ = ["HEAD", "NO_SEPARATOR", "REMARK", "Block", "Records", "Row"]

HEAD = 100
NO_SEPARATOR = "\0"
REMARK = re.compile(r"^(#+(\s.*)?|```\w*|END)$")

Row = tuple[int, list[str]]
Block = tuple[pa.ListArray, NDArray[np.int64]]


class Records:
    """Numbered rows of text."""

    format = ""
    separator = ""
    header_lacks_first = False

    def __init__(self, file: File, notes: list[str]) -> None:
        self.file, self.notes = file, notes

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def least_rows(self) -> int:
        """A number of rows that the file surely reaches, found without reading them."""
        return 0

    def head(self) -> list[Row]:
        return list(islice(((line, row) for line, row in self.rows() if any(row)), HEAD))

    def blocks(self) -> Iterator[Block]:
        batch: list[Row] = []
        size = 0
        for row in self.rows():
            batch.append(row)
            size += len(row[1]) + 1
            if size > 500_000:
                yield _block(batch)
                batch, size = [], 0
        if batch:
            yield _block(batch)


def _block(rows: list[Row]) -> Block:
    return pa.array([row for _, row in rows], pa.list_(pa.string())), np.array([line for line, _ in rows])

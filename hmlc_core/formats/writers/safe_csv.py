"""CSV that is safe to open in a spreadsheet: no cell starts a formula."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["BOM", "FORMULA", "cell", "csv_line", "inert", "table_csv"]

BOM = "\ufeff".encode()
FORMULA = r"['\s]*[=+\-@]"
"""How a formula starts. Text that already has apostrophes before one gets another, so that loading can undo it."""


def inert(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run; leave numbers alone."""
    return f"'{value}" if isinstance(value, str) and re.match(FORMULA, value) else value


def cell(text: str) -> str:
    """One cell of text, inert, and in quotes if it holds anything that could pass for a separator."""
    safe = inert(text)
    return '"' + safe.replace('"', '""') + '"' if re.search('[",;|\t\r\n]', safe) else safe


def csv_line(texts: Iterable[str]) -> bytes:
    """One row of text."""
    return (",".join(map(cell, texts)) + "\n").encode()


def table_csv(frame: pd.DataFrame) -> bytes:
    """A table as UTF-8 CSV, with the byte-order mark that Excel needs. The index is written if it has a name.

    >>> import pandas as pd
    >>> table_csv(pd.DataFrame({"label": ["=1+1"], "score": [-0.5]})).decode("utf-8-sig").split()
    ['label,score', "'=1+1,-0.5"]
    """
    safe = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
    for position, dtype in enumerate(safe.dtypes):
        if dtype.kind not in "biufmM":
            safe.isetitem(position, safe.iloc[:, position].astype(object).map(inert))
    return safe.rename(columns=inert).to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")

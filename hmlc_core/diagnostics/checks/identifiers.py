"""Telling a serial number from a measurement."""

import re

import numpy as np
from numpy.typing import NDArray

__all__ = ["identifier_sign"]

FEWEST_ROWS = 20
IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|uid|key|index|idx|serial|accession)$|^id[\W_]|^unnamed)|[a-z]I[Dd]$")


def identifier_sign(name: str, rows: NDArray[np.int64], values: NDArray[np.float64]) -> str:
    """Why a feature whose values (given in ascending order) are nearly all distinct is an identifier, or ""."""
    if len(values) < FEWEST_ROWS:
        return ""
    steps = np.diff(rows)
    if (steps > 0).all() or (steps < 0).all():
        return "follows the row order"
    if (values != np.round(values)).any():
        return ""
    if values[-1] - values[0] < 1.5 * len(values):
        return "numbers the rows"
    if IDENTIFIER_NAME.search(name):
        return "is named like one"
    same_width = values[0] >= 1e5 and np.floor(np.log10(values[0])) == np.floor(np.log10(values[-1]))
    return "is a code of fixed length" if same_width and len(values) >= 100 and np.diff(values).all() else ""

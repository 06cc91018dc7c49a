"""The user's scores as evidence."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.wrong_labels.specific_labels import SpecificLabels
from hmlc_core.formats.predictor_scores import read_predictor_scores

__all__ = ["OwnScores"]


class OwnScores:
    """The scores of the judged labels, from ``source`` or the data set, between 0 and 1. A row with none is NaN."""

    def __init__(self, data: Dataset, source: Any, labels: SpecificLabels) -> None:
        self._values = None
        self._lines = np.full(len(data), -1)
        if source is None and data.scores is None:
            return
        read = read_predictor_scores(data, data.scores if source is None else source)
        self._values = read.values[:, labels.columns]
        self._lines[read.rows] = np.arange(len(read.rows))
        self._span = min(self._values.min(), 0), max(self._values.max(), 1)

    def of(self, rows: NDArray[np.intp]) -> NDArray[np.float32] | None:
        """Some rows' scores; None if there are no scores at all."""
        if self._values is None:
            return None
        values = self._values[self._lines[rows]]
        values = values.toarray() if sparse.issparse(values) else values
        is_scored = (self._lines[rows] >= 0) & values.any(axis=1)
        return np.where(is_scored[:, None], np.interp(values, self._span, (0, 1)), np.nan).astype(np.float32)

    def at(self, rows: NDArray[np.intp], labels: NDArray[np.intp]) -> NDArray[np.float64]:
        """One label's score in each of some rows."""
        found = np.full(len(rows), np.nan)
        for some in row_chunks(len(rows), 0 if self._values is None else self._values.shape[1]):
            if (values := self.of(rows[some])) is not None:
                found[some] = values[np.arange(len(values)), labels[some]]
        return found

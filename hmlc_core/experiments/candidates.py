"""A model's plausible labels, from which its prediction at any L and t follows without the model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.evaluation.measures import ratio
from hmlc_core.evaluation.thresholds import Counts, count_by_threshold

__all__ = ["NO_L", "NO_T", "Candidates"]

NO_L = np.inf
NO_T = -np.inf
"""The values at which L and t stop nothing."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """The row and label pairs that some L up to a limit, or some t down to one, would predict.

    A pair's budget is the smallest L that selects it. It is predicted when that is at most L and its score exceeds t.
    ``own`` is the prediction of a method that is given neither.
    """

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    scores: NDArray[np.float64]
    budgets: NDArray[np.int32]
    own: sparse.csr_matrix

    @classmethod
    def of(cls, scores: NDArray, budgets: NDArray | None, own: sparse.csr_matrix, L: int, t: float) -> Candidates:
        """Keep, of ``scores_and_budgets``, what budgets up to L and thresholds down to t need."""
        listed = scores > t
        if budgets is not None:
            listed = (listed | (budgets <= L)) & (budgets <= scores.shape[1])
        rows, columns = (index.astype(np.int32) for index in np.nonzero(listed))
        entered = np.zeros(len(rows), dtype=np.int32) if budgets is None else budgets[listed]
        return cls(rows, columns, scores[listed], entered, own)

    def predicted(self, L: int | None, t: float | None) -> sparse.csr_matrix:
        """The labels chosen until L or t, whichever comes first."""
        if L is None and t is None:
            return self.own
        chosen = (self.budgets <= (NO_L if L is None else L)) & (self.scores > (NO_T if t is None else t))
        entries = np.ones(chosen.sum(), dtype=bool), (self.rows[chosen], self.columns[chosen])
        return sparse.csr_matrix(entries, shape=self.own.shape)

    def counts(self, Y: sparse.csr_matrix, Ls: Sequence[float], ts: Sequence[float]) -> Counts:
        """Each row's hits and predictions at every pair of a rising L and a rising t, with t changing fastest."""
        n_rows = Y.shape[0]
        n_steps = len(Ls) + 1
        step = self.rows.astype(np.int64) * n_steps + np.searchsorted(Ls, self.budgets)

        def count(some: NDArray | slice) -> NDArray:
            entering = count_by_threshold(step[some], self.scores[some], n_rows * n_steps, ts, strict=True)
            return entering.reshape(n_rows, n_steps, len(ts))[:, :-1].cumsum(axis=1).reshape(n_rows, -1)

        return Counts(count(Y.toarray()[self.rows, self.columns]), count(slice(None)), Y.getnnz(axis=1)[:, None])

    def quality(self, Y: sparse.csr_matrix, Ls: Sequence[float], ts: Sequence[float]) -> pd.DataFrame:
        """Accuracy and F1 per row, and pooled precision and recall, at those same pairs."""
        counts = self.counts(Y, Ls, ts)
        hits, predicted, true = counts
        return pd.DataFrame(
            {
                "L": np.repeat(Ls, len(ts)),
                "t": np.tile(ts, len(Ls)),
                "accuracy": counts.accuracy.mean(axis=0),
                "f1": ratio(2 * hits, predicted + true, 1).mean(axis=0),
                "precision": ratio(hits.sum(axis=0), predicted.sum(axis=0), np.nan),
                "recall": ratio(hits.sum(axis=0), Y.nnz, np.nan),
            }
        )

"""A model's plausible labels, from which its prediction at any L and t follows without the model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.condense.selection import consistent_scores, entry_budgets
from hmlc_core.hierarchy import Hierarchy, label_matrix

__all__ = ["Candidates", "scores_and_budgets"]


def scores_and_budgets(model: Any, X: Any, m: int | None = None) -> tuple[NDArray, NDArray | None]:
    """Every label's score and, if the model has an L, the smallest L that selects it. A pruned label comes last.

    ``m`` keeps only the first components of a ``HierarchicalClassifier``.
    """
    if not hasattr(model, "kept_"):
        return model.ranking(X), None
    from hmlc_core.models.hierarchical.classifier import TopLClassifier

    raw = model.decision_function(X)[:, model.kept_] if m is None else model.kept_scores(X, m)
    hierarchy = Hierarchy(model.hierarchy_.labels) if isinstance(model, TopLClassifier) else model.hierarchy_
    budgets = entry_budgets(raw, hierarchy, model.rule, threads=1).astype(np.int32)
    return model.widen(consistent_scores(raw, hierarchy, model.rule, threads=1)), model.widen(budgets, len(model.kept_))


@dataclass(frozen=True, eq=False)
class Candidates:
    """The row and label pairs that some L up to a limit, or some t down to one, would predict.

    A pair is predicted when its budget is at most L and its score exceeds t. ``own`` is the prediction of a method
    that is given neither.
    """

    rows: NDArray[np.int32]
    columns: NDArray[np.int32]
    scores: NDArray[np.float64]
    budgets: NDArray[np.int32]
    own: sparse.csr_matrix

    @classmethod
    def of(cls, model: Any, X: Any, scores: NDArray, budgets: NDArray | None, L: int, t: float) -> Candidates:
        """Keep what budgets up to L and thresholds down to t need."""
        listed = scores > t if budgets is None else ((scores > t) | (budgets <= L)) & model.kept_
        rows, columns = (index.astype(np.int32) for index in np.nonzero(listed))
        entered = np.zeros(len(rows), dtype=np.int32) if budgets is None else budgets[listed]
        if budgets is None:
            return cls(rows, columns, scores[listed], entered, model.predict_sparse(X))
        return cls(rows, columns, scores[listed], entered, label_matrix((budgets <= model.L_) & model.kept_))

    def predicted(self, L: int | None, t: float | None) -> sparse.csr_matrix:
        """The labels chosen until L or t, whichever comes first."""
        if L is None and t is None:
            return self.own
        chosen = (self.budgets <= (np.inf if L is None else L)) & (self.scores > (-np.inf if t is None else t))
        entries = np.ones(chosen.sum(), dtype=bool), (self.rows[chosen], self.columns[chosen])
        return sparse.csr_matrix(entries, shape=self.own.shape)

    def counts(self, Y: sparse.csr_matrix, Ls: Sequence[float], ts: Sequence[float]) -> tuple[NDArray, NDArray]:
        """Each row's hits and predictions at every rising L and falling t, of shape (n_rows, len(Ls), len(ts))."""
        shape = (Y.shape[0], len(Ls) + 1, len(ts) + 1)
        first_L, first_t = np.searchsorted(Ls, self.budgets), np.searchsorted(np.negative(ts), -self.scores, "right")
        cells = np.ravel_multi_index((self.rows, first_L, first_t), shape)
        hits, chosen = (
            np.bincount(some, minlength=np.prod(shape)).reshape(shape)[:, :-1, :-1].cumsum(axis=1).cumsum(axis=2)
            for some in (cells[Y.toarray()[self.rows, self.columns]], cells)
        )
        return hits, chosen

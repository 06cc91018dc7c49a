"""The half of a classifier that turns scores into a consistent set of labels."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.condense.selection import consistent_scores, default_L, select
from hmlc_core.hierarchy import Hierarchy, check_rule
from hmlc_core.models.base import MultiLabelClassifier, check_count, check_threshold
from hmlc_core.models.pruning import surviving_labels
from hmlc_core.models.validation import THRESHOLDS, best_threshold

__all__ = ["SelectingClassifier"]


class SelectingClassifier(MultiLabelClassifier):
    """A subclass calls ``_prune`` as it fits and writes ``_kept_scores``; CSSAG does the rest, until L or t."""

    hierarchy: Hierarchy | None
    L: int | None
    t: float | None
    t_: float | None
    rule: str

    def _kept_scores(self, X: Any) -> NDArray[np.float64]:
        """Raw scores over the kept labels."""
        raise NotImplementedError

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """The raw scores, of shape (n_rows, n_labels). Pruned labels rank last."""
        scores = self._in_chunks(lambda rows: self.widen(self._kept_scores(rows)), X)
        return scores[:, 1] - scores[:, 0] if not self.multilabel_ and scores.shape[1] == 2 else scores

    def stopping(self) -> tuple[int | None, float | None]:
        """The L and t that selection stops at. With neither set it is ``t_``, or ``L_`` if no t could be learnt."""
        L = self.L
        t = self.t
        if L is None and t is None:
            L, t = (self.L_, None) if self.t_ is None else (None, self.t_)
        return (
            None if L is None else min(check_count("L", L, 1), len(self.hierarchy_)),
            None if t is None else check_threshold(t),
        )

    def widen(self, values: NDArray, fill: float | None = None) -> NDArray:
        """Spread values over the kept labels to all columns. Pruned labels get ``fill``, or else rank last."""
        wide = np.empty((*values.shape[:-1], len(self.kept_)), dtype=values.dtype)
        wide[...] = values.min(axis=-1, keepdims=True, initial=0) - 1 if fill is None else fill
        wide[..., self.kept_] = values
        return wide

    def _prune(self, Y: sparse.csr_matrix, x: int = 0) -> sparse.csr_matrix:
        """Close the rows, set the attributes that describe the labels, and return the kept columns."""
        check_rule(self.rule)
        Y = self._closed(Y)
        self.counts_ = np.bincount(Y.indices, minlength=Y.shape[1])
        self.kept_ = surviving_labels(Y, self.hierarchy, check_count("x", x, 0), self.rule)
        whole = Hierarchy(map(str, range(Y.shape[1]))) if self.hierarchy is None else self.hierarchy
        self.hierarchy_ = whole.subset(self.kept_)
        self.L_ = default_L(Y)
        self.t_ = None
        self.stopping()  # refuses a bad L or t before the work
        return Y[:, self.kept_]

    def _learn_threshold(self, Y: sparse.csr_matrix, scores: NDArray) -> None:
        """Set ``t_`` from the raw scores of held-out rows, and their kept labels."""
        consistent = consistent_scores(scores, self._selection_hierarchy(), self.rule, t=THRESHOLDS[0], threads=1)
        self.t_ = best_threshold(Y, consistent)

    def _selection_hierarchy(self) -> Hierarchy:
        return self.hierarchy_

    def _consistent(self, X: Any) -> NDArray[np.float64]:
        return consistent_scores(self._kept_scores(X), self._selection_hierarchy(), rule=self.rule)

    def _ranking(self, X: Any) -> NDArray[np.float64]:
        return self.widen(self._consistent(X))

    def _proba(self, X: Any) -> NDArray[np.float64]:
        return self.widen(self._consistent(X).clip(0, 1), 0)

    def _selected_scores(self, X: Any) -> NDArray[np.float64]:
        L, t = self.stopping()
        reached = consistent_scores(self._kept_scores(X), self._selection_hierarchy(), self.rule, L=L, t=t)
        return self.widen(reached.clip(0, 1), 0)

    def _predict(self, X: Any) -> sparse.csr_matrix:
        psi = select(self._kept_scores(X), self._selection_hierarchy(), *self.stopping(), self.rule)
        rows, kept = np.divmod(np.flatnonzero(psi > 0), psi.shape[1])
        entries = (np.ones(len(rows), dtype=bool), (rows, np.flatnonzero(self.kept_)[kept]))
        return sparse.csr_matrix(entries, shape=(len(psi), len(self.kept_)))

"""The labels that are judged: each row's most specific ones, which is what an annotator chose."""

from __future__ import annotations

import numpy as np
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.hierarchy import Hierarchy

__all__ = ["SpecificLabels"]

MOST_LABELS = 2500


class SpecificLabels:
    """The commonest labels that are the most specific in some row. "Judged" arrays go by their place in ``columns``.

    Attributes
    ----------
    columns : their columns in Y
    held : float32 CSR of shape (n_rows, n_judged)
    unjudged : boolean CSR of shape (n_rows, n_judged), what a row has as an ancestor of a label too rare to judge
    ancestors : float32 CSR of shape (n_judged, n_above), each label and all that lies above it
    implies, related, has_parent, siblings : boolean, (n_judged, n_judged); a label implies itself and its ancestors
    shares : each label's share of all the labels given
    """

    def __init__(self, data: Dataset) -> None:
        hierarchy = data.hierarchy or Hierarchy(data.labels)
        specific = hierarchy.most_specific(data.Y)
        counts = specific.getnnz(axis=0)
        self.columns = np.sort(np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_LABELS)])
        self.held = specific[:, self.columns].astype(np.float32)
        self.shares = counts[self.columns] / self.held.nnz
        ancestors = hierarchy.close(sparse.identity(len(hierarchy), format="csr")[self.columns])
        self.implies = ancestors[:, self.columns].toarray()
        self.related = self.implies | self.implies.T
        self.ancestors = ancestors[:, ancestors.getnnz(axis=0) > 0].astype(np.float32)
        is_rare = ~np.isin(np.arange(len(hierarchy)), self.columns)
        self.unjudged = hierarchy.close(specific.multiply(is_rare))[:, self.columns]
        up = sparse.csr_matrix((np.ones(len(hierarchy.edges)), hierarchy.edges.T[::-1]), shape=(len(hierarchy),) * 2)
        self.has_parent = up[self.columns][:, self.columns].astype(bool).toarray()
        self.siblings = (up[self.columns] @ up[self.columns].T).astype(bool).toarray()
        np.fill_diagonal(self.siblings, False)

    def __len__(self) -> int:
        return len(self.columns)

"""Our implementation of CLUS-HMC (Vens et al., 2008) and its forest, on scikit-learn's regression trees."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.tree import DecisionTreeRegressor

from hmlc_core.chunks import CHUNK_CELLS
from hmlc_core.evaluation.ranking import average_precision
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.base import MultiLabelClassifier, check_count, one_hot, seed_of
from hmlc_core.models.projection import principal_axes
from hmlc_core.models.scaling import FeatureScaler, column_sums
from hmlc_core.models.validation import sample_rows
from hmlc_core.progress import Progress
from hmlc_core.stratify import stratified_folds

DEPTH_DECAY = 0.75
SMALLEST_LEAF = 5
MOST_LEAVES = 1024
MOST_TARGETS = 64
MOST_FEATURES = 2000
MOST_ROWS = 50_000
MOST_VALUES = 5_000_000


def depth_weights(hierarchy: Hierarchy) -> NDArray[np.float64]:
    """Each label weighs .75 of its parents' mean weight, and the root weighs 1.

    >>> depth_weights(Hierarchy.from_edges([("A", "B")])).tolist()
    [0.75, 0.5625]
    """
    weights = np.empty(len(hierarchy))
    for label in hierarchy.order:
        above = weights[hierarchy.parents(label)]
        weights[label] = DEPTH_DECAY * (above.mean() if len(above) else 1)
    return weights


@dataclass(eq=False, repr=False)
class ClusHMC(MultiLabelClassifier):
    """One regression tree for all labels, weighted by depth. A label is predicted where its share of a leaf exceeds t.

    Without t, it takes the one at which the training rows get as many labels as they have.

    The number of leaves, ``n_leaves_``, is the one with the best average precision on a third of the training rows.
    Splits are judged on the weighted labels' 64 leading principal components, so thousands of labels cost no more
    than dozens; the leaves hold the labels' real shares. On large data the splits come from a sample of the rows
    and the 2,000 features that go most with the labels, and the shares still from all rows.
    """

    hierarchy: Hierarchy | None = None
    t: float | None = None
    sparse_output: bool = False
    _: KW_ONLY
    random_state: Any = 0

    def _fit(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, progress: Progress) -> None:
        self.scaler_ = FeatureScaler(X, None)
        given = X
        X = _single_precision(self.scaler_(X))
        Y = self._closed(Y).astype(float)
        seed = seed_of(self.random_state)
        columns = _telling_columns(X, Y)
        values_per_row = max(1, X.size // X.shape[0])  # the size of a sparse matrix counts its entries
        rows = sample_rows(X.shape[0], min(MOST_ROWS, MOST_VALUES // min(values_per_row, len(columns))), seed)
        grown = self._grow(X[rows][:, columns], Y[rows], groups[rows], seed, progress)
        self.trees_ = [Splits(tree, columns) for tree in grown]
        self.shares_ = _label_shares(self._leaves(X), Y)
        self._learn_cut(given, Y)

    def _grow(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, seed: int, progress: Progress) -> list[Any]:
        progress(0, "Choosing the tree's size")
        self.n_leaves_ = self._best_size(X, Y, groups, seed)
        progress(0.6, "Growing the tree")
        return [_tree(self.n_leaves_, seed).fit(X, self._targets(Y))]

    def _best_size(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, seed: int) -> int:
        share = min(1 / 3, CHUNK_CELLS / Y.shape[0] / Y.shape[1])
        valid = stratified_folds(Y, [1 - share, share], groups=groups, seed=seed) == 1
        if Y.shape[0] < 3 * SMALLEST_LEAF or valid.all() or not valid.any():
            return 2
        paths = _tree(MOST_LEAVES, seed).fit(X[~valid], self._targets(Y[~valid])).decision_path(X)
        shares = _label_shares(paths[~valid], Y[~valid])

        def quality(n_leaves: int) -> float:
            # The tree grew best split first, so its first nodes are the smaller trees.
            visited = paths[valid][:, : 2 * n_leaves - 1]
            leaves = np.maximum.reduceat(visited.indices, visited.indptr[:-1])
            return average_precision(Y[valid], shares[leaves].toarray())

        sizes = np.unique(np.geomspace(2, max(2, (paths.shape[1] + 1) // 2), 16).round().astype(int))
        return max(sizes.tolist(), key=quality)

    def _targets(self, Y: sparse.csr_matrix) -> NDArray[np.float64]:
        weighted = Y if self.hierarchy is None else Y @ sparse.diags(np.sqrt(depth_weights(self.hierarchy)))
        _, axes = principal_axes(weighted, MOST_TARGETS)
        return weighted @ axes if axes.size else np.zeros(Y.shape[0])

    def _leaves(self, X: Any) -> sparse.csr_matrix:
        """A column for each node of each tree, which marks the rows that end there."""
        leaves = [one_hot(tree.leaves(X), len(tree.left)) for tree in self.trees_]
        return sparse.hstack(leaves, format="csr")

    def _proba(self, X: Any) -> NDArray[np.float64]:
        leaves = self._leaves(_single_precision(self.scaler_(X)))
        return (leaves @ self.shares_).toarray() / len(self.trees_)


class ClusHMCForest(ClusHMC):
    """A random forest of unpruned ``ClusHMC`` trees (Schietgat et al., 2010)."""

    def __init__(
        self,
        hierarchy: Hierarchy | None = None,
        t: float | None = None,
        n_estimators: int = 50,
        sparse_output: bool = False,
        *,
        random_state: Any = 0,
    ) -> None:
        super().__init__(hierarchy, t, sparse_output, random_state=random_state)
        self.n_estimators = n_estimators

    def _grow(self, X: Any, Y: sparse.csr_matrix, groups: NDArray, seed: int, progress: Progress) -> list[Any]:
        targets = self._targets(Y)
        n_rows = Y.shape[0]
        trees = []
        for done in range(check_count("n_estimators", self.n_estimators, 1)):
            progress(done / self.n_estimators, "Growing trees")
            own_seed = (seed * self.n_estimators + done) % 2**32
            draws = np.bincount(np.random.default_rng(own_seed).integers(n_rows, size=n_rows), minlength=n_rows)
            trees.append(_tree(MOST_LEAVES, own_seed, "sqrt").fit(X, targets, sample_weight=draws))
        return trees


class Splits:
    """The splits of a fitted scikit-learn tree, whose features are the ``columns`` of X. A leaf's children are 0."""

    def __init__(self, fitted: DecisionTreeRegressor, columns: NDArray[np.intp]) -> None:
        tree = fitted.tree_
        self.feature = columns[tree.feature.clip(0)]
        self.threshold = tree.threshold.copy()
        self.left = tree.children_left.clip(0)
        self.right = tree.children_right.clip(0)

    def leaves(self, X: Any) -> NDArray[np.intp]:
        """The node that each row ends in. X is in single precision, as the tree saw it."""
        nodes = np.zeros(X.shape[0], dtype=np.intp)
        rows = np.arange(X.shape[0])
        # A child comes after its parent, so no path is longer than this.
        for _ in self.left:
            rows = rows[self.left[nodes[rows]] > 0]
            if not len(rows):
                break
            at = nodes[rows]
            values = np.ravel(X[rows, self.feature[at]])
            nodes[rows] = np.where(values <= self.threshold[at], self.left[at], self.right[at])
        return nodes


def _single_precision(X: Any) -> Any:
    """As scikit-learn's trees take it. A number that is too large for that becomes the largest one."""
    with np.errstate(over="ignore"):
        X = X.astype(np.float32, copy=False)
    np.nan_to_num(X.data if sparse.issparse(X) else X, copy=False)
    return X


def _telling_columns(X: Any, Y: sparse.csr_matrix) -> NDArray[np.intp]:
    """All columns or, of over 2,000, those along which a line explains most of the labels' leading components."""
    if X.shape[1] <= MOST_FEATURES:
        return np.arange(X.shape[1])
    Z = Y @ principal_axes(Y, MOST_TARGETS)[1]
    squares = column_sums(X.power(2) if sparse.issparse(X) else X**2)
    spread = squares - column_sums(X) ** 2 / X.shape[0]
    explained = np.square(X.T @ (Z - Z.mean(axis=0))).sum(axis=1) / np.maximum(spread, 1e-6 * squares + 1e-30)
    explained[column_sums(X != 0) < SMALLEST_LEAF] = 0  # too few rows to split off
    return np.sort(np.argsort(-explained, kind="stable")[:MOST_FEATURES])


def _tree(n_leaves: int, seed: int, max_features: str | None = None) -> DecisionTreeRegressor:
    return DecisionTreeRegressor(
        max_leaf_nodes=n_leaves, min_samples_leaf=SMALLEST_LEAF, max_features=max_features, random_state=seed
    )


def _label_shares(members: sparse.csr_matrix, Y: sparse.csr_matrix) -> sparse.csr_matrix:
    """For each node, the share of its rows that hold each label."""
    shares = (members.T @ Y).tocsr()
    shares.data /= np.repeat(members.getnnz(axis=0), np.diff(shares.indptr))
    return shares

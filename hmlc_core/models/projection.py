"""Label vectors in m dimensions, and back (Bi & Kwok, section 3.1)."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.base import BaseEstimator, TransformerMixin

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, label_matrix
from hmlc_core.models.scaling import is_mostly_zero

__all__ = ["LabelProjection", "default_m", "principal_axes"]

USUAL_M = 50
LARGEST_M = 200
MOST_COMPONENT_CELLS = 200_000


def default_m(X: Any, n_labels: int) -> int:
    """50 components, or up to 200 if the features are words: those can tell rare labels apart, and are cheap to fit.

    >>> default_m(np.ones((9, 3)), 100), default_m(sparse.identity(999), 100), default_m(sparse.identity(999), 2000)
    (50, 200, 100)
    """
    return int(np.clip(MOST_COMPONENT_CELLS // n_labels, USUAL_M, LARGEST_M)) if is_mostly_zero(X) else USUAL_M


class LabelProjection(TransformerMixin, BaseEstimator):
    """Sum up each row's labels in m numbers, their principal components, and turn such numbers back into scores.

    The components nest: the first few are a smaller projection.

    Parameters
    ----------
    m : how many components to keep; fewer if the labels vary in fewer ways
    kind : "closed" is plain PCA. "ancestor" is kernel PCA, in which two labels are as alike as they share ancestors
    hierarchy : the hierarchy over Y's columns, for "ancestor"

    Attributes
    ----------
    m_ : the number of components
    mean_ : array of shape (n_labels,), each label's frequency
    components_ : array of shape (m_, n_labels), what one unit of a component adds to each label
    encoder_ : array of shape (n_labels, m_), what each label adds to a row's coordinates
    explained_variance_ratio_ : array of shape (m_,), the share of the labels' variance that each component rebuilds

    Examples
    --------
    >>> projection = LabelProjection(m=5).fit([[1, 1, 0], [0, 0, 1], [1, 1, 0]])
    >>> projection.m_, projection.rebuild([[0, 0, 1]]).round().astype(int).tolist()
    (1, [[0, 0, 1]])
    """

    def __init__(self, m: int = 50, kind: str = "closed", hierarchy: Hierarchy | None = None) -> None:
        self.m = m
        self.kind = kind
        self.hierarchy = hierarchy

    def fit(self, Y: Any, y: None = None) -> Self:
        """Find the components of closed 0/1 rows of shape (n_rows, n_labels), dense or sparse. ``y`` is not used."""
        if self.kind not in ("closed", "ancestor"):
            raise InputError(f'projection must be "closed" or "ancestor", not {self.kind!r}.')
        labels = label_matrix(Y).astype(float)
        self.mean_ = _column_means(labels)
        if self.kind == "closed" or self.hierarchy is None:
            variances, self.encoder_ = principal_axes(labels, self.m)
            decoder = self.encoder_
        else:
            ancestors = self.hierarchy.close(sparse.identity(labels.shape[1], format="csr")).astype(float)
            variances, axes = principal_axes(labels @ ancestors, self.m)
            self.encoder_ = ancestors @ axes
            # The coordinates are centred and orthogonal, so least squares is one product.
            decoder = labels.T @ self.transform(labels) / variances
        self.m_ = len(variances)
        self.components_ = decoder.T
        total = labels.shape[0] * (self.mean_ * (1 - self.mean_)).sum()
        self.explained_variance_ratio_ = variances * np.einsum("ij,ij->j", decoder, decoder) / total
        return self

    def transform(self, Y: Any) -> NDArray[np.float64]:
        """Each row's coordinates, of shape (n_rows, m_)."""
        coordinates = label_matrix(Y) @ self.encoder_
        coordinates -= self.mean_ @ self.encoder_
        return coordinates

    def inverse_transform(self, Z: NDArray) -> NDArray[np.float64]:
        """Label scores from coordinates. Fewer columns than ``m_`` mean the first components only."""
        scores = Z @ self.components_[: Z.shape[-1]]
        scores += self.mean_
        return scores

    def rebuild(self, Y: Any, m: int | None = None) -> NDArray[np.float64]:
        """What is left of each label vector after a trip through the first m components."""
        return self.inverse_transform(self.transform(Y)[:, :m])


def _column_means(matrix: sparse.csr_matrix) -> NDArray[np.float64]:
    return np.asarray(matrix.sum(axis=0)).ravel() / matrix.shape[0]


def principal_axes(rows: sparse.csr_matrix, m: int) -> tuple[NDArray, NDArray]:
    """The largest sums of squares of the centred rows, and their axes as columns. The rows stay sparse."""
    n_rows, width = rows.shape
    mean = _column_means(rows)
    columns = rows.T.tocsr()

    def onto_rows(vectors: NDArray) -> NDArray:
        return rows @ vectors - mean @ vectors

    def onto_columns(vectors: NDArray) -> NDArray:
        return columns @ (vectors - vectors.mean(axis=0))

    # The Gram matrix of the shorter side has the same spectrum, and is cheaper.
    size = min(n_rows, width)
    first, second = (onto_columns, onto_rows) if n_rows < width else (onto_rows, onto_columns)
    if size > max(6 * m, 300):
        # Adding the identity keeps ARPACK going where the rank is below m.
        operator = LinearOperator((size, size), lambda vector: second(first(vector)) + vector, dtype=float)
        values, vectors = eigsh(operator, m, tol=1e-9, rng=0)
        values -= 1
    elif n_rows < width:
        overlap = rows @ mean
        values, vectors = linalg.eigh(
            (rows @ columns).toarray() - overlap - overlap[:, None] + mean @ mean, driver="evd"
        )
    else:
        values, vectors = linalg.eigh((columns @ rows).toarray() - n_rows * np.outer(mean, mean), driver="evd")
    best = np.argsort(-values)[:m]
    best = best[values[best] > 1e-10 * max(values.max(), 1)]
    values = values[best]
    axes = vectors[:, best]
    if n_rows < width:
        axes = onto_columns(axes) / np.sqrt(values)
    return values, np.ascontiguousarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(values))]))

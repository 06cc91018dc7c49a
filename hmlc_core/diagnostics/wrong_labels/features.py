"""Any features, in the two forms that the label model learns from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import StandardScaler, normalize

from hmlc_core.chunks import row_chunks
from hmlc_core.dataset import Dataset
from hmlc_core.formats.encoder import FeatureKind
from hmlc_core.models.validation import sample_rows
from hmlc_core.predictions.new_rows import encoder_of
from hmlc_core.progress import Progress, silent

__all__ = ["Features", "prepare_features"]

MOST_REGRESSED = 2000
MOST_LANDMARKS = 600
MOST_LANDMARK_CELLS = 50_000_000
INTERCEPT = 3.0  # a constant this large is hardly penalised


@dataclass(frozen=True, eq=False)
class Features:
    """What is known of each row apart from its labels.

    Attributes
    ----------
    blocks : float32 matrices, sparse or dense, that side by side are the inputs of a ridge regression
    words : 0/1 CSR of the features that a row either has or lacks: words, categories and flags
    word_columns : their columns in X
    """

    blocks: list[Any]
    words: sparse.csr_matrix
    word_columns: NDArray[np.intp]


def prepare_features(data: Dataset, progress: Progress = silent) -> Features:
    """Weigh words by their rarity, and turn measurements into similarities to a sample of rows. No label is read."""
    constant = np.full((len(data), 1), INTERCEPT, dtype=np.float32)
    if data.X is None:
        return Features([constant], sparse.csr_matrix((len(data), 0), dtype=np.float32), np.arange(0))
    filled = data.X.getnnz(axis=0) if sparse.issparse(data.X) else np.count_nonzero(data.X, axis=0)
    is_measurement = (np.array(encoder_of(data).kinds) == FeatureKind.MEASUREMENT) & (filled > len(data) / 4)
    word_columns = np.flatnonzero(~is_measurement & (filled > 1))
    words = sparse.csr_matrix(data.X[:, word_columns], dtype=np.float32)
    words.data = np.nan_to_num(words.data)
    words.eliminate_zeros()
    blocks = [constant]
    if words.nnz:
        blocks.append(_weighted(words))
    if is_measurement.any():
        measurements = data.X if is_measurement.all() else data.X[:, np.flatnonzero(is_measurement)]
        blocks.append(_measured(measurements, progress))
    return Features(blocks, (words != 0).astype(np.float32), word_columns)


def _weighted(words: sparse.csr_matrix) -> sparse.csr_matrix:
    """The commonest columns, after each row is brought to length 1. Weights in -1 to 1 are taken to be TF-IDF."""
    rows_with = words.getnnz(axis=0)
    largest = abs(words).max(axis=0).toarray().ravel()
    rarity = np.log(words.shape[0] / (rows_with + 1)).clip(0) + 1
    weights = np.ones_like(rarity) if largest.max() <= 1 and (words.data != 1).any() else rarity / largest.clip(1)
    commonest = np.argsort(-rows_with, kind="stable")[:MOST_REGRESSED]
    return normalize(words @ sparse.diags(weights.astype(np.float32)))[:, commonest]


def _measured(measurements: Any, progress: Progress) -> NDArray[np.float32]:
    """Nyström's features for a Gaussian kernel, made a few rows at a time, which scikit-learn's cannot do.

    Measurements that have more dimensions than there are landmarks, such as embeddings, also come as they are.
    """
    n_rows, n_columns = measurements.shape
    n_plain = min(n_columns, MOST_REGRESSED) if n_columns > MOST_LANDMARKS else 0

    def dense(rows: Any) -> NDArray[np.float64]:
        return measurements[rows].toarray() if sparse.issparse(measurements) else measurements[rows]

    with np.errstate(invalid="ignore", divide="ignore"):  # a column may be all NaN
        scaler = StandardScaler().fit(dense(sample_rows(n_rows, 5000)))

    def scaled(rows: Any) -> NDArray[np.float64]:
        return np.nan_to_num(scaler.transform(dense(rows))).clip(-5, 5)

    landmarks = scaled(sample_rows(n_rows, min(MOST_LANDMARKS, n_rows // 4 + 1, MOST_LANDMARK_CELLS // n_rows + 1)))
    distances = euclidean_distances(landmarks, squared=True)
    sharpness = 2 / (distances.mean() or 1)
    root = linalg.cholesky(np.exp(-sharpness * distances) + 1e-4 * np.eye(len(landmarks)), lower=True)
    block = np.empty((n_rows, len(landmarks) + n_plain), dtype=np.float32)
    for rows in row_chunks(n_rows, n_columns + len(landmarks)):
        values = scaled(rows)
        kernel = np.exp(-sharpness * euclidean_distances(landmarks, values, squared=True))
        similarities = linalg.solve_triangular(root, kernel, lower=True).T
        block[rows] = np.hstack([similarities, values[:, :n_plain] / np.sqrt(4 * n_columns)])
        progress(rows.stop / n_rows, "Preparing the features")
    return block

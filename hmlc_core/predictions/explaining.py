"""Why a row gets a label: the features that count most."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hmlc_core.features.encoder import Encoder, FeatureKind
from hmlc_core.models.selecting import SelectingClassifier

__all__ = ["feature_effects"]

MOST_FEATURES = 2000


def feature_effects(estimator: Any, encoder: Encoder, features: Any, columns: list[int]) -> pd.DataFrame:
    """How much each feature of one row raises the raw scores of some labels, whatever the model.

    A feature's effect is the score that is lost when it alone is taken away: a word or an indicator becomes 0, and a
    measurement becomes the training mean. Features that say the same thing can therefore each count for little.

    Parameters
    ----------
    estimator : one of our fitted estimators
    encoder : names the features, and says what kind each is
    features : one row of X, of shape (1, n_features)
    columns : the labels to explain

    Returns
    -------
    A line for each label and each feature that the row has, each label's largest effect first: ``column``, ``feature``,
    ``value`` (NaN unless the feature is a measurement) and ``effect``.
    """
    row = (features.toarray() if sparse.issparse(features) else np.asarray(features, dtype=float))[0]
    is_measurement = np.array(encoder.kinds) == FeatureKind.MEASUREMENT
    # Ready-made word counts and weights are columns of numbers to the encoder; the model knows them for words.
    is_measurement &= estimator.scaler_.is_measurement if hasattr(estimator, "scaler_") else False
    present = np.flatnonzero(((row != 0) | is_measurement) & ~np.isnan(row))
    present = present[np.argsort(-np.abs(row[present]), kind="stable")[:MOST_FEATURES]]
    variants = np.tile(row[present], (len(present) + 1, 1))
    np.fill_diagonal(variants, np.where(is_measurement[present], np.nan, 0))
    others = sparse.csr_matrix(np.where(np.isin(np.arange(len(row)), present), 0, row))
    spread = sparse.identity(len(row), format="csr")[present]
    X = sparse.csr_matrix(variants) @ spread + others[np.zeros(len(variants), dtype=int)]
    score = estimator.decision_function if isinstance(estimator, SelectingClassifier) else estimator.ranking
    scores = score(X)[:, columns]
    names = encoder.feature_names
    table = pd.DataFrame(
        {
            "column": np.repeat(columns, len(present)),
            "feature": [names[place] for place in present] * len(columns),
            "value": np.tile(np.where(is_measurement, row, np.nan)[present], len(columns)),
            "effect": (scores[-1] - scores[:-1]).T.ravel(),
        }
    )
    order = np.lexsort((-table.effect.abs(), np.repeat(np.arange(len(columns)), len(present))))
    return table.iloc[order].reset_index(drop=True)

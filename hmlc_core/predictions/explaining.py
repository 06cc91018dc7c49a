"""Why a row gets a label: the features that count most."""

from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hmlc_core.features.encoder import Encoder, FeatureKind
from hmlc_core.formats.writers.text_blocks import dense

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
    row = dense(features)[0].astype(float)
    is_measurement = np.array(encoder.kinds) == FeatureKind.MEASUREMENT
    # Ready-made word counts and weights are columns of numbers to the encoder; the model knows them for words.
    is_measurement &= estimator.scaler_.is_measurement if hasattr(estimator, "scaler_") else False
    present = np.flatnonzero(((row != 0) | is_measurement) & ~np.isnan(row))
    present = present[np.argsort(-np.abs(row[present]), kind="stable")[:MOST_FEATURES]]
    # Each variant of the row lacks one feature, and the last one lacks none. NaN stands for the training mean.
    n_variants = len(present) + 1
    changes = np.where(is_measurement, np.nan, -row)[present]
    variants = sparse.csr_matrix(row)[[0] * n_variants]
    variants += sparse.csr_matrix((changes, (np.arange(len(present)), present)), shape=variants.shape)
    scores = getattr(estimator, "decision_function", estimator.ranking)(variants)
    names = np.array(encoder.feature_names, dtype=object)[present]
    values = np.where(is_measurement, row, np.nan)[present]
    lines: list = []
    for column in columns:
        effects = scores[-1, column] - scores[:-1, column]
        order = np.argsort(-np.abs(effects), kind="stable")
        lines += zip(repeat(column), names[order], values[order], effects[order])
    return pd.DataFrame(lines, columns=["column", "feature", "value", "effect"])

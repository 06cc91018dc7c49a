"""Words and categories from every row, for a model that is to learn from every row."""

from dataclasses import replace

import numpy as np

from hmlc_core.dataset import Dataset


def encoded_from_all_rows(data: Dataset) -> Dataset:
    if data.features is None or not data.features.is_learnt:
        return data
    encoder = data.fit_features(np.arange(len(data)))
    return replace(data, features=replace(data.features, encoder=encoder, is_fitted=True))

"""Stands in until ``formats.predictor_scores`` has landed."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError


@dataclass(frozen=True)
class PredictorScores:
    rows: Any
    values: Any
    notes: list[str]


def read_predictor_scores(data: Dataset, source: Any) -> PredictorScores:
    if np.shape(source) == data.Y.shape:
        return PredictorScores(np.arange(len(data)), source, [])
    if isinstance(source, np.ndarray):
        raise InputError("The scores have another shape than the labels.")
    import io

    import pandas as pd

    file = io.BytesIO(source.content) if hasattr(source, "content") else source
    lines = pd.read_csv(file, sep="\t", names=["item", "term", "score"], engine="pyarrow")
    rows = pd.Index(data.row_names).get_indexer(lines.item.astype(str))
    columns = pd.Index(data.labels).get_indexer(lines.term)
    known = (rows >= 0) & (columns >= 0)
    values = sparse.csr_matrix((lines.score[known], (rows[known], columns[known])), shape=data.Y.shape)
    return PredictorScores(np.unique(rows[known]), values[np.unique(rows[known])], [])

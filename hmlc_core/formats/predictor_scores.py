"""One predictor's scores, read against a data set that is already open."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.guessing.scores import open_scores
from hmlc_core.formats.reading.joining import scored_rows


@dataclass
class PredictorScores:
    """Scores for some rows of a data set.

    Attributes
    ----------
    rows : the positions of the scored rows, ascending
    values : of shape (len(rows), n_labels): dense if every score is listed, and otherwise CSR with listed zeros stored
    notes : what was left out
    """

    rows: NDArray[np.intp]
    values: Any
    notes: list[str]


def read_predictor_scores(data: Dataset, source: Any) -> PredictorScores:
    """Read a file or DataFrame of scores, or an array with a row for each row or each test row of ``data``."""
    if isinstance(source, np.ndarray | list) or sparse.issparse(source):
        return _of_array(data, source)
    item, scores = open_scores(source, {*data.labels, *data.aliases})
    values = scores.under(data.labels, data.aliases)
    notes = scores.notes
    if not scores.items and values.shape[0] == len(data.test_rows) != len(data):
        positions = data.test_rows
        notes.append(f"The rows of {item.name} were taken for the test rows, in order.")
    else:
        names = data.row_names
        if scores.items and data.table is not None and set(names).isdisjoint(scores.items):
            index = list(map(str, data.table.index))  # a DataFrame of scores for some rows keeps their index
            if not item.table.header[0] and set(index).issuperset(scores.items):
                names = index
        positions = scored_rows(data.name, names, scores, notes)
    # An item that the data set lacks has the position -1, and so sorts first.
    kept = np.argsort(positions)[np.count_nonzero(positions < 0) :]
    if len(kept) < len(positions):
        notes.append(f"Scored items left out because {data.name} lacks them: {len(positions) - len(kept):,}.")
    values = values[kept]
    return PredictorScores(positions[kept], values.toarray() if values.nnz == np.prod(values.shape) else values, notes)


def _of_array(data: Dataset, source: Any) -> PredictorScores:
    try:
        values = sparse.csr_matrix(source, dtype=float) if sparse.issparse(source) else np.asarray(source, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError("An array of scores must hold only numbers.") from error
    rows = np.arange(len(data)) if values.shape[:1] == (len(data),) else data.test_rows
    if values.shape != (len(rows), len(data.labels)):
        raise InputError(
            f"The scores have shape {values.shape}, but {data.name} has {len(data.labels):,} labels, "
            f"and {len(data):,} rows of which {len(data.test_rows):,} are test rows."
        )
    if not np.isfinite(values.data if sparse.issparse(values) else values).all():
        raise InputError("The scores must be finite numbers.")
    return PredictorScores(rows, values, [])

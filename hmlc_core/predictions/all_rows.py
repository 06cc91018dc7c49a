"""Words and categories from every row, for a model that is to learn from every row."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.encoder import Encoder
from hmlc_core.formats.joining.reading import parse_rows
from hmlc_core.formats.parsed_rows import Hints
from hmlc_core.formats.recognition.inputs import open_inputs

__all__ = ["encoded_from_all_rows"]


def encoded_from_all_rows(data: Dataset) -> Dataset:
    """The data set with the words and categories of its test rows too, which loading leaves out to keep scores honest.

    It comes back as it is if it has none, or if its table does not give its features again.
    """
    known = data.encoder
    if data.table is None or known is None or not (known.vocabularies or known.categories):
        return data
    table = data.table.rename(columns=str).reset_index(drop=True)
    if not set(known.roles) <= set(table.columns):
        return data
    try:
        hints = Hints(dict(known.roles), labels_elsewhere=True, is_new_rows=True)
        rows = parse_rows(open_inputs([table[list(known.roles)]]), hints)
        before, again = (sparse.csr_matrix(X) for X in (data.X, known.encode(rows)))
        encoder, X = Encoder.fit_encode(rows, np.ones(len(rows), dtype=bool))
    except InputError:
        return data
    # Without its file, a table can read differently: "1,234" is a thousand or a decimal.
    if before.shape != again.shape or np.nan_to_num(abs(before - again).data).max(initial=0) > 1e-6:
        return data
    encoder = replace(encoder, id_column=known.id_column)
    return replace(data, X=X, feature_names=encoder.feature_names, encoder=encoder)

"""A check on test rows whose text nearly repeats that of a training row."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.duplicates import copied_rows, row_words
from hmlc_core.diagnostics.checks.finding import Finding, Skipped
from hmlc_core.diagnostics.checks.scan import Scan
from hmlc_core.diagnostics.phrases import percent, quoted
from hmlc_core.formats.encoder import FeatureKind
from hmlc_core.wording import counted

__all__ = ["near_copies"]

OVERLAP = 0.75
FEWEST_WORDS = 6
# a pair at the least overlap is missed once in 6,000 times
BANDS = 16
HASHES_PER_BAND = 3


def near_copies(data: Dataset, scan: Scan) -> Iterator[Finding | Skipped]:
    """Texts in the test and training rows that have three quarters of their words in common."""
    encoded = data.table is not None and data.encoder is not None and data.encoder.feature_names == data.feature_names
    is_word = np.array(data.encoder.kinds) == FeatureKind.WORD if encoded else np.zeros(0, dtype=bool)
    if not is_word.any():
        yield Skipped("there is no column of text")
        return
    pairs = _candidates(data, sparse.csr_matrix(data.X[:, np.flatnonzero(is_word)] != 0))
    is_exact = (scan.row_keys[pairs["test"]] == scan.row_keys[pairs["train"]]) & pairs["test"].isin(copied_rows(scan))
    pairs = pairs[~pairs["test"].isin(pairs["test"][is_exact])]
    pairs = pairs.assign(overlap=_overlaps(data, pairs)).query(f"overlap >= {OVERLAP}")
    if not len(pairs):
        return
    pairs = pairs.sort_values(["overlap", "test"], ascending=[False, True])
    titles = np.array(data.row_titles, dtype=object)
    n_test = pairs["test"].nunique()
    same_labels = (data.Y[pairs["test"].to_numpy()] != data.Y[pairs["train"].to_numpy()]).getnnz(axis=1) == 0
    columns = {"test_row": titles[pairs["test"]], "training_row": titles[pairs["train"]]}
    table = pd.DataFrame(columns | {"word_share": pairs["overlap"].to_numpy(), "same_labels": same_labels})
    share = n_test / len(data.test_rows)
    first = table.iloc[0]
    yield Finding(
        kind="near_copies",
        severity="serious" if share >= 0.05 and same_labels.mean() >= 0.5 else "warning",
        reach=share,
        title=f"{counted(n_test, 'test row nearly repeats', 'test rows nearly repeat')} a training text",
        evidence=f"That is {percent(share)} of the test rows, and {percent(same_labels.mean())} of the pairs have the "
        f"same labels too. {quoted(first['test_row'])} and {quoted(first['training_row'])} share "
        f"{percent(first['word_share'])} of their words.",
        advice="Drop the training copies, or mark a column as the group so that related rows stay in one part. Until "
        "then, the scores reward memory.",
        table=table.set_axis(pairs["train"].to_numpy()),
        rows=pd.unique(pairs[["test", "train"]].to_numpy().ravel()),
    )


def _candidates(data: Dataset, words: sparse.csr_matrix) -> pd.DataFrame:
    """Pairs of a test and a training row that overlap enough in the vocabulary's words. MinHash avoids trying all."""
    sizes = words.getnnz(axis=1)
    rows = np.flatnonzero(sizes >= FEWEST_WORDS - 1)
    long_enough = words[rows]
    is_test = data.parts[rows] == "test"
    random = np.random.default_rng(0)
    found = []
    for _ in range(BANDS):
        hashes = random.integers(2**60, size=(HASHES_PER_BAND, words.shape[1]))
        keys = sum(np.minimum.reduceat(one[long_enough.indices], long_enough.indptr[:-1]) for one in hashes)
        test = pd.DataFrame({"test": rows, "key": keys})[is_test]
        train = pd.DataFrame({"train": rows, "key": keys})[~is_test]
        # Each row meets one row of the other part, so a template that thousands share does not make millions of pairs.
        found += [test.merge(train.drop_duplicates("key")), train.merge(test.drop_duplicates("key"))]
    pairs = pd.concat(found)[["test", "train"]].drop_duplicates()
    tests = pairs["test"].to_numpy()
    trains = pairs["train"].to_numpy()
    shared = words[tests].multiply(words[trains]).getnnz(axis=1)
    return pairs[shared >= OVERLAP * (sizes[tests] + sizes[trains] - shared)]


def _overlaps(data: Dataset, pairs: pd.DataFrame) -> NDArray[np.float64]:
    """The share of words in common, in the texts as written: the vocabulary lacks the words that are new or rare."""
    rows = np.unique(pairs.to_numpy())
    words = dict(zip(rows.tolist(), map(set, row_words(data, rows)), strict=True))
    both = [(words[test], words[train]) for test, train in pairs.to_numpy().tolist()]
    return np.array([len(a & b) / len(a | b) if min(len(a), len(b)) >= FEWEST_WORDS else 0 for a, b in both])

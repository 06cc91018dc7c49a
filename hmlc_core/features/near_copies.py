"""Texts that have most of their words in common, found by MinHash without trying every pair."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.compiled import kernel
from hmlc_core.features.columns import Features

OVERLAP = 0.75
FEWEST_WORDS = 6
# With these, a pair at the least overlap is missed once in 700 times, or more often if many texts are nearly as alike.
BANDS = 20
HASHES_PER_BAND = 4


def words_of_rows(features: Features) -> sparse.csr_matrix | None:
    """Which words each row has in any of its texts; None if there is no column of text."""
    counts = [column.counts for column in features.texts.values()]
    return sparse.hstack(counts, format="csr", dtype=bool) if counts else None


def near_pairs(words: sparse.csr_matrix, among: NDArray[np.bool_]) -> tuple[NDArray, NDArray, NDArray]:
    """Pair rows with near-copies that ``among`` marks: the rows, those partners, and the share of words in both.

    A row gets only a few of its partners, so a template that thousands share does not make millions of pairs.
    """
    rows = np.flatnonzero(words.getnnz(axis=1) >= FEWEST_WORDS)
    rows = rows[np.argsort(~among[rows], kind="stable")]
    hashes = np.random.default_rng(0).integers(2**31, size=(words.shape[1], BANDS * HASHES_PER_BAND), dtype=np.int32)
    partners, overlaps = _meet(words.indptr, words.indices, hashes, rows, among)
    rows, bands = np.nonzero(overlaps >= OVERLAP)
    return rows, partners[rows, bands], overlaps[rows, bands]


@kernel
def _meet(start: NDArray, columns: NDArray, hashes: NDArray, rows: NDArray, among: NDArray) -> tuple[NDArray, NDArray]:
    """In each band, a row meets the last marked row that had the same smallest hashes."""
    partners = np.full((len(among), BANDS), -1)
    overlaps = np.zeros(partners.shape)
    last = np.full((BANDS, 4 * len(rows) + 101), -1, np.int32)
    seen_in = np.full(len(hashes), -1)
    for row in rows:
        own = columns[start[row] : start[row + 1]]
        smallest = hashes[own[0]].copy()
        for word in own:
            seen_in[word] = row
            for place in range(len(smallest)):
                smallest[place] = min(smallest[place], hashes[word, place])
        for band, part in enumerate(smallest.reshape(BANDS, -1)):
            slot = part.sum() % last.shape[1]
            other = last[band, slot]
            if among[row]:
                last[band, slot] = row
            if other >= 0 and other not in partners[row]:
                shared = 0
                for word in columns[start[other] : start[other + 1]]:
                    shared += seen_in[word] == row
                partners[row, band] = other
                overlaps[row, band] = shared / (len(own) + start[other + 1] - start[other] - shared)
    return partners, overlaps

"""Text as TF-IDF features.

The words and weights are those of scikit-learn's ``TfidfVectorizer(sublinear_tf=True)``. Counting apart from weighing
lets one pass over the text serve both the split and the fit, and a vocabulary is plain JSON. Chinese, Japanese and
Thai, which have no spaces, count each pair of neighbouring characters as a word.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

__all__ = ["UNSPACED", "WordCounts", "count_words"]

WORD = re.compile(r"\w\w+")
UNSPACED = re.compile(r"[\u0e01-\u0e4e\u3041-\u30ff\u3400-\u9fff]{2,}")
MOST_WORDS = 20_000


@dataclass
class WordCounts:
    """``counts`` is a CSR of shape (n_rows, n_words), and ``words`` are in alphabetical order."""

    counts: sparse.csr_matrix
    words: list[str]

    def vocabulary(self, training: NDArray[np.bool_]) -> dict[str, float]:
        """The commonest words of the training rows, each with its inverse document frequency."""
        counts = self.counts[training]
        uses = np.bincount(counts.indices, counts.data, minlength=len(self.words))
        kept = np.sort(np.argsort(-uses, kind="stable")[: min(MOST_WORDS, np.count_nonzero(uses))])
        weights = np.log((1 + counts.shape[0]) / (1 + counts.getnnz(axis=0)[kept])) + 1
        return {self.words[word]: weight for word, weight in zip(kept.tolist(), weights.tolist(), strict=True)}

    def weigh(self, vocabulary: dict[str, float]) -> sparse.csr_matrix:
        """The features, of shape (n_rows, len(vocabulary)), with rows of length 1."""
        places = pc.index_in(pa.array(self.words, pa.string()), pa.array(list(vocabulary), pa.string()))
        known = np.flatnonzero(places.is_valid())
        features = self.counts[:, known]
        columns = places.drop_null().to_numpy()[features.indices]
        values = (1 + np.log(features.data)) * np.fromiter(vocabulary.values(), float)[columns]
        rows = np.repeat(np.arange(features.shape[0]), np.diff(features.indptr))
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        return sparse.csr_matrix((values, columns, features.indptr), shape=(features.shape[0], len(vocabulary)))


def count_words(texts: list[str]) -> WordCounts:
    """Count the words of each text. Arrow splits at the spaces, so that Python sees each distinct piece only once."""
    pieces = pc.ascii_split_whitespace(pa.array(texts, pa.large_string()))
    distinct = pieces.flatten().dictionary_encode()
    words_of_piece = [_words(piece.lower()) for piece in distinct.dictionary.to_pylist()]
    words = sorted(set(chain.from_iterable(words_of_piece)))
    place = {word: column for column, word in enumerate(words)}
    columns = [place[word] for word in chain.from_iterable(words_of_piece)]
    starts = np.cumsum([0, *map(len, words_of_piece)])
    by_piece = sparse.csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(words_of_piece), len(words)))
    entries = (np.ones(len(distinct)), distinct.indices.to_numpy(), pieces.offsets.to_numpy())
    counts = sparse.csr_matrix(entries, shape=(len(texts), len(words_of_piece))) @ by_piece
    counts.sort_indices()
    return WordCounts(counts, words)


def _words(piece: str) -> list[str]:
    if piece.isascii():
        return WORD.findall(piece)
    pairs = [run[start : start + 2] for run in UNSPACED.findall(piece) for start in range(len(run) - 1)]
    return WORD.findall(UNSPACED.sub(" ", piece)) + pairs

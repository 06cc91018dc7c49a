"""Check what the caller passed, and feed it to a kernel in chunks."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.condense.kernels.and_rule import condense_and
from hmlc_core.condense.kernels.keys import MAX_LABELS, encode_rows, rank_mask
from hmlc_core.condense.kernels.or_rule import condense_or
from hmlc_core.condense.kernels.record import NEEDS_ROOM, PSI
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, check_rule

__all__ = ["Run", "score_array"]

_CHUNK_CELLS = 1 << 16  # keeps a chunk's keys in the processor's cache
_NUMBERS = (int, float, np.integer, np.floating)
_NO_LOG = np.empty((0, 4))


def _check_hierarchy(hierarchy: object) -> None:
    if not isinstance(hierarchy, Hierarchy):
        kind = "None" if hierarchy is None else f"a {type(hierarchy).__name__}"
        raise InputError(f"hierarchy must be a Hierarchy, not {kind}. For flat labels, pass Hierarchy(labels).")


def score_array(scores: Any, hierarchy: Hierarchy) -> NDArray[np.float64]:
    """Return one row or a matrix of scores as floats, in the hierarchy's column order."""
    _check_hierarchy(hierarchy)
    if not isinstance(scores, np.ndarray):
        if sparse.issparse(scores):
            scores = scores.toarray()
        elif hasattr(scores, "reindex"):
            hierarchy.check_order(scores.keys(), "scores")
    try:
        array = np.asarray(scores)
        floats = np.asarray(array, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"Scores must be numbers, in one row or a matrix: {error}") from error
    if floats.ndim not in (1, 2) or floats.shape[-1] != len(hierarchy.labels):
        raise InputError(f"The scores have shape {floats.shape}, but the hierarchy has {len(hierarchy)} labels.")
    if array.dtype == np.float32:
        # Digits past the seventh are noise there: 0.1 would count as above t = 0.1.
        shift = 10.0 ** (6 - np.floor(np.log10(np.fmin(np.fmax(np.abs(floats), 1e-45), 1e39))))
        floats = np.rint(floats * shift) / shift
    return floats


class Run:
    """CSSAG on one hierarchy, under one rule, up to one stop."""

    def __init__(self, hierarchy: Hierarchy, L: Any, t: Any, rule: str, wanted: int = PSI) -> None:
        _check_hierarchy(hierarchy)
        n = len(hierarchy.labels)
        if L is not None and (not isinstance(L, _NUMBERS) or not 0 <= L < math.inf or L % 1):
            raise InputError(f"L must be a whole number of labels, not {L!r}.")
        if t is not None and (not isinstance(t, _NUMBERS) or math.isnan(t)):
            raise InputError(f"t must be a number, not {t!r}.")
        if n > MAX_LABELS:
            raise InputError(f"CSSAG takes at most {MAX_LABELS:,} labels, not {n:,}.")
        self.hierarchy, self.wanted, self.mask = hierarchy, wanted, rank_mask(n)
        self.L = n if L is None else min(int(L), n)
        self.t = -math.inf if t is None else float(t)
        # On a tree the two rules agree, and the AND kernel is the faster one.
        self.kernel = condense_and if check_rule(rule) == "and" or hierarchy.is_tree else condense_or
        # A run that stops early reads only the best few labels, so only those are sorted at first.
        self.n_candidates = 256 if L is None and t is not None else 3 * self.L + 32

    def outcomes(self, scores: Any, threads: int | None = None) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Return the wanted number for every label (0 if it is not selected), and each row's condensations."""
        array = score_array(scores, self.hierarchy)
        out = np.zeros(array.shape)
        if array.ndim == 1:
            return out, self.fill(array[None], out[None])[0]
        condensations = np.zeros(len(array), np.int64)
        step = max(1, _CHUNK_CELLS // max(1, array.shape[1]))
        starts = range(0, len(array), step)
        workers = min(threads or os.cpu_count() or 1, max(1, len(starts) // 2))

        def work(share: range) -> None:
            for start in share:
                rows = slice(start, start + step)
                condensations[rows] = self.fill(array[rows], out[rows])[0]

        if workers == 1:
            work(starts)
        else:
            shares = [starts[len(starts) * k // workers : len(starts) * (k + 1) // workers] for k in range(workers)]
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(work, shares))
        return out, condensations

    def ranking(self, row: NDArray) -> NDArray[np.intp]:
        """The columns of a row in the order in which the kernel meets them."""
        return np.argsort(self._encode(row[None])[0][0])

    def fill(
        self, rows: NDArray, out: NDArray, log: NDArray = _NO_LOG, *, sort_all: bool = False, room: int = 0
    ) -> tuple[NDArray[np.int64], int]:
        """Write the outcomes of some rows. Returns their condensations and the number of events."""
        hierarchy, n = self.hierarchy, rows.shape[1]
        mask = self.mask
        keys, scales, t_keys = self._encode(rows)
        candidates = keys.copy()
        if not sort_all and 2 * self.n_candidates < n:
            candidates.partition(self.n_candidates)
            candidates = candidates[:, : self.n_candidates].copy()
        candidates.sort()
        room = room or 2 * (n + len(hierarchy.parent_columns))
        graph = (hierarchy.order, hierarchy.parent_start, hierarchy.parent_columns)
        counts, logged = self.kernel(keys, candidates, scales, t_keys, graph, mask, self.L, self.wanted, room, out, log)
        for row, count in enumerate(counts.tolist()):
            if count < 0:
                again = slice(row, row + 1)
                more_room = room * 4 if count == NEEDS_ROOM else room
                counts[again], logged = self.fill(rows[again], out[again], log, sort_all=True, room=more_room)
        return counts, logged

    def _encode(self, rows: NDArray) -> tuple[NDArray, NDArray, NDArray]:
        keys, scales, t_keys = encode_rows(rows, self.hierarchy.rank, self.mask, self.t)
        if np.count_nonzero(scales) < len(rows):
            row, column = np.argwhere(~np.isfinite(rows))[0]
            raise InputError(f"Scores must be finite, but {self.hierarchy.labels[column]!r} has {rows[row, column]}.")
        return keys, scales, t_keys

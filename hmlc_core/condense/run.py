"""Check what the caller passed, and feed it to a kernel in chunks."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.condense.kernels.and_rule import condense_and
from hmlc_core.condense.kernels.keys import MAX_LABELS, as_printed, encode_rows
from hmlc_core.condense.kernels.or_rule import condense_or
from hmlc_core.condense.kernels.record import NEEDS_ROOM, PSI
from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy, check_rule

_CHUNK_CELLS = 1 << 16  # keeps a chunk's keys in the processor's cache
_NUMBERS = (int, float, np.integer, np.floating)
_NO_LOG = np.empty((0, 4))


def score_array(scores: Any, hierarchy: Hierarchy) -> NDArray[np.float64]:
    """Return one row or a matrix of scores as floats, in the hierarchy's column order."""
    return _widened(_checked(scores, hierarchy))


class Run:
    """CSSAG on one row or a matrix of scores, under one rule, up to one stop."""

    def __init__(self, scores: Any, hierarchy: Hierarchy, L: Any, t: Any, rule: str, wanted: int = PSI) -> None:
        self.scores = _checked(scores, hierarchy)
        n = len(hierarchy.labels)
        if L is not None and (not isinstance(L, _NUMBERS) or not 0 <= L < math.inf or L % 1):
            raise InputError(f"L must be a whole number of labels, not {L!r}.")
        if t is not None and (not isinstance(t, _NUMBERS) or math.isnan(t)):
            raise InputError(f"t must be a number, not {t!r}.")
        if n > MAX_LABELS:
            raise InputError(f"CSSAG takes at most {MAX_LABELS:,} labels, not {n:,}.")
        self.hierarchy = hierarchy
        self.wanted = wanted
        self.L = n if L is None else min(int(L), n)
        self.t = -math.inf if t is None else float(t)
        if self.scores.itemsize == 4 and abs(self.t) < 1e38 and float(np.float32(self.t)) == self.t:
            self.t = _widened(np.array([self.t], np.float32))[0]  # t may be one of the scores
        # On a tree the two rules agree, and the AND kernel is the faster one.
        self.needs_replicas = check_rule(rule) == "or" and not hierarchy.is_tree
        # A run that stops early reads only the best few labels, so only those are sorted at first.
        self.n_candidates = 256 if L is None and t is not None else 3 * self.L + 32

    def outcomes(self, threads: int | None = None) -> NDArray[np.float64]:
        """The wanted number for every label; 0 if it is not selected."""
        outcomes = np.zeros(self.scores.shape)
        self._fill_in_chunks(outcomes, threads)
        return outcomes

    def condensations(self) -> NDArray[np.int64]:
        """How often each row condenses."""
        return self._fill_in_chunks(np.zeros(self.scores.shape), None)

    def log(self) -> NDArray[np.float64]:
        """The events of one row."""
        if self.scores.ndim != 1:
            raise InputError(f"A trace takes one row of scores, not a matrix of shape {self.scores.shape}.")
        log = _NO_LOG
        events = 2 * len(self.scores)
        while events >= len(log):
            log = np.empty((events + 1, 4))
            self._fill(self.scores[None], np.zeros((1, len(self.scores))), log)
            events = int(log[0, 0])
        return log[1 : events + 1]

    def ranking(self) -> NDArray[np.intp]:
        """The columns of one row in the order in which the kernel meets them."""
        keys, *_ = self._keyed(self.scores[None], sort_all=False)
        return np.argsort(keys[0])

    def _fill_in_chunks(self, outcomes: NDArray, threads: int | None) -> NDArray[np.int64]:
        if self.scores.ndim == 1:
            return self._fill(self.scores[None], outcomes[None])
        condensations = np.zeros(len(outcomes), np.int64)
        step = max(1, _CHUNK_CELLS // max(1, outcomes.shape[1]))
        starts = range(0, len(outcomes), step)
        workers = min(threads or os.cpu_count() or 1, max(1, len(starts) // 2))

        def work(worker: int) -> None:
            for start in starts[worker::workers]:
                rows = slice(start, start + step)
                condensations[rows] = self._fill(self.scores[rows], outcomes[rows])

        if workers == 1:
            work(0)
        else:
            with ThreadPoolExecutor(workers) as pool:
                list(pool.map(work, range(workers)))
        return condensations

    def _fill(
        self, scores: NDArray, outcomes: NDArray, log: NDArray = _NO_LOG, *, sort_all: bool = False, room: int = 0
    ) -> NDArray[np.int64]:
        """Write the outcomes of some rows, and return their condensations."""
        hierarchy = self.hierarchy
        # Numba takes in plain tuples sooner than named ones, which counts in a call for one row.
        graph = (hierarchy.order, hierarchy.parent_start, hierarchy.parent_columns)
        rows = self._keyed(scores, sort_all)
        record = (self.wanted, outcomes, log)
        if len(log):
            log[0, 0] = 0
        if self.needs_replicas:
            room = room or 2 * (len(hierarchy) + len(hierarchy.edges))
            counts = condense_or(rows, graph, self.L, record, room)
        else:
            counts = condense_and(rows, graph, self.L, record)
        for row, count in enumerate(counts.tolist()):
            if count < 0:
                again = slice(row, row + 1)
                more_room = room * 4 if count == NEEDS_ROOM else room
                counts[again] = self._fill(scores[again], outcomes[again], log, sort_all=True, room=more_room)
        return counts

    def _keyed(self, scores: NDArray, sort_all: bool) -> tuple[NDArray, NDArray, NDArray, NDArray]:
        """The fields of ``KeyedRows``."""
        keys, scales, t_keys = encode_rows(_widened(scores), self.hierarchy.rank, self.t)
        if np.count_nonzero(scales) < len(scores):
            row, column = np.argwhere(~np.isfinite(scores))[0]
            raise InputError(f"Scores must be finite, but {self.hierarchy.labels[column]!r} has {scores[row, column]}.")
        candidates = keys.copy()
        if not sort_all and 2 * self.n_candidates < scores.shape[1]:
            candidates.partition(self.n_candidates)
            candidates = candidates[:, : self.n_candidates].copy()
        candidates.sort()
        return keys, candidates, scales, t_keys


def _checked(scores: Any, hierarchy: Hierarchy) -> NDArray[np.floating]:
    """The scores as float64, or as float32 if that is how they came."""
    if not isinstance(hierarchy, Hierarchy):
        kind = "None" if hierarchy is None else f"a {type(hierarchy).__name__}"
        raise InputError(f"hierarchy must be a Hierarchy, not {kind}. For flat labels, pass Hierarchy(labels).")
    if not isinstance(scores, np.ndarray):
        if sparse.issparse(scores):
            scores = scores.toarray()
        elif hasattr(scores, "reindex"):
            hierarchy.check_order(scores.keys(), "scores")
    try:
        array = np.asarray(scores)
        array = np.asarray(array, dtype=np.float32 if array.dtype == np.float32 else np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"Scores must be numbers, in one row or a matrix: {error}") from error
    if array.ndim not in (1, 2) or array.shape[-1] != len(hierarchy.labels):
        raise InputError(f"The scores have shape {array.shape}, but the hierarchy has {len(hierarchy)} labels.")
    return array


def _widened(scores: Any) -> NDArray[np.float64]:
    return as_printed(scores.ravel()).reshape(scores.shape) if scores.itemsize == 4 else scores

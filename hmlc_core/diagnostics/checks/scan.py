"""One pass over the columns of X, each sorted once, that gathers all that the checks on features and rows need."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.compiled import kernel
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.identifiers import identifier_sign
from hmlc_core.diagnostics.statistics import part_rows
from hmlc_core.edits.draft import feature_origins
from hmlc_core.progress import Progress, silent

__all__ = ["GIVEAWAY_F1", "Scan", "scan_features"]

GIVEAWAY_F1 = 0.95
GIVEAWAY_ROWS = 10


@dataclass(frozen=True, eq=False)
class Scan:
    """What one pass learns.

    Attributes
    ----------
    features : one line per column of X: feature, attribute, missing (a share), distinct (values), identifier (the
        sign that it is one, or ""), and for each held-out part its Kolmogorov-Smirnov distance from the train part
    giveaways : column (of X), label (a column of Y), rule and f1, where one cut of the feature finds the label
    row_keys : equal for rows whose features are equal, identifiers aside
    row_surprise : minus the log of the chance that another row has the same values, were the features independent
    """

    features: pd.DataFrame
    giveaways: pd.DataFrame
    row_keys: NDArray[np.uint64]
    row_surprise: NDArray[np.float64]


def scan_features(data: Dataset, progress: Progress = silent) -> Scan:
    """Scan a data set that has features."""
    n = len(data)
    parts = part_rows(data)
    held_out = [part for part in parts if part != "train" and "train" in parts]
    weights = np.zeros((len(held_out), n))
    for weight, part in zip(weights, held_out, strict=True):
        weight[parts["train"]] = 1 / len(parts["train"])
        weight[parts[part]] = -1 / len(parts[part])
    # A label in most rows is given away by whatever finds the rest.
    common = data.counts > n / 2
    targets = sparse.hstack([data.Y, sparse.csr_matrix(~data.Y[:, common].toarray())], format="csr")
    targets.sort_indices()
    target_label = np.concatenate([np.arange(len(common)), np.flatnonzero(common)])
    sizes = np.concatenate([np.where(common, 0, data.counts), n - data.counts[common]])
    start = targets.indptr.astype(np.int64)
    held = targets.indices.astype(np.int32)
    keys = np.zeros(n, np.uint64)
    surprise = np.zeros(n)
    shared_surprise = 0.0
    origins = feature_origins(data)
    one_hot = pd.Index(origins).duplicated(keep=False)
    lines = []
    giveaways = []
    for column, (rows, values) in enumerate(_sorted_columns(data.X)):
        if column % 50 == 0:
            progress(column / data.X.shape[1], "Reading each feature")
        known = int(values.searchsorted(np.nan))
        distinct, distances = _profile(rows, values, known, weights)
        sign = identifier_sign(data.feature_names[column], rows[:known], values[:known]) if distinct >= 0.95 * n else ""
        lines.append(((len(values) - known) / n, distinct, sign, *distances))
        if not sign:
            # A one-hot column's zeros follow from its attribute's one.
            of_zero = 0.0 if one_hot[column] or len(rows) == n else -np.log(1 - len(rows) / n)
            shared_surprise += of_zero
            _add_to_rows(rows, values, known, column, of_zero, keys, surprise)
        for rule, end_rows, end_values in _ends(rows, values, known, n):
            target, f1, cut = _best_cut(end_rows, end_values, start, held, sizes)
            if f1 >= GIVEAWAY_F1:
                words = rule.format(cut) + (" rules it out" if target >= len(common) else " marks it")
                giveaways.append((column, target_label[target], words, f1))
    features = pd.DataFrame(lines, columns=["missing", "distinct", "identifier", *held_out])
    features.insert(0, "feature", data.feature_names)
    features.insert(1, "attribute", origins)
    found = pd.DataFrame(giveaways, columns=["column", "label", "rule", "f1"])
    return Scan(features, found, keys, surprise + shared_surprise)


def _sorted_columns(X: Any) -> Iterator[tuple[NDArray[np.int64], NDArray[np.float64]]]:
    """Each column's rows and values, ascending with NaN last. Zeros are left out where they are the majority."""
    n = X.shape[0]
    if sparse.issparse(X):
        X = sparse.csc_matrix(X, copy=True)
        X.sum_duplicates()
        X.eliminate_zeros()
    for column in range(X.shape[1]):
        if sparse.issparse(X):
            entries = slice(X.indptr[column], X.indptr[column + 1])
            rows = X.indices[entries].astype(np.int64)
            values = X.data[entries].astype(float)
        else:
            values = X[:, column].astype(float)
            rows = np.flatnonzero(values)
            values = values[rows]
        if n / 2 <= len(rows) < n:
            every = np.zeros(n)
            every[rows] = values
            rows = np.arange(n)
            values = every
        order = values.argsort()
        yield rows[order], values[order]


def _ends(rows: NDArray, values: NDArray, known: int, n: int) -> Iterator[tuple[str, NDArray, NDArray]]:
    """The column from its lowest value, from its highest, and its missing cells; never across left-out zeros."""
    low, high = (known, 0) if len(values) == n else (values.searchsorted(0),) * 2
    if low >= GIVEAWAY_ROWS:
        yield "a value of {:.4g} or less", rows[:low], values[:low]
    if known - high >= GIVEAWAY_ROWS:
        yield "a value of {:.4g} or more", rows[high:known][::-1].copy(), values[high:known][::-1].copy()
    if len(values) - known >= GIVEAWAY_ROWS:
        yield "a missing value", rows[known:], np.zeros(len(values) - known)


@kernel
def _profile(rows: NDArray, values: NDArray, known: int, weights: NDArray) -> tuple[int, NDArray]:
    """Count the distinct values, and find the largest gap between two parts' cumulative distributions."""
    distinct = int(len(rows) < weights.shape[1])
    for entry in range(known):
        distinct += entry == 0 or values[entry] != values[entry - 1]
    distances = np.zeros(len(weights))
    for part in range(len(weights)):
        # All weights sum to zero, which gives the weight of the zeros that were left out.
        zeros = 0.0
        gap = 0.0
        for row in rows:
            zeros -= weights[part, row]
        for entry in range(known + 1):
            if entry == known or values[entry] > 0:
                distances[part] = max(distances[part], abs(gap + zeros) if zeros else 0.0)
                gap = gap + zeros
                zeros = 0.0
            if entry < known:
                gap += weights[part, rows[entry]]
                if entry + 1 == known or values[entry + 1] != values[entry]:
                    distances[part] = max(distances[part], abs(gap))
    return distinct, distances


@kernel
def _add_to_rows(
    rows: NDArray, values: NDArray, known: int, column: int, of_zero: float, keys: NDArray, surprise: NDArray
) -> None:
    """Mix one column into its rows' keys, and add what their values surprise by more than a left-out zero does."""
    n = len(keys)
    matches = 2.0
    first = 0
    for entry in range(known):
        first = first if values[entry] == values[first] else entry
        matches += 2 * (entry - first)
    first = 0
    while first < len(rows):
        last = first + 1 if first < known else len(rows)
        while last < known and values[last] == values[first]:
            last += 1
        # The pair in question is no evidence that its own value is common. Missing cells match for many reasons.
        chance = max((last - first - 2) / n, min(matches / n, 1.0) / n) if first < known else 1.0
        key = np.uint64(column * n + first + 1) * np.uint64(0x9E3779B97F4A7C15)  # SplitMix64
        key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        gain = -np.log(chance) - of_zero
        for entry in range(first, last):
            keys[rows[entry]] += key ^ (key >> np.uint64(31))
            surprise[rows[entry]] += gain
        first = last


@kernel
def _best_cut(
    rows: NDArray, values: NDArray, start: NDArray, held: NDArray, sizes: NDArray
) -> tuple[int, float, float]:
    """The target that a leading run of these rows matches best, with the F1 and the run's last value.

    Such a target is in one of the first few rows, and most others are ruled out a few rows later.
    """
    best = 0
    best_f1 = 0.0
    best_cut = 0.0
    targets = np.unique(np.array([target for row in rows[:4] for target in held[start[row] : start[row + 1]]]))
    targets = targets[(sizes[targets] >= GIVEAWAY_ROWS) & (sizes[targets] * 0.9 <= len(rows))]
    hits = np.zeros(len(targets), np.int64)
    remaining = len(targets)
    for seen in range(1, len(rows) + 1):
        is_cut = seen == len(rows) or values[seen] != values[seen - 1]
        entry = start[rows[seen - 1]]
        end = start[rows[seen - 1] + 1]
        kept = 0
        # The targets and the row's labels are both in ascending order, so one walk along them finds the hits.
        for place in range(remaining):
            target = targets[place]
            size = sizes[targets[place]]
            while entry < end and held[entry] < target:
                entry += 1
            count = hits[place] + (entry < end and held[entry] == target)
            if seen - count <= min(5 + seen / 5, size / 9):
                targets[kept] = target
                hits[kept] = count
                kept += 1
                if is_cut and 2 * count / (seen + size) > best_f1:
                    best = target
                    best_f1 = 2 * count / (seen + size)
                    best_cut = values[seen - 1]
        remaining = kept
        if not remaining:
            break
    return best, best_f1, best_cut

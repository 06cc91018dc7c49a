"""Starting values for x, m and L, read off the training rows' labels without fitting a model."""

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.phrases import percent
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.classes import distinct_labelsets, prune_labelsets
from hmlc_core.models.projection import LabelProjection
from hmlc_core.wording import counted

__all__ = ["VARIANCE", "label_spectrum", "suggest"]

COVERAGE = 0.95
VARIANCE = 0.95
LARGEST_X = 15
LARGEST_M = 100


def suggest(data: Dataset, *, spectrum: pd.DataFrame | None = None) -> pd.DataFrame:
    """Starting values for the settings x, m and L, each with its ``value`` and ``reason``. No model is fitted.

    x prunes as much as it can while 95% of the label assignments survive, m keeps 95% of the labels' variance
    but stops at 100, and L is the mean label count. Pass the ``label_spectrum`` if you have it already.
    """
    Y = data.Y[data.train_rows]
    if not Y.nnz:
        raise InputError("The training rows hold no label, so there is nothing to base a suggestion on.")
    sizes = np.diff(Y.indptr)
    low, high = np.quantile(sizes, [0.1, 0.9], method="nearest")
    spread = f"; the middle 80% hold {low} to {high}" if low < high else ""
    lines = {
        "x": _suggest_x(data),
        "m": _suggest_m(label_spectrum(data) if spectrum is None else spectrum),
        "L": (
            max(round(sizes.mean()), 1),
            f"A row holds {sizes.mean():.2f} labels on average{'' if data.hierarchy is None else ', with ancestors'}"
            f"{spread}." + (" With so wide a range, a threshold t may do better." if high > 3 * max(low, 1) else ""),
        ),
    }
    return pd.DataFrame.from_dict(lines, orient="index", columns=["value", "reason"]).rename_axis("parameter")


def label_spectrum(data: Dataset, m: int = LARGEST_M) -> pd.DataFrame:
    """The share of the training labels' variance in each of the first m components, and the share ``kept`` so far."""
    Y = data.Y[data.train_rows]
    counts = Y.getnnz(axis=0)
    varying = (counts > 0) & (counts < Y.shape[0])
    shares = LabelProjection(m).fit(Y[:, varying]).explained_variance_ratio_ if varying.any() else np.empty(0)
    return pd.DataFrame({"m": np.arange(len(shares)) + 1, "variance": shares, "kept": np.cumsum(shares).clip(max=1)})


def _suggest_m(spectrum: pd.DataFrame) -> tuple[int, str]:
    if not len(spectrum):
        return 1, "All rows have the same labels, so there is nothing to project."
    m = min(int(spectrum["kept"].searchsorted(VARIANCE)) + 1, len(spectrum))
    kept = spectrum["kept"].iloc[m - 1]
    reason = f"{counted(m, 'component keeps', 'components keep')} {percent(kept)} of the labels' variance"
    if kept >= VARIANCE:
        return m, f"{reason}; no smaller m reaches {VARIANCE:.0%}."
    return m, f"{reason}. No further one adds more than {spectrum['variance'].iloc[-1]:.2%}."


def _suggest_x(data: Dataset) -> tuple[int, str]:
    Y = data.Y[data.train_rows]
    labelsets = distinct_labelsets(Y) if data.hierarchy is None else None
    counts = Y.getnnz(axis=0) if labelsets is None else labelsets.counts
    what = "label" if labelsets is None else "labelset"

    def coverage(x: int) -> float:
        if labelsets is None:
            return counts[counts > x].sum() / Y.nnz
        pruning = prune_labelsets(labelsets, x)
        return counts @ (pruning.pieces @ np.diff(pruning.classes.indptr)) / Y.nnz

    # Only an x that some count equals prunes anything new.
    x = 0
    kept = 1.0
    for larger in np.unique(counts[(counts > 0) & (counts <= LARGEST_X)]).tolist():
        if (share := coverage(larger)) < COVERAGE:
            if not x:
                return 0, f"Even x = {larger} would keep only {percent(share)} of the label assignments."
            break
        x = larger
        kept = share
    if not x:
        return 0, f"Every {what} is seen more than {LARGEST_X} times, so there is nothing to prune."
    return x, (
        f"Leaves {np.count_nonzero(counts > x):,} of {counted((counts > 0).sum(), what)} and keeps "
        f"{percent(kept)} of the label assignments{'' if labelsets is None else ', once PPT-n splits the rare ones'}."
    )

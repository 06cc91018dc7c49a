"""Starting values for x, m and L, read off the training rows' labels without fitting a model."""

from typing import Any

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.models.labelsets.classes import distinct_labelsets, prune_labelsets
from hmlc_core.models.projection import LabelProjection
from hmlc_core.wording import counted, percent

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
    ancestors = ", with ancestors" if data.hierarchy else ""
    spread = f"; the middle 80% hold {low} to {high}" if low < high else ""
    advice = " With so wide a range, a threshold t may do better." if high > 3 * max(low, 1) else ""
    lines = {
        "x": _suggest_x(Y, of_labelsets=data.hierarchy is None),
        "m": _suggest_m(label_spectrum(data) if spectrum is None else spectrum),
        "L": (
            max(round(sizes.mean()), 1),
            f"A row holds {sizes.mean():.2f} labels on average{ancestors}{spread}.{advice}",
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


def _suggest_x(Y: Any, of_labelsets: bool) -> tuple[int, str]:
    labelsets = distinct_labelsets(Y) if of_labelsets else None
    counts = labelsets.counts if labelsets else Y.getnnz(axis=0)
    what = "labelset" if labelsets else "label"
    suggestion = 0, f"Every {what} is seen more than {LARGEST_X} times, so there is nothing to prune."
    # Only an x that some count equals prunes anything new.
    for x in np.intersect1d(counts, range(1, LARGEST_X + 1)).tolist():
        # How many assignments are left of one occurrence of each label or labelset.
        if labelsets:
            pruning = prune_labelsets(labelsets, x)
            left = pruning.pieces @ pruning.classes.getnnz(axis=1)
        else:
            left = counts > x
        kept = counts @ left / Y.nnz
        if kept < COVERAGE:
            if not suggestion[0]:
                return 0, f"Even x = {x} would keep only {percent(kept)} of the label assignments."
            break
        reason = (
            f"Leaves {np.count_nonzero(counts > x):,} of {counted((counts > 0).sum(), what)} and keeps "
            f"{percent(kept)} of the label assignments{', once PPT-n splits the rare ones' if labelsets else ''}."
        )
        suggestion = x, reason
    return suggestion

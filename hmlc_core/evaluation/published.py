"""Figures from the literature, to stand beside ours. None of them was measured here."""

from pathlib import Path

import pandas as pd

__all__ = ["PUBLISHED", "published_figure"]

# Its columns are dataset, method, measure, value, source and settings.
PUBLISHED = pd.read_csv(Path(__file__).with_suffix(".csv"), keep_default_na=False)


def published_figure(dataset: str, method: str, measure: str) -> float | None:
    """One published figure, or None if there is none.

    >>> published_figure("eisen_GO", "CSSA(G)", "auprc")
    0.479
    """
    return PUBLISHED.set_index(["dataset", "method", "measure"]).value.to_dict().get((dataset, method, measure))

"""The results that several tabs of the Diagnostics page show."""

import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics import statistics, suggestions
from hmlc_dashboard.visitor.caching import shared

__all__ = ["describe", "label_spectrum", "suggest"]

describe = shared()(statistics.describe)
label_spectrum = shared("Finding the labels' principal components…")(suggestions.label_spectrum)


@shared("Choosing x, m and L…")
def suggest(data: Dataset) -> pd.DataFrame:
    """The suggestions, from the spectrum that its own tab shows."""
    return suggestions.suggest(data, spectrum=label_spectrum(data))

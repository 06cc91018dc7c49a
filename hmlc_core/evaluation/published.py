"""Figures from the literature, to stand beside ours. None of them was measured here."""

from pathlib import Path

import pandas as pd

# Its columns are dataset, method, measure, value, source and settings.
PUBLISHED = pd.read_csv(Path(__file__).with_suffix(".csv"), keep_default_na=False)

"""Where the tests find the checkout, and the public benchmark files beside it."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DATASETS = ROOT.parent / "shared" / "datasets"

"""The ``hmlc`` command, which also adds a line to the file named by HMLC_FITS for every model that it fits.

It frees memory after a few seconds without a visitor, not after thirty.
"""

import os
from pathlib import Path
from typing import Any
from unittest.mock import patch

from hmlc_core.models.hierarchical.classifier import HierarchicalClassifier
from hmlc_dashboard.cli.main import main

_fit = HierarchicalClassifier.fit


def _counted_fit(model: HierarchicalClassifier, *arguments: Any, **options: Any) -> Any:
    with Path(os.environ["HMLC_FITS"]).open("a") as fits:
        print(model.x, file=fits)
    return _fit(model, *arguments, **options)


if __name__ == "__main__":
    waits = patch.multiple("hmlc_dashboard.cli.housekeeping", _EMPTY_SECONDS=2)
    with patch.object(HierarchicalClassifier, "fit", _counted_fit), waits:
        main()

"""The ``hmlc`` command, which also adds a line to the file named by HMLC_FITS for every model that it fits."""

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
    with patch.object(HierarchicalClassifier, "fit", _counted_fit):
        main()

"""What the command prepares for every visitor."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hmlc_core.dataset import Dataset

given: Dataset | None = None
"""The data set on the command line, if any."""

loading_kernels = threading.Lock()
"""Held while Numba loads the kernels that the first page needs."""

compiling = threading.Event()
"""Set if it has to compile them first."""

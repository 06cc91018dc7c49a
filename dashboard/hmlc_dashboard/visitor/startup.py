"""What the command prepares for every visitor."""

from __future__ import annotations

import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hmlc_core.dataset import Dataset

given: Dataset | None = None
"""The data set on the command line, if any."""

importing = threading.Lock()
"""Held while a page's code is imported. Two threads that import one library at once can get a half-made module."""

loading_kernels = threading.Lock()
"""Held while Numba loads the kernels that the first page needs."""

compiling = threading.Event()
"""Set if it has to compile them first."""


def imported(name: str) -> Any:
    """A module, imported while no other thread is importing one."""
    with importing:
        return import_module(name)

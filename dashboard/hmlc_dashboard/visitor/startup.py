"""What the command prepares for every visitor."""

from __future__ import annotations

import threading
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hmlc_core.dataset import Dataset

given: Dataset | None = None
"""The data set on the command line, if any."""

warmed_up = threading.Event()
"""Set once the first page's modules and kernels are loaded."""

# Two threads that import one library at once can get a half-made module.
_importing = threading.Lock()


def imported(name: str) -> Any:
    """A module, imported while no other thread is importing one."""
    with _importing:
        return import_module(name)

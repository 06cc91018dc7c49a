"""What the command prepares for every visitor."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hmlc_core.dataset import Dataset

given: Dataset | None = None
"""The data set on the command line, if any."""


def warm_up() -> None:
    """Load what the first page needs while the browser is still fetching its scripts."""
    import_module("dashboard.state")

"""Preparing the first page while the browser is still fetching its scripts."""

import gc
import threading
from importlib import import_module
from typing import Any

from hmlc_dashboard.visitor import startup

__all__ = ["begin"]


def begin() -> None:
    """Load the first page's modules and the kernels, in the background."""
    startup.importing.acquire()
    startup.loading_kernels.acquire()
    threading.Thread(target=_warm_up, daemon=True).start()


def _warm_up() -> None:
    # Imports make many objects and little garbage; collecting among them again and again is wasted time.
    gc.set_threshold(100_000)
    try:
        # The models bring in scikit-learn, SciPy and pandas, which pages would otherwise import side by side.
        import_module("hmlc_core.models.heldout")
        import_module("hmlc_dashboard.views.hierarchy")
    finally:
        startup.importing.release()
    try:
        _load_kernels()
    finally:
        startup.loading_kernels.release()
    gc.freeze()
    _load_or_rule()


def _load_or_rule() -> None:
    """The first page does without it, and so need not wait while it compiles."""
    from hmlc_core.condense.selection import select
    from hmlc_core.hierarchy import Hierarchy

    select([0, 0, 0], Hierarchy.from_edges([("A", "C"), ("B", "C")]), L=1, rule="or")


def _load_kernels() -> None:
    """Numba compiles a kernel on its first use ever, and afterwards reads it from disk."""
    import numpy as np
    from numba.core import event

    from hmlc_core.condense.selection import select
    from hmlc_core.hierarchy import Hierarchy
    from hmlc_core.stratify import stratified_folds

    class Notice(event.Listener):
        def on_start(self, _event: Any) -> None:
            startup.compiling.set()

        def on_end(self, _event: Any) -> None:
            """One compilation is enough to know that this is the first start."""

    with event.install_listener("numba:compile", Notice()):
        hierarchy = Hierarchy.from_edges([("A", "B")])
        hierarchy.close([[0, 1]])
        select([0, 0], hierarchy, L=1)
        stratified_folds(np.eye(2), 2)

"""Preparing the first page while the browser is still fetching its scripts."""

import gc

from hmlc_dashboard.visitor import startup


def warm_up() -> None:
    """Load the first page's modules and kernels. Numba compiles each kernel once, and then reads it from disk."""
    # Imports make many objects and little garbage; collecting among them again and again is wasted time.
    gc.set_threshold(100_000)
    try:
        # The models bring in scikit-learn, SciPy and pandas, which pages would otherwise import side by side.
        startup.imported("hmlc_core.models.hierarchical.classifier")
        startup.imported("hmlc_dashboard.views.hierarchy")
        from hmlc_core.condense.selection import select
        from hmlc_core.hierarchy import Hierarchy
        from hmlc_core.stratify import stratified_folds

        tree = Hierarchy.from_edges([("A", "B")])
        stratified_folds(tree.close([[0, 1], [1, 0]]), 2)
        select([0, 0], tree, L=1)
    finally:
        startup.warmed_up.set()
    gc.freeze()
    # The first page does without the OR rule, and so need not wait while it compiles.
    select([0, 0, 0], Hierarchy.from_edges([("A", "C"), ("B", "C")]), L=1, rule="or")

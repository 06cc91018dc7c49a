"""What the fork server loads once, so that a new worker starts in milliseconds and not in seconds."""

from importlib import import_module

from hmlc_core.hierarchy import Hierarchy

for name in (
    "hmlc_core.datasets.loading",
    "hmlc_core.diagnostics.wrong_labels.ranking",
    "hmlc_core.experiments.tuning",
    "hmlc_core.models.hierarchical.classifier",
    "hmlc_core.labelling.labeller",
    "hmlc_dashboard.visitor.models",
):
    import_module(name)

# Numba sets itself up at the first call of any kernel.
Hierarchy.from_edges([("A", "B")]).close([[0, 1]])

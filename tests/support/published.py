"""Looking up a figure from the literature."""

from hmlc_core.evaluation.published import PUBLISHED


def published_figure(dataset: str, method: str, measure: str) -> float | None:
    """One published figure, or None if there is none."""
    return PUBLISHED.set_index(["dataset", "method", "measure"]).value.to_dict().get((dataset, method, measure))

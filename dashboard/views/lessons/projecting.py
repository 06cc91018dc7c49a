"""Lesson 5: what m does, on the genes of the default sample."""

from typing import Any

import numpy as np

from dashboard import address, state
from dashboard.caching import shared
from dashboard.finder import Entries, finder
from dashboard.player.component import play
from dashboard.player.scene import Scene
from dashboard.story.components import rebuilding
from dashboard.story.lessons import PAGE_ABOVE
from dashboard.views import run_widgets
from hmlc_core.dataset import Dataset
from hmlc_core.models.projection import LabelProjection

__all__ = ["show"]


def show(bar: Any) -> None:
    """Draw the lesson, with the choice of gene in the bar."""
    data = state.named("human_GO")
    genes = _genes(data)
    row = address.get("row", genes.order[0], among=range(len(data)))
    with bar:
        finder("Gene", "row", genes, row, label_visibility="collapsed")
    scene = _scene(data, row)
    play(scene)
    run_widgets.download_page(scene, f"What m does: {data.row_names[row]}")


@shared(1)
def _genes(data: Dataset) -> Entries:
    """Those with about a dozen labels first: they fill the figure."""
    return Entries(data.row_names, np.argsort(np.abs(np.diff(data.Y.indptr) - 13), kind="stable").tolist())


@shared(1, "Finding the components…")
def _projection(data: Dataset) -> LabelProjection:
    return LabelProjection(200).fit(data.Y)


@shared(16)
def _scene(data: Dataset, row: int) -> Scene:
    return rebuilding(data, _projection(data), row, PAGE_ABOVE)

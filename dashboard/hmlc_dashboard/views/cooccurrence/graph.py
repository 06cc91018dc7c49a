"""The graph, and the controls that choose its labels."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.cooccurrence import Cooccurrence
from hmlc_dashboard.cooccurrence.excerpt import Excerpt, graph_excerpt
from hmlc_dashboard.cooccurrence.graph_scene import DEFAULT_X, graph_scene, x_stops
from hmlc_dashboard.drawing.panel import full_names
from hmlc_dashboard.player.component import play, position
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices, finder

__all__ = ["show"]


def show(data: Dataset) -> tuple[int, dict[str, Any], pd.DataFrame]:
    """Return x, the options of ``cooccurrence_graph`` that the visitor chose, and their ``pruning_coverage``."""
    x = address.number("x", DEFAULT_X, 0, 10**9)
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.container(width=330)
        scope = {} if data.hierarchy is None else _hierarchy_controls(data)
    with search:
        centre = _search(data, scope.get("level"))
    excerpt = _excerpt(data, centre, **scope)
    if address.get("focus", -1) not in [-1, *excerpt.columns]:
        address.put(focus=None)
    scene = _scene(data, centre, tuple(x_stops(excerpt, x)), **scope)
    play(scene, "graph")
    return int(position(scene)["x"]), scope, excerpt.coverage


def _hierarchy_controls(data: Dataset) -> dict[str, Any]:
    assert data.hierarchy is not None
    per_level = np.bincount(data.hierarchy.depth[data.counts > 0])
    levels = [0, *np.flatnonzero(per_level).tolist()]
    level = st.selectbox(
        "Level",
        levels,
        format_func=lambda level: f"Level {level} only ({per_level[level]:,})" if level else "All levels",
        label_visibility="collapsed",
        width=180,
        **address.bind("level", address.get("level", 0, among=levels), resets=("focus", "label")),
    )
    ancestor_pairs = st.toggle(
        "Join labels to their ancestors",
        help="A label always occurs with its ancestors, so those pairs only repeat the hierarchy.",
        disabled=bool(level),
        **address.bind("ancestors", address.get("ancestors", False)),
    )
    return {"ancestor_pairs": ancestor_pairs, "level": level or None}


def _search(data: Dataset, level: int | None) -> int | None:
    """The label that the visitor looked for. It starts out clicked."""
    entries = _entries(data, level)
    found = address.get("label", -1, among=entries.order)
    if found >= 0:
        address.put(focus=address.get("focus", found))
    centre = None if found < 0 else found
    options = {"index": None, "placeholder": "Find a label and its neighbours", "label_visibility": "collapsed"}
    finder("Find a label", "label", entries, centre, ("focus",), **options)
    return centre


@shared(8)
def _entries(data: Dataset, level: int | None) -> Choices:
    return Choices(full_names(data), Cooccurrence(data, level=level).columns_by_count.tolist())


@shared(16, "Counting pairs of labels…")
def _excerpt(data: Dataset, centre: int | None, **scope: Any) -> Excerpt:
    return graph_excerpt(data, centre=centre, **scope)


@shared(16)
def _scene(data: Dataset, centre: int | None, stops: tuple[int, ...], **scope: Any) -> Scene:
    return graph_scene(data, _excerpt(data, centre, **scope), stops)

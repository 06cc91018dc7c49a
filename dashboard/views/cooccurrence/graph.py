"""The graph, and the controls that choose its labels."""

from typing import Any

import numpy as np
import streamlit as st

from dashboard import address
from dashboard.caching import shared
from dashboard.escaping import shorten
from dashboard.figures.cooccurrence.excerpt import Excerpt, graph_excerpt
from dashboard.figures.cooccurrence.graph_scene import DEFAULT_X, graph_scene, x_stops
from dashboard.player.component import play
from dashboard.player.scene import Scene
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.cooccurrence import Cooccurrence

__all__ = ["show"]

_OFFERED = 5000


def show(data: Dataset) -> tuple[int, dict[str, Any], int]:
    """Return x, the options of ``cooccurrence_graph`` that the visitor chose, and how many edges survive."""
    x = address.number("x", DEFAULT_X, 0, max(len(data), 5))
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.container(width=330)
        scope = {} if data.hierarchy is None else _hierarchy_controls(data)
    centre = _search(search, data, scope.get("level"))
    excerpt = _excerpt(data, centre, **scope)
    if address.get("focus", -1) not in [-1, *excerpt.columns]:
        address.put(focus=None)
    play(_scene(data, centre, tuple(x_stops(excerpt, x)), **scope), "graph")
    return x, scope, int(excerpt.coverage["edges"].get(x, 0))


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


def _search(place: Any, data: Dataset, level: int | None) -> int | None:
    offered = _offered(data, level)
    chosen = address.get("label", -1, among=offered)
    return place.selectbox(
        "Find a label",
        offered,
        index=None,
        format_func=offered.get,
        placeholder="Find a label and its neighbours",
        label_visibility="collapsed",
        **address.bind(
            "label", None if chosen < 0 else chosen, then=lambda: address.put(focus=address.get("label", -1))
        ),
    )


@shared(16)
def _offered(data: Dataset, level: int | None) -> dict[int, str]:
    columns = Cooccurrence(data, level=level).columns
    offered = {}
    for column in columns[np.argsort(-data.counts[columns], kind="stable")][:_OFFERED].tolist():
        name, label = data.names[column], data.labels[column]
        if data.counts[column]:
            offered[column] = shorten(name, 80) + f" · {shorten(label, 30)}" * (label != name)
    return offered


@shared(16, "Counting pairs of labels…")
def _excerpt(data: Dataset, centre: int | None, **scope: Any) -> Excerpt:
    return graph_excerpt(data, centre=centre, **scope)


@shared(16)
def _scene(data: Dataset, centre: int | None, stops: tuple[int, ...], **scope: Any) -> Scene:
    return graph_scene(data, _excerpt(data, centre, **scope), stops)

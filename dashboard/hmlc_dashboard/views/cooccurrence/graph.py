"""The graph, and the controls that choose its labels."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.cooccurrence import Cooccurrence
from hmlc_core.progress import Progress
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.graph import MOST_LABELS, LabelGraph, label_graph
from hmlc_dashboard.cooccurrence.graph_scene import DEFAULT_X, graph_scene, lay_out
from hmlc_dashboard.drawing.panel import full_names
from hmlc_dashboard.player.component import play, position
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.visitor import address, jobs
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices, finder

__all__ = ["show"]

_QUICK_LABELS = 1500  # a map of more takes over a second, and is made in a worker


def show(data: Dataset, rows_address: str) -> tuple[int, dict[str, Any], pd.DataFrame]:
    """Return x, the options of ``cooccurrence_graph`` that the visitor chose, and their ``pruning_coverage``."""
    x = address.number("x", DEFAULT_X, 0, 10**9)
    with st.container(horizontal=True, vertical_alignment="center"):
        search = st.container(width=330)
        scope = {} if data.hierarchy is None else _hierarchy_controls(data)
        status = st.container(width="content")
    with search:
        including = _search(data, scope.get("level"))
    graph = _graph(data, including, **scope)
    if address.get("focus", -1) not in [-1, *graph.columns]:
        address.put(focus=None)
    run = jobs.run if len(graph) > _QUICK_LABELS else jobs.run_here
    whole = f"{counted(graph.n_labels, 'label')} and {counted(graph.coverage['edges'][0], 'edge')}"
    with status, st.spinner(f"Placing {whole}…", show_time=True, width="content"):
        scene = run(partial(_scene, graph, graph.x_stops(x), rows_address))
    play(scene, "graph")
    return int(position(scene)["x"]), scope, graph.coverage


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
        **address.bind("level", address.get("level", 0, among=levels), resets=("focus",)),
    )
    ancestor_pairs = st.toggle(
        "Join labels to their ancestors",
        help="A label always occurs with its ancestors, so those pairs only repeat the hierarchy.",
        disabled=bool(level),
        **address.bind("ancestors", address.get("ancestors", False)),
    )
    return {"ancestor_pairs": ancestor_pairs, "level": level or None}


def _search(data: Dataset, level: int | None) -> int | None:
    """The search box, in which choosing a label clicks it. Returns the clicked label if the usual map lacks it."""
    choices = _choices(data, level)
    # A link may call it ``label``.
    if (searched := address.get("label", -1)) >= 0:
        address.put(focus=address.get("focus", searched), label=None)
    focus = address.get("focus", -1, among=choices.order)
    options: dict[str, Any] = {
        "index": None,
        "placeholder": "Find a label and its neighbours",
        "label_visibility": "collapsed",
    }
    finder("Find a label", "focus", choices, None, **options)
    return focus if focus in choices.order[MOST_LABELS:] else None


@shared()
def _choices(data: Dataset, level: int | None) -> Choices:
    return Choices(full_names(data), Cooccurrence(data, level=level).columns_by_count.tolist())


@shared("Counting pairs of labels…")
def _graph(data: Dataset, including: int | None, **scope: Any) -> LabelGraph:
    return label_graph(data, including=including, **scope)


def _scene(graph: LabelGraph, stops: list[int], rows_address: str, progress: Progress) -> Scene:
    return graph_scene(lay_out(graph), stops, rows_address=rows_address)

"""The overview of the whole hierarchy, with search and a label's facts."""

from typing import Any

import numpy as np
import streamlit as st

from hmlc_core.condense.selection import consistent_scores
from hmlc_core.condense.steps import selection_steps
from hmlc_core.dataset import Dataset
from hmlc_dashboard.condensation.scored_row import ScoredRow, number
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.drawing.icicle import MOST_SLICES, overview
from hmlc_dashboard.views.hierarchy.source import Source, scored_row
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices, finder
from hmlc_dashboard.widgets.page import chart

__all__ = ["show"]


def show(data: Dataset, source: Source | None, drawn: tuple[int, ...]) -> None:
    """``drawn`` holds the columns of the run's hierarchy that the player shows."""
    hierarchy, scored = data.hierarchy, scored_row(data, source) if source else None
    assert hierarchy is not None
    columns = range(len(hierarchy))
    label, root = (address.get(name, -1, among=columns) for name in ("label", "root"))
    colours = ["score"] * (scored is not None) + ["frequency"] * (data.has_truth or scored is None)
    colour = address.get("colour", colours[0], among=colours)

    figure_place, side = st.columns([5, 2])
    with side:
        finder("Find a label by name or code", "label", _entries(data), label if label >= 0 else None, index=None)
        st.segmented_control("Colour by", colours, required=True, **address.bind("colour", colour))
        with st.container(horizontal=True):
            if label >= 0 and label != root and len(hierarchy.children(label)):
                st.button("Zoom in on it", on_click=address.put, kwargs={"root": label}, icon=":material/zoom_in:")
            if root >= 0:
                st.button("Show all", on_click=address.put, kwargs={"root": None}, icon=":material/zoom_out:")
        if label >= 0:
            _facts(data, scored, label)
    with figure_place:
        figure = _figure(data, source, colour, root, label, drawn)
        chart(figure, "overview", on_select=_take_click, selection_mode="points", config={"displayModeBar": False})
        n = len(figure.data[0].ids)
        st.caption(
            "Each column is a level, and a slice is as tall as its branch is large. "
            + "Orange outlines mark the labels drawn above. " * bool(drawn)
            + "A label with several parents stands under the deepest. " * (not hierarchy.is_tree)
            + f"The {n:,} largest branches are drawn; zoom in for the others. " * (n == MOST_SLICES)
            + "Click a label to read about it."
        )


@shared()
def _figure(data: Dataset, source: Source | None, colour: str, root: int, label: int, drawn: tuple[int, ...]) -> Any:
    assert data.hierarchy is not None
    values, marked = data.counts.astype(float), [label]
    if source is not None:
        scored = scored_row(data, source)
        kept = np.array([data.hierarchy.column[code] for code in scored.hierarchy.labels])
        marked += kept[list(drawn)].tolist()
        if colour == "score":
            values = np.full(len(data.labels), np.nan)
            values[kept] = scored.scores
    title, branch = "raw score" if colour == "score" else "rows that hold it", root if root >= 0 else None
    return overview(data.hierarchy, data.names, values, title, log=colour != "score", root=branch, marked=marked)


@shared()
def _entries(data: Dataset) -> Choices:
    texts = [
        shorten(n, 70) + (f" · {code}" if code != n else "") for n, code in zip(data.names, data.labels, strict=True)
    ]
    return Choices(texts, np.argsort(-data.counts, kind="stable").tolist())


def _take_click() -> None:
    points: list[dict[str, Any]] = st.session_state["overview"].selection.points
    if points:
        address.put(label=points[0]["customdata"])


def _facts(data: Dataset, scored: ScoredRow | None, label: int) -> None:
    assert data.hierarchy is not None

    def listed(columns: Any) -> str:
        names = [markdown_text(shorten(data.names[column], 60)) for column in columns[:6]]
        return "; ".join(names) + (f" and {len(columns) - 6:,} more" if len(columns) > 6 else "") or "none"

    facts = {"Parents": listed(data.hierarchy.parents(label)), "Children": listed(data.hierarchy.children(label))}
    if data.has_truth:
        facts["All rows"] = f"{data.counts[label]:,}"
    column = scored.hierarchy.column.get(data.labels[label]) if scored else None
    if scored and column is None:
        facts["Score"] = "none: at most x training rows hold it, so it is pruned"
    elif scored and column is not None:
        if scored.counts is not None:
            facts["Training rows"] = f"{scored.counts[column]:,}"
        consistent = consistent_scores(scored.scores, scored.hierarchy, scored.rule)[column]
        facts["Score"] = f"{number(scored.scores[column])} raw, {number(consistent)} consistent"
        facts["Selected"] = (
            f"at step {selection_steps(scored.scores, scored.hierarchy, scored.rule)[column]:,} of a run to the end"
        )
    code = markdown_text(data.labels[label]) * (data.labels[label] != data.names[label])
    with st.container(border=True, key="label-facts"):
        lines = [f"**{markdown_text(data.names[label])}** {code}", *(f"**{k}:** {v}" for k, v in facts.items())]
        st.markdown("  \n".join(lines))
        if column is not None:
            st.caption("It is drawn above, with its ancestors and its best children.")

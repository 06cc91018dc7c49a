"""The Compare page's results by depth and by label, and the rows that a method gets most wrong."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.drawing.outcomes import outcome_counts
from hmlc_dashboard.drawing.panel import full_names
from hmlc_dashboard.views.compare.charts import against, label_cloud
from hmlc_dashboard.visitor import address, pages
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices, finder
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["show"]

MOST_POINTS = 2500
WORST_ROWS = 8
_full_names = shared(8)(full_names)


def show(data: Dataset, comparison: Comparison, settings: Settings) -> None:
    """From all methods by depth, to one method by label, to single rows."""
    offered = list(comparison.trials)
    method = address.get("method", offered[min(1, len(offered) - 1)], among=offered)
    by_label = comparison.by_label()
    tested = by_label.dropna(subset="average_precision")
    labels = tested[tested.method == method]
    labels = labels.loc[(labels.misses + labels.false_alarms).sort_values(ascending=False, kind="stable").index]
    order, labels = labels.column.tolist(), labels.head(MOST_POINTS)
    chosen = label if (label := address.get("label", -1)) in order else None

    places = st.columns(1 if data.hierarchy is None else 2, gap="medium")
    if data.hierarchy is not None:
        with places[0]:
            by_depth = comparison.by_depth()
            pooled = by_depth.rename(columns={"f1": "micro_f1"})
            chart(against(pooled, "depth", "micro_f1", "Depth: 1 is the top level"), "by-depth")
            st.caption(_depth_sentence(by_depth, method))
    if len(labels):
        with places[-1]:
            floor = tested[(tested.method == BASELINE) & tested.column.isin(labels.column)]
            figure = label_cloud(labels, floor if method != BASELINE and len(floor) else None, data.names, chosen)
            chart(figure, "by-label", on_select=_choose_clicked, selection_mode="points")
            some = f", of the {MOST_POINTS:,} with the most mistakes" if len(labels) == MOST_POINTS else ""
            st.caption(
                f"A point is a label that some test row holds{some}. Click one to see the rows that get it wrong."
            )

    with st.container(horizontal=True, vertical_alignment="bottom"):
        title = "The worst test rows of"
        st.selectbox(title, offered, format_func=lambda name: METHODS[name].title, **address.bind("method", method))
        entries = Choices(_full_names(data), order)
        finder("with a mistake on", "label", entries, chosen, index=None, placeholder="any label")
    worst = comparison.worst_rows(method, None if chosen is None else [chosen])
    _rows(data, comparison, method, worst.head(WORST_ROWS), settings)
    with st.container(horizontal=True):
        if data.hierarchy is not None:
            download_table(by_depth, "by-depth", "By depth")
        download_table(by_label.assign(name=pd.Series(data.names)[by_label.column].array), "by-label", "By label")
        named = worst.assign(name=[data.row_names[row] for row in worst.row])
        download_table(named, "worst-rows", "Rows with a mistake")


def _choose_clicked() -> None:
    for point in st.session_state["by-label"].selection.points:
        if "customdata" in point:
            address.put(label=point["customdata"][0])


def _depth_sentence(by_depth: pd.DataFrame, method: str) -> str:
    levels = by_depth[(by_depth.method == method) & (by_depth.hits > 0)]
    found = f"its deepest hit is at depth {levels.depth.max()}" if len(levels) else "it has no hit"
    return f"F1 over the labels of each level. For **{METHODS[method].title}**, {found}, of {by_depth.depth.max()}."


def _link(data: Dataset, row: int, method: str, settings: Settings) -> None:
    if data.hierarchy is None:
        about = "Open this row on the Co-occurrence page, with PPT's confidences."
        if st.button("Look closer", key=f"worst-{row}", help=about):
            pages.go("cooccurrence", row=row, x=settings.x, t=settings.t, split=None)
    elif st.button(
        "Step through", key=f"worst-{row}", help="Watch CSSAG pick this row's labels on the Hierarchy page."
    ):
        values = asdict(settings) | {"t": settings.t or "off", "model": "strong" if method == "strong" else "ridge"}
        pages.go("hierarchy", row=row, **values, rule=data.rule, projection=None, step=None, focus=None)


def _rows(data: Dataset, comparison: Comparison, method: str, worst: pd.DataFrame, settings: Settings) -> None:
    def listed(labels: Any) -> str:
        """The most specific labels, as their ancestors would crowd them out."""
        columns = (labels if data.hierarchy is None else data.hierarchy.most_specific(labels)).indices
        names = "; ".join(markdown_text(shorten(data.names[column], 40)) for column in columns[:2])
        return f"{names or 'none'}{f' and {len(columns) - 2} more' * (len(columns) > 2)}"

    if worst.empty:
        st.caption("No test row has such a mistake.")
    for row in worst.itertuples():
        true, predicted = data.Y[row.row], comparison.predictions[method][row.Index]
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            _link(data, row.row, method, settings)
            st.container().markdown(
                f"**{markdown_text(shorten(data.row_titles[row.row], 60))}** · "
                f"{outcome_counts(row.hits, row.false_alarms, row.misses)}  \n"
                f":gray[True:] {listed(true)} :gray[· Predicted:] {listed(predicted)}",
            )

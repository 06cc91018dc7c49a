"""Where a fitted method goes wrong: by pair of labels, by label and by depth, each beside the rows."""

from __future__ import annotations

from functools import partial

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.experiments.methods import BASELINE, Method
from hmlc_dashboard.views.compare import detour, mistakes
from hmlc_dashboard.views.compare.charts import against
from hmlc_dashboard.views.compare.mistake_charts import label_cloud
from hmlc_dashboard.views.compare.runs import Found, Plan
from hmlc_dashboard.visitor import address, pages
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["show"]

MOST_POINTS = 2500
CHARTS = {"pairs": "Mistaken for", "label": "By label", "depth": "By depth"}
# The methods whose very model the Hierarchy page can show, by its name there.
STEPPED = {"cssag": "ridge", "linear": "linear", "strong": "strong"}


def show(plan: Plan, found: Found) -> None:
    """One chart on the left, and the rows that it leads to on the right."""
    data = plan.data
    comparison = found.comparison
    offered = list(comparison.results)
    wanted = address.get("method", "", among=plan.methods)
    if wanted and wanted not in (*offered, *comparison.failures, *found.stopped, *found.not_run):
        st.caption(f"**{found.styles[wanted].title}** is still being fitted.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            method = mistakes.choose("The mistakes of", offered, offered[min(1, len(offered) - 1)], found.styles)
            charts = [name for name in CHARTS if name != "depth" or data.hierarchy is not None]
            kind = address.get("chart", "pairs" if address.get("label", -1) < 0 else "label", among=charts)
            bound = address.bind("chart", kind, resets=("pair",))
            st.segmented_control(
                "Chart", charts, format_func=CHARTS.__getitem__, required=True, label_visibility="collapsed", **bound
            )
        made = comparison.mistakes(method)
        if kind == "pairs":
            mistakes.confusions(data, made)
        elif kind == "label":
            _by_label(data, found, method)
        else:
            _by_depth(found, method)
    result = comparison.results[method]
    used = result.arguments(comparison.L, comparison.t)
    closer = None
    if method not in found.outdated and not plan.folds:
        closer = partial(_look_closer, data, result.method, used)
    with right:
        prediction = mistakes.Prediction(found.styles[method].title, made, result.row_scores, used.get("t"), closer)
        mistakes.show_rows(data, prediction)


def _by_label(data: Dataset, found: Found, method: str) -> None:
    by_label = found.comparison.by_label()
    tested = by_label.dropna(subset="average_precision")
    labels = tested[tested.method == method]
    labels = labels.loc[(labels.misses + labels.false_alarms).nlargest(MOST_POINTS).index]
    baseline = tested[(tested.method == BASELINE) & (tested.method != method) & tested.column.isin(labels.column)]
    figure = label_cloud(labels, baseline, found.styles[method], mistakes.label_names(data), address.get("label", -1))
    chart(figure, "by-label", on_select=_choose_clicked, selection_mode="points")
    some = f", of the {MOST_POINTS:,} with the most mistakes" if len(labels) == MOST_POINTS else ""
    st.caption(f"A point is a label that some scored row holds{some}. Click one to list the rows that get it wrong.")
    download_table(by_label.assign(name=pd.Series(data.names)[by_label.column].array), "by-label", "By label")


def _choose_clicked() -> None:
    for point in st.session_state["by-label"].selection.points:
        if "customdata" in point:
            address.put(label=point["customdata"][0], pair=None)


def _by_depth(found: Found, method: str) -> None:
    by_depth = found.comparison.by_depth()
    pooled = by_depth.rename(columns={"f1": "micro_f1"})
    chart(against(pooled, "depth", "micro_f1", "Depth: 1 is the top level", found.styles), "by-depth")
    levels = by_depth[(by_depth.method == method) & (by_depth.hits > 0)]
    reach = (
        f"has its deepest hit at depth {levels.depth.max()} of {by_depth.depth.max()}" if len(levels) else "has no hit"
    )
    st.caption(f"F1 over the labels of each level. **{found.styles[method].title}** {reach}.")
    download_table(by_depth, "by-depth", "By depth")


def _look_closer(data: Dataset, method: Method, used: dict[str, float], row: int) -> None:
    """A button to the page that shows this very model at work, if there is one."""
    stops = {"L": "off", "t": "off"} | used
    if data.hierarchy is not None and method.name in STEPPED:
        about = "Watch CSSAG pick these labels on the Hierarchy page."
        if st.button("Step through", icon=":material/play_arrow:", help=about):
            model = {"model": STEPPED[method.name], "rule": data.rule, "projection": None}
            detour.go("hierarchy", row=row, **stops, **model, step="end", focus=None)
    elif data.hierarchy is None and method.estimator == "PPTClassifier":
        about = "See PPT's confidences in this row on the Co-occurrence page."
        if st.button("Look closer", icon=":material/search:", help=about):
            pages.say_on_arrival("The row is further down this page, under the graph.")
            detour.go("cooccurrence", row=row, x=used["x"], t=stops["t"], split=method.fixed.get("split", True))

"""The methods' precision against recall, as the threshold falls and as L grows."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.ranking import scored_columns
from hmlc_dashboard.views.compare.charts import precision_recall
from hmlc_dashboard.views.compare.runs import Found
from hmlc_dashboard.views.compare.verdict import show_verdict
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["show"]


def show(data: Dataset, found: Found) -> None:
    """Both curves, with the sliders' values marked."""
    results = found.comparison.results
    L = found.comparison.L
    t = found.comparison.t
    left, right = st.columns(2, gap="medium")
    with left:
        # Read off the curve itself, which leaves out GO's top terms where the other measures count them.
        above = {
            name: result.curves["average_precision"].query(f"threshold > {threshold}")
            for name, result in results.items()
            if (threshold := result.arguments(None, t).get("t")) is not None
            and (t is None or "t" in result.method.uses)
        }
        _curve(found, "average_precision", "t", above, "its own t" if t is None else f"t = {t}")
        sentences = ["As the threshold falls; the area is the average precision."]
        if above:
            sentences.append(f"A diamond keeps every score above {'its own t' if t is None else f't = {t}'}.")
        if not scored_columns(data.labels).all():
            sentences.append("GO's three top terms are left out.")
        st.caption(" ".join(sentences))
    with right:
        stopping = {name: result.against["L"] for name, result in results.items() if "L" in result.method.uses}
        reached = {name: table[table.L == L] for name, table in stopping.items()}
        _curve(found, "auprc", "L", reached, f"L = {L}")
        sentences = ["As L grows; the area is Bi and Kwok's AUPRC. A method without L lowers its threshold."]
        if any(map(len, reached.values())):
            sentences.append(f"A diamond picks L = {L} labels per row.")
        st.caption(" ".join(sentences))
    points = {(name, area): curve for name, result in results.items() for area, curve in result.curves.items()}
    download_table(pd.concat(points, names=["method", "area", "point"]).reset_index(), "curves", "Curves")


def _curve(found: Found, measure: str, parameter: str, reached: dict[str, pd.DataFrame], marked: str) -> None:
    """Mark the last of the points that each method has reached."""
    marks = {name: (table.recall.iloc[-1], table.precision.iloc[-1]) for name, table in reached.items() if len(table)}
    lines = {name: result.curves[measure] for name, result in found.comparison.results.items()}
    chart(precision_recall(lines, marks, marked, found.styles), f"curve-{parameter}")
    show_verdict(found.comparison.lead(measure), found.styles)

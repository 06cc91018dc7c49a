"""The methods' measures, as bars with a verdict and as a table."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.lead_interval import find_lead
from hmlc_core.evaluation.measure_names import measure_named
from hmlc_core.evaluation.published import PUBLISHED
from hmlc_core.experiments.comparison import Comparison
from hmlc_dashboard.views.compare.charts import measure_bars
from hmlc_dashboard.views.compare.runs import Found
from hmlc_dashboard.views.compare.verdict import show_verdict
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.measure_table import measure_table
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["show"]


def show(data: Dataset, found: Found, methods: list[str]) -> None:
    """Two measures as bars, then all of them in a table, with the published figures for a catalog set."""
    comparison = found.comparison
    published = PUBLISHED[(PUBLISHED.dataset == data.name) & (data.source == [data.name]) & (not data.edits)]
    # Seconds on another decade's machine say nothing beside ours.
    comparable = published[published.measure != "build_seconds"]
    second = "auprc" if "auprc" in published.measure.tolist() else "accuracy"
    left, right = st.columns(2, gap="medium")
    with left:
        _bars(found, methods, "left", "average_precision", comparable)
    with right:
        _bars(found, methods, "right", second, comparable)
    _table(found, comparable)
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(comparison.table.assign(settings=_settings(comparison)), "comparison", "Results")
        if len(published):
            download_table(published, "published", "Published figures")
            source = f"Published by {'; '.join(published.source.unique())}; not measured here."
            if "PPT" in published.method.tolist():
                source += " Read's split and learner differ from ours."
            elif len(comparison.experiment.folds) > 1:
                source += " Those are on the test rows, and not cross-validated."
            st.caption(source)


def _bars(found: Found, methods: list[str], side: str, default: str, published: pd.DataFrame) -> None:
    comparison = found.comparison
    column = address.get(side, default, among=comparison.measures)
    st.selectbox(
        f"Measure on the {side}",
        comparison.measures,
        format_func=lambda option: _title(comparison, option),
        label_visibility="collapsed",
        **address.bind(side, column),
    )
    measure = measure_named(column)
    estimates = comparison.estimates(column)
    # Room for the most published figures, so that the two measures keep their rows level.
    n_rows = len(methods) + max(published.measure.value_counts(), default=0)
    values = comparison.table[column].reindex(methods)
    theirs = published[published.measure == column]
    chart(measure_bars(values, estimates, measure, found.styles, theirs, n_rows), f"measure-{side}")
    show_verdict(find_lead(estimates, measure), found.styles)
    spread = "Whiskers are each method's own 95% interval." if estimates else "It is timed once, so it has no interval."
    st.caption(f"{measure.meaning} {spread}")


def _title(comparison: Comparison, column: str) -> str:
    is_mean = any(other.startswith(f"{column}/") for other in comparison.measures)
    return measure_named(column).title + (", mean of the namespaces" if is_mean else "")


def _settings(comparison: Comparison) -> list[str]:
    """What each method was fitted and read at."""
    used = (result.arguments(comparison.L, comparison.t) for result in comparison.results.values())
    return [", ".join(f"{name} = {value:.3g}" for name, value in arguments.items()) for arguments in used]


def _table(found: Found, published: pd.DataFrame) -> None:
    comparison = found.comparison
    ours = comparison.table.assign(settings=_settings(comparison)).rename(lambda name: found.styles[name].title)
    theirs = published.pivot_table("value", ["method", "settings"], "measure").reset_index("settings")
    columns = ["settings", *comparison.measures, "labels_per_row", "mcnemar_p"]
    shown = pd.concat([ours, theirs.rename(lambda name: f"{name}, published")])[columns]
    luck = "The chance of this gap in exact matches from the method with the most, were the two equally good."
    headers = {
        column: st.column_config.Column(_title(comparison, column), help=measure_named(column).meaning)
        for column in comparison.measures
    }
    headers |= {
        "settings": st.column_config.Column("Settings", width=150),
        "labels_per_row": st.column_config.NumberColumn("Labels per row", help="How many it predicts.", format="%.1f"),
        "mcnemar_p": st.column_config.Column("McNemar's p", help=luck),
    }
    measure_table(shown, "Method", key="compare-table", headers=headers, competing=ours.index)
    st.caption("Green is the best figure measured here, real lead or not. Point at a heading for its meaning.")

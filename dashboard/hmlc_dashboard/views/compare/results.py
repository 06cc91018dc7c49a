"""The Compare page's measures and precision-recall curves."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.measure_names import MEASURES
from hmlc_core.evaluation.published import PUBLISHED
from hmlc_core.evaluation.ranking import scored_columns
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.views.compare.charts import measure_bars, precision_recall
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["curves", "results"]


def results(data: Dataset, comparison: Comparison, methods: list[str]) -> None:
    """Two measures as bars, then all of them in a table, with the published figures for a catalog set."""
    table = comparison.table
    published = PUBLISHED[(PUBLISHED.dataset == data.name) & (data.source == [data.name])]
    # Seconds on another decade's machine say nothing beside ours.
    comparable = published[published.measure != "build_seconds"]
    offered = [measure for measure in MEASURES if measure in table]
    second = "auprc" if "auprc" in published.measure.tolist() else "accuracy"
    for column, name, default in zip(
        st.columns(2, gap="medium"), ("left", "right"), ("average_precision", second), strict=True
    ):
        with column:
            measure = address.get(name, default, among=offered)
            st.selectbox(
                f"Measure on the {name}",
                offered,
                format_func=lambda option: MEASURES[option].title,
                label_visibility="collapsed",
                **address.bind(name, measure),
            )
            chart(measure_bars(table.reindex(methods), measure, comparable), f"measure-{name}")
            st.caption(f"{MEASURES[measure].meaning} {_verdict(table, measure)}")
    _table(comparison, offered, comparable)
    with st.container(horizontal=True, vertical_alignment="center"):
        download_table(table.assign(settings=_settings(comparison)), "comparison", "Results")
        if len(published):
            download_table(published, "published", "Published figures")
            protocol = " Read's split and learner differ from ours." if "PPT" in published.method.tolist() else ""
            st.caption(f"Published by {'; '.join(published.source.unique())}; not measured here.{protocol}")


def curves(data: Dataset, comparison: Comparison) -> None:
    """Precision against recall as the threshold falls, and as L grows, with the sliders' values marked."""
    left, right = st.columns(2, gap="medium")
    with left:
        t = comparison.t
        thresholds = {name: METHODS[name].arguments(Settings(t=t)).get("t") for name in comparison.trials}
        # Read off the curve itself, which leaves out GO's top terms where the other measures count them.
        above = {
            name: trial.curves["average_precision"].query(f"threshold > {thresholds[name]}")
            for name, trial in comparison.trials.items()
            if thresholds[name] is not None and (t is None or "t" in METHODS[name].uses)
        }
        _curve(comparison, "average_precision", "t", above, "its own t" if t is None else f"t = {t}")
        mark = (
            "With t off, a diamond marks a method's own threshold, if it has one."
            if t is None
            else f"A diamond keeps every score above t = {t}."
        )
        if not scored_columns(data.labels).all():
            mark += " GO's three top terms are left out."
        verdict = _verdict(comparison.table, "average_precision", interval=False)
        st.caption(f"As the threshold falls; the area is the average precision. {mark} {verdict}")
    with right:
        stopping = {name: trial.against["L"] for name, trial in comparison.trials.items() if "L" in trial.against}
        reached = {name: table[table.L <= comparison.L] for name, table in stopping.items()}
        _curve(comparison, "auprc", "L", reached, f"L = {comparison.L}")
        st.caption(
            f"As L grows; the area is Bi and Kwok's AUPRC. A method without L lowers its threshold. A diamond picks "
            f"L = {comparison.L} labels per row. {_verdict(comparison.table, 'auprc')}"
        )
    points = {
        (name, measure): curve for name, trial in comparison.trials.items() for measure, curve in trial.curves.items()
    }
    download_table(pd.concat(points, names=["method", "area", "point"]).reset_index(), "curves", "Curves")


def _curve(comparison: Comparison, measure: str, parameter: str, reached: dict[str, pd.DataFrame], marked: str) -> None:
    """Mark the last of the points that each method has reached."""
    marks = {name: (table.recall.iloc[-1], table.precision.iloc[-1]) for name, table in reached.items() if len(table)}
    lines = {name: trial.curves[measure] for name, trial in comparison.trials.items()}
    chart(precision_recall(lines, marks, marked), f"curve-{parameter}")


def _verdict(table: pd.DataFrame, measure: str, *, interval: bool = True) -> str:
    about, values = MEASURES[measure], table[measure].dropna()
    if len(values) < 2:
        return ""
    best = values.min() if about.lower_is_better else values.max()
    leaders = values.index[values == best]
    names = " and ".join(f"**{METHODS[name].title}**" for name in leaders) if len(leaders) < 3 else "Several methods"
    sentence = f"{names} {'leads' if len(leaders) == 1 else 'tie'} with {best:{about.digits}}"
    if BASELINE in values and BASELINE not in leaders:
        sentence += f", against {values[BASELINE]:{about.digits}} for the frequencies alone (dotted)"
    return f"{sentence}.{' Whiskers are 95% bootstrap intervals.' * (interval and f'{measure}_low' in table)}"


def _settings(comparison: Comparison) -> list[str]:
    """What each method was fitted and read at."""
    used = (
        METHODS[name].arguments(replace(trial.settings, L=comparison.L, t=comparison.t))
        for name, trial in comparison.trials.items()
    )
    return [", ".join(f"{name} = {found[name]}" for name in "Lmxt" if name in found) for found in used]


def _table(comparison: Comparison, measures: list[str], published: pd.DataFrame) -> None:
    ours = comparison.table.assign(settings=_settings(comparison)).rename(lambda name: METHODS[name].title)
    theirs = published.pivot_table("value", ["method", "settings"], "measure").reset_index("settings")
    columns = ["settings", *measures, "labels_per_row", "mcnemar_p"]
    shown = pd.concat([ours, theirs.rename(lambda name: f"{name}, published")])[columns].rename_axis("Method")
    styled = shown.style.format(
        {name: f"{{:{MEASURES[name].digits}}}" for name in measures} | {"labels_per_row": "{:.1f}"}, precision=3
    )
    best = f"background-color: {theme.tint(theme.GREEN, 0.2)}"
    for name in (name for name in measures if ours[name].nunique() > 1):
        highlight = styled.highlight_min if MEASURES[name].lower_is_better else styled.highlight_max
        highlight(subset=(ours.index, name), props=best)
    luck = "The chance of this gap in exact matches from the method with the most, were the two equally good."
    headers = {name: st.column_config.Column(MEASURES[name].title, help=MEASURES[name].meaning) for name in measures}
    headers |= {
        "settings": st.column_config.Column("Settings", width=150),
        "labels_per_row": st.column_config.Column("Labels per row", help="How many labels it predicts, on average."),
        "mcnemar_p": st.column_config.Column("McNemar's p", help=luck),
    }
    st.dataframe(styled, column_config=headers, height="content", placeholder="", key="compare-table")
    st.caption("Green is the best measured here. Point at a heading for its meaning, and scroll sideways for more.")

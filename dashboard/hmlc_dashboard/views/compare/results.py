"""The methods' measures as bars and as a table, and the curves behind two of them, each with its verdict."""

import pandas as pd
import streamlit as st

from hmlc_core.evaluation.lead_interval import find_lead
from hmlc_core.evaluation.measure_names import measure_named
from hmlc_core.evaluation.published import PUBLISHED
from hmlc_core.evaluation.ranking import scored_columns
from hmlc_core.experiments.comparison import Comparison
from hmlc_dashboard.views.compare.charts import measure_bars, precision_recall
from hmlc_dashboard.views.compare.styles import Styles, show_verdict
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.measure_table import measure_table
from hmlc_dashboard.widgets.page import chart, download_table, line


def show(comparison: Comparison, styles: Styles, methods: list[str]) -> None:
    """Two measures as bars, then all of them in a table, with the published figures for a catalog set."""
    data = comparison.experiment.data
    is_catalog_set = data.source == [data.name] and not data.edits
    published = PUBLISHED[(PUBLISHED.dataset == data.name) & is_catalog_set]
    # Seconds on another decade's machine say nothing beside ours.
    comparable = published[published.measure != "build_seconds"]
    titles = {column: _title(comparison, column) for column in comparison.measures}
    # Room for the most published figures, so that the two measures keep their rows level.
    n_rows = len(methods) + max(comparable.measure.value_counts(), default=0)
    defaults = {"left": "average_precision", "right": "auprc" if "auprc" in set(published.measure) else "accuracy"}
    for side, place in zip(defaults, st.columns(2, gap="medium"), strict=True):
        with place:
            label = f"Measure on the {side}"
            column = choice(label, side, titles, defaults[side], widget=st.selectbox, label_visibility="collapsed")
            measure = measure_named(column)
            estimates = comparison.estimates(column)
            values = comparison.table[column].reindex(methods)
            theirs = comparable[comparable.measure == column]
            chart(measure_bars(values, estimates, measure, styles, theirs, n_rows), f"measure-{side}")
            show_verdict(find_lead(estimates, measure), styles)
            whiskers = "Whiskers are each method's own 95% interval."
            st.caption(f"{measure.meaning} {whiskers if estimates else 'It is timed once, so it has no interval.'}")
    table = comparison.table.assign(settings=[_settings(comparison, name) for name in comparison.results])
    _table(table.rename(lambda name: styles[name].title), comparable, titles)
    with line():
        download_table(table, "comparison", "Results")
        if len(published):
            download_table(published, "published", "Published figures")
            source = f"Published by {'; '.join(published.source.unique())}; not measured here."
            if "PPT" in set(published.method):
                source += " Read's split and learner differ from ours."
            elif len(comparison.experiment.folds) > 1:
                source += " Those are on the test rows, and not cross-validated."
            if "auprc" in set(published.measure):
                source += " CLUS-HMC's published AUPRC lowers a threshold, where ours raises L."
            st.caption(source)


def show_curves(comparison: Comparison, styles: Styles) -> None:
    """Precision against recall, as the threshold falls and as L grows, with the sliders' values marked."""
    results = comparison.results
    L = comparison.L
    t = comparison.t
    above_t = {}
    at_L = {}
    for name, result in results.items():
        threshold = result.arguments(None, t).get("t")
        if threshold is not None and (t is None or "t" in result.method.uses):
            # Read off the curve itself, which leaves out GO's top terms where the other measures count them.
            curve = result.curves["average_precision"]
            above_t[name] = curve[curve.threshold > threshold].tail(1)
        if L and "L" in result.method.uses:
            curve = result.curves["auprc"]
            at_L[name] = curve[curve.threshold >= -L].tail(1)

    def draw(measure: str, key: str, marks: dict, marked: str) -> None:
        curves = {name: result.curves[measure] for name, result in results.items()}
        chart(precision_recall(curves, marks, marked, styles), key)
        show_verdict(comparison.lead(measure), styles)

    left, right = st.columns(2, gap="medium")
    with left:
        marked = "its own t" if t is None else f"t = {t}"
        draw("average_precision", "curve-t", above_t, marked)
        caption = "As the threshold falls; the area is the average precision."
        if above_t:
            caption += f" A diamond keeps every score above {marked}."
        if not scored_columns(comparison.experiment.data.labels).all():
            caption += " GO's three top terms are left out."
        st.caption(caption)
    with right:
        draw("auprc", "curve-L", at_L, f"L = {L}")
        caption = "As L grows; the area is Bi and Kwok's AUPRC. A method without L takes each row's L highest scores."
        if at_L:
            caption += f" A diamond picks L = {L} labels per row."
        st.caption(caption)
    points = {(name, area): curve for name, result in results.items() for area, curve in result.curves.items()}
    download_table(pd.concat(points, names=["method", "area", "point"]).reset_index(), "curves", "Curves")


def _settings(comparison: Comparison, method: str) -> str:
    """A stop of the method's own is marked, since unlike a slider's it leaves no row empty if no training row is."""
    result = comparison.results[method]
    return ", ".join(
        f"{'own ' if name in 'Lt' and value != getattr(comparison, name) else ''}{name} = {value:.3g}"
        for name, value in result.arguments(comparison.L, comparison.t).items()
    )


def _title(comparison: Comparison, column: str) -> str:
    is_mean = any(other.startswith(f"{column}/") for other in comparison.measures)
    return measure_named(column).title + (", mean of the namespaces" if is_mean else "")


def _table(ours: pd.DataFrame, published: pd.DataFrame, titles: dict[str, str]) -> None:
    theirs = published.pivot_table("value", ["method", "settings"], "measure").reset_index("settings")
    both = pd.concat([ours, theirs.rename(lambda name: f"{name}, published")])
    luck = "The chance of this gap in exact matches from the method with the most, were the two equally good."
    measure_table(
        both[["settings", *titles, "labels_per_row", "mcnemar_p"]],
        "Method",
        "compare-table",
        titles,
        competing=ours.index,
        settings=st.column_config.Column("Settings", width=170),
        labels_per_row=st.column_config.NumberColumn("Labels per row", help="How many it predicts.", format="%.1f"),
        mcnemar_p=st.column_config.Column("McNemar's p", help=luck),
    )
    st.caption("Green is the best figure measured here, real lead or not. Point at a heading for its meaning.")

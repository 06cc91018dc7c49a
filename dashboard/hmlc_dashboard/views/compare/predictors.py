"""The tab that measures the scores of the user's own predictors, as CAFA does. It needs no features."""

from __future__ import annotations

import io
from functools import partial
from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.evaluation import Evaluation
from hmlc_core.evaluation.lead_interval import Estimate, find_lead
from hmlc_core.evaluation.measure_names import MEASURES, namespace_heading
from hmlc_core.evaluation.namespace_scores import EVALUATED
from hmlc_core.evaluation.paper_figure import CURVE_KINDS, save_figure
from hmlc_core.formats.writers.text_blocks import dense
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare import controls, mistakes
from hmlc_dashboard.views.compare.charts import cafa_curves, measure_bars
from hmlc_dashboard.views.compare.score_files import score_files
from hmlc_dashboard.views.compare.styles import Style, predictor_styles
from hmlc_dashboard.views.compare.verdict import show_verdict
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.measure_table import measure_table
from hmlc_dashboard.widgets.page import chart, download_table

__all__ = ["show"]

VIEWS = {"results": "Results", "labels": "Where it goes wrong"}
MOST_NOTES = 5
KIND_OF_CURVE = {"weighted_fmax": "weighted", "smin": "information"}
# In a narrow window the curves go under the table, which would otherwise lose its last columns.
_STYLE = "<style>[class*=st-key-namespace-] .stColumn:first-child { min-width: min(36rem, 100%); }</style>"


def show(data: Dataset) -> list[str]:
    """Draw the tab, and return the Python that gives its result."""
    files = score_files(data)
    if not files.scores:
        return []
    evaluation = files.evaluate()
    styles = predictor_styles(evaluation.scores)
    _notes(evaluation.notes)
    line = st.container(horizontal=True, vertical_alignment="center")
    with line:
        view = controls.view_choice(VIEWS)
    if view == "results":
        with line:
            measure = _measure_choice()
        _results(evaluation, files.fingerprint, measure, styles)
    else:
        _mistakes(data, evaluation, styles)
    return [
        f"result = {files.call()}",
        f'result.table, result.curves, result.lead("fmax", {next(iter(evaluation.namespaces))!r})',
        'result.figure().savefig("precision-recall.pdf", bbox_inches="tight")',
    ]


def _notes(notes: list[str]) -> None:
    """Many predictors have many notes, which would push the results off the screen."""
    if notes:
        place = st.expander(f"What was left out or assumed ({len(notes)})") if len(notes) > MOST_NOTES else st
        place.caption("  \n".join(map(markdown_text, notes)))


def _measure_choice() -> str:
    measure = address.get("measure", "fmax", among=EVALUATED)
    bound = address.bind("measure", measure)
    st.selectbox(
        "Measure",
        EVALUATED,
        format_func=lambda name: MEASURES[name].title,
        label_visibility="collapsed",
        width=200,
        **bound,
    )
    st.caption(MEASURES[measure].meaning)
    return measure


def _results(evaluation: Evaluation, fingerprint: Any, measure: str, styles: dict[str, Style]) -> None:
    kind = KIND_OF_CURVE.get(measure, "precision-recall")
    st.html(_STYLE)
    for number, (namespace, lines) in enumerate(evaluation.table.groupby("namespace", sort=False)):
        title = namespace_heading(namespace)
        st.markdown(f"##### {markdown_text(title)} :gray[· {counted(lines.rows.iloc[0], 'row')} with true labels]")
        lines = lines.set_index("predictor")
        estimates = _estimates(fingerprint, measure, namespace, evaluation)
        left, right = st.container(key=f"namespace-{number}").columns([3, 2], gap="medium")
        with left:
            show_verdict(find_lead(estimates, MEASURES[measure]), styles)
            chart(measure_bars(lines[measure], estimates, MEASURES[measure], styles), f"bars-{number}")
            headers = {
                "threshold": st.column_config.NumberColumn("Threshold", help="Where Fmax is reached", format="%.2f")
            }
            measure_table(
                lines[["fmax", "threshold", *EVALUATED[1:]]], "Predictor", key=f"table-{number}", headers=headers
            )
        with right:
            curves = evaluation.curves[evaluation.curves.namespace == namespace]
            chart(cafa_curves(curves, CURVE_KINDS[kind], styles), f"cafa-curves-{number}")
    best = MEASURES[CURVE_KINDS[kind].measure].title
    st.caption(
        f"Whiskers are each predictor's own 95% interval. A curve lowers the threshold, and its diamond marks {best}. "
        "Each label first takes the highest score at or below it, and a row without scores misses all its labels."
    )
    with st.container(horizontal=True):
        download_table(evaluation.table, "evaluation", "Results")
        download_table(evaluation.curves, "evaluation-curves", "Curves")
        for form in ("pdf", "svg", "png"):
            content = partial(_figure_file, evaluation, kind, form)
            download_button(f"Figure ({form.upper()})", content, f"{kind}.{form}", help="The curves, drawn for print")


@shared("Resampling the rows…")
def _estimates(fingerprint: Any, measure: str, namespace: str, _evaluation: Evaluation) -> dict[str, Estimate]:
    return _evaluation.estimates(measure, namespace)


def _figure_file(evaluation: Evaluation, kind: str, form: str) -> bytes:
    file = io.BytesIO()
    save_figure(evaluation.figure(kind), file, form)
    return file.getvalue()


def _mistakes(data: Dataset, evaluation: Evaluation, styles: dict[str, Style]) -> None:
    names = list(evaluation.scores)
    left, right = st.columns(2, gap="medium")
    with left:
        name = mistakes.choose("The mistakes of", names, names[0], styles)
        st.caption("Its labels are those at the threshold of its Fmax, in each namespace.")
        made = evaluation.mistakes(name)
        mistakes.confusions(data, made)
    with right:
        scores = evaluation.scores[name]
        mistakes.show_rows(data, mistakes.Prediction(name, made, lambda place: dense(scores[[place]])[0]))

"""The tab that fits hmlc's methods: the controls, what is under way, then one view of the results."""

from __future__ import annotations

from dataclasses import asdict

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.methods import METHODS, suitable_methods
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare import controls, curves, detour, method_mistakes, results, sweeps, tuning
from hmlc_dashboard.views.compare.runs import Plan
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.widgets.job_progress import job_progress

__all__ = ["show"]

VIEWS = {
    "results": "Results",
    "curves": "Precision and recall",
    "stops": "Against L and t",
    "x": "Against x",
    "m": "Against m",
    "labels": "Where it goes wrong",
}
# In a narrow window the status takes a line of its own, where it would be cut off beside the buttons.
_STYLE = "<style>.st-key-compare-buttons > :last-child { min-width: min(26rem, 100%); }</style>"


def show(data: Dataset) -> list[str]:
    """Draw the tab, and return the Python that gives its result."""
    detour.come_back()
    try:
        plan = controls.plan(data)
    except InputError as error:
        st.info(f"{markdown_text(error)} The other tab can still measure the scores of your own predictors.")
        if data.X is not None:
            controls.folds_switch()
        return []
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="center", key="compare-buttons"):
        st.button("Run", type="primary", icon=":material/play_arrow:", on_click=plan.start)
        tuning.button(plan)
        stop = st.container(width="content")
        controls.folds_switch()
        status = st.container(height=50, border=False, vertical_alignment="center", key="compare-status")
    with status:
        is_busy = job_progress()
    stop.button("Stop", icon=":material/stop:", disabled=not is_busy, on_click=jobs.stop)
    with st.container(key="compare-tuning"):
        tuning.note(plan)

    view = controls.view_choice(VIEWS)
    if view in ("x", "m"):
        sweeps.refitting(plan, view)
        if not is_busy:
            status.caption(plan.rows_used())
        return [f"hc.sweep(data, {view!r}, None, {_arguments(plan)})"]
    found = plan.gather()
    if not is_busy:
        status.caption(found.shortfall() or plan.rows_used() + _advice_on_L(plan))
    for name, reason in found.comparison.failures.items():
        st.warning(f"**{METHODS[name].title}** failed. {markdown_text(reason)}", icon=":material/error:")
    if not found.comparison.results:
        _guide(data)
    elif view == "results":
        results.show(data, found, plan.methods)
    elif view == "curves":
        curves.show(data, found)
    elif view == "stops":
        sweeps.stops(found)
    else:
        method_mistakes.show(plan, found)
    return [
        f"result = hc.compare(data, {_arguments(plan)})",
        'result.table, result.lead("average_precision"), result.by_depth(), result.by_label()',
        f"result.results[{plan.methods[-1]!r}].curves, result.mistakes({plan.methods[-1]!r}).confusions()",
        f"tuning = hc.tune(data, {tuning.tuned_methods(plan)!r}, {_written(asdict(plan.settings))})",
    ]


def _advice_on_L(plan: Plan) -> str:
    """An L may have been left behind on another page, and would decide the comparison."""
    if plan.settings.L is None or plan.settings.t is not None:
        return ""
    if not any("L" in METHODS[name].uses for name in plan.methods):
        return ""
    return f" **L = {plan.settings.L} holds for every row**; off is usually more accurate."


def _arguments(plan: Plan) -> str:
    folds = {"folds": plan.folds} if plan.folds else {}
    return f"{plan.methods[1:]!r}, {_written(asdict(plan.settings) | folds)}"


def _written(values: dict[str, object]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def _guide(data: Dataset) -> None:
    st.markdown("After **Run**, results appear here as each method finishes. These methods suit this data set.")
    lines = [
        f"| **{METHODS[name].title}** | {METHODS[name].summary} | {', '.join(METHODS[name].uses)} |"
        for name in suitable_methods(data.hierarchy)
    ]
    st.markdown("\n".join(["| Method | What it does | Follows |", "|---|---|---|", *lines]))

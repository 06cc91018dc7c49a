"""The tab that fits hmlc's methods: the controls, what is under way, then one view of the results."""

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings, default_methods, suitable_methods
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare import method_mistakes, results, sweeps, tuning
from hmlc_dashboard.views.compare.runs import OUTDATED, Plan, is_large
from hmlc_dashboard.views.compare.styles import method_styles
from hmlc_dashboard.visitor import address, jobs, models
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.choice import choice, toggle
from hmlc_dashboard.widgets.job_progress import job_progress
from hmlc_dashboard.widgets.model_settings import setting_slider
from hmlc_dashboard.widgets.page import line

FOLDS = 5
VIEWS = {
    "results": "Results",
    "curves": "Precision and recall",
    "stops": "Against L and t",
    "x": "Against x",
    "m": "Against m",
    "labels": "Where it goes wrong",
}
OWN_STOP = (
    "With L and t both off, each method stops where it would by itself: CSSAG at a t that it learnt from the "
    "training rows, PPT-c at 0.21 and CLUS at 0.5. Frequencies, PT1, PT2 and RAKEL always do."
)
# In a narrow window the status takes a line of its own, where it would be cut off beside the buttons.
_STYLE = "<style>.st-key-compare-buttons > :last-child { min-width: min(26rem, 100%); }</style>"

_experiment = shared("Splitting the rows…")(Experiment.on_test_rows)


def show(data: Dataset) -> list[str]:
    """Draw the tab, and return the Python that gives its result."""
    try:
        plan = _controls(data)
    except InputError as error:
        st.info(f"{markdown_text(error)} The other tab can still measure the scores of your own predictors.")
        if data.features is not None:
            _folds_switch()
        return []
    st.html(_STYLE)
    with line(key="compare-buttons"):
        st.button("Run", type="primary", icon=":material/play_arrow:", on_click=plan.start)
        tuned = tuning.button(plan)
        stop = st.container(width="content")
        _folds_switch()
        status = st.container(height=50, border=False, vertical_alignment="center", key="compare-status")
    with status:
        is_busy = job_progress()
    stop.button("Stop", icon=":material/stop:", disabled=not is_busy, on_click=jobs.stop)
    with st.container(key="compare-tuning"):
        tuning.note(plan)

    settings = ", ".join(f"{name}={value}" for name, value in vars(plan.settings).items())
    arguments = f"{plan.methods[1:]}, {settings}, folds={plan.folds}"
    view = choice("View", "view", VIEWS)
    if view in ("x", "m"):
        sweeps.refitting(plan, view)
        if not is_busy:
            status.caption(_rows_used(plan))
        return [f"hc.sweep(data, {view!r}, None, {arguments})"]
    comparison, behind = plan.gather()
    styles = method_styles(behind[OUTDATED])
    if not is_busy:
        is_partly_run = (comparison.results or behind["Stopped"]) and any(behind.values())
        status.caption(_shortfall(behind) if is_partly_run else _rows_used(plan))
    for name, reason in comparison.failures.items():
        st.warning(f"**{METHODS[name].title}** failed. {markdown_text(reason)}", icon=":material/error:")
    if not comparison.results:
        _guide(data)
    elif view == "results":
        results.show(comparison, styles, plan.methods)
    elif view == "curves":
        results.show_curves(comparison, styles)
    elif view == "stops":
        sweeps.stops(comparison, styles)
    else:
        method_mistakes.show(plan, comparison, behind)
    last = plan.methods[-1]
    return [
        f"result = hc.compare(data, {arguments})",
        'result.table, result.lead("average_precision"), result.by_depth(), result.by_label()',
        f"result.results[{last!r}].curves, result.mistakes({last!r}).confusions()",
        f"tuning = hc.tune(data, {tuned}, {settings})",
    ]


def _controls(data: Dataset) -> Plan:
    """Draw the methods and the sliders, and return what they ask for."""
    folds = min(FOLDS, len(data.labelled_rows)) if address.get("cv", False) else None
    experiment = _experiment(data, folds)
    offered = [name for name in suitable_methods(data.hierarchy) if name != BASELINE]
    named = address.get("methods", "").split() or _quick_methods(data)
    picked = [name for name in offered if name in named]
    st.session_state["compare-methods"] = picked
    st.pills(
        "**Methods** to compare. The label frequencies alone are always there, as the baseline",
        offered,
        selection_mode="multi",
        format_func=lambda name: METHODS[name].title,
        help="\n".join(f"- **{METHODS[name].title}.** {METHODS[name].summary}" for name in offered),
        key="compare-methods",
        on_change=lambda: address.put(methods=" ".join(st.session_state["compare-methods"]) or "none"),
    )
    values = {}
    for name, column in zip("Lmxt", st.columns(4, gap="medium", vertical_alignment="bottom"), strict=True):
        with column:
            values[name] = setting_slider(name, data, experiment.largest_L, OWN_STOP)
    return Plan(data, experiment, folds, [BASELINE, *picked], Settings(**values))


def _quick_methods(data: Dataset) -> list[str]:
    """The library's first comparison, or only the linear models where the others would take minutes."""
    is_slow = is_large(data) or models.is_slow(data, 0, True)
    return ["cssag", "linear"] if is_slow else default_methods(data.hierarchy)


def _folds_switch() -> None:
    about = f"Score every row once, by a model of the other {FOLDS - 1} folds: surer on small data, and slower."
    toggle("Cross-validate", "cv", resets=("row",), help=about)


def _rows_used(plan: Plan) -> str:
    """A sentence on which rows the figures count."""
    data = plan.data
    scored = len(plan.experiment.rows)
    offered = len(data.labelled_rows if plan.folds else data.test_rows)
    sample = f"a random {scored:,} of the " if scored < offered else ""
    if plan.folds:
        return f"Scored on {sample or 'all '}{counted(offered, 'row')}, each by a model of the other folds."
    learnt = counted(len(data.train_rows), "training row")
    return f"Methods learn from {learnt} and are scored on {sample}{counted(offered, 'test row')}."


def _shortfall(behind: dict[str, list[str]]) -> str:
    listed = [f"{why}: {' · '.join(METHODS[name].title for name in names)}." for why, names in behind.items() if names]
    return " ".join([":orange[:material/update: Press **Run** to catch up.]", *listed])


def _guide(data: Dataset) -> None:
    st.markdown("After **Run**, results appear here as each method finishes. These methods suit this data set.")
    methods = [METHODS[name] for name in suitable_methods(data.hierarchy)]
    lines = [f"| **{method.title}** | {method.summary} | {', '.join(method.uses)} |" for method in methods]
    st.markdown("\n".join(["| Method | What it does | Follows |", "|---|---|---|", *lines]))

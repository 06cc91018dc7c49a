"""Compare: which method and settings work best on this data set?"""

from __future__ import annotations

from dataclasses import asdict

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.method_result import MethodResult, measure_method
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings, suitable_methods
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare import labels, results, sweeps
from hmlc_dashboard.views.compare.controls import method_picker, sliders
from hmlc_dashboard.views.compare.desk import Desk, desk_for
from hmlc_dashboard.views.compare.running import apply_tuning, buttons, experiment_on, rows_used, status
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.page import heading, python_lines

VIEWS = {
    "results": "Results",
    "curves": "Precision and recall",
    "stops": "Against L and t",
    "x": "Against x",
    "m": "Against m",
    "labels": "Where it goes wrong",
}


def show() -> None:
    """The controls, what is under way, then one view of the results."""
    heading("Compare", "Which method and settings work best here, and do the papers' results hold?")
    data = state.current()
    try:
        experiment = experiment_on(data, "test")
    except InputError as error:
        st.info(f"{markdown_text(error)} Choose a sample in the sidebar, or add to your files on the Data page.")
        return
    desk = desk_for(data)
    tuned = apply_tuning(desk, data)
    methods = [BASELINE, *method_picker(data, large=desk.large)]
    settings = sliders(experiment)
    tasks = {
        name: [(measure_method, experiment, name, METHODS[name].relevant(Settings(m=settings.m, x=settings.x)))]
        for name in methods
    }
    place = buttons(desk, data, tasks, run_now=tuned)

    view = address.get("view", "results", among=VIEWS)
    st.segmented_control(
        "View",
        list(VIEWS),
        format_func=VIEWS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **address.bind("view", view),
    )
    arguments = ", ".join([repr(methods[1:]), *(f"{name}={value}" for name, value in asdict(settings).items())])
    if view in ("x", "m"):
        sweeps.refitting(desk, experiment, methods, settings, view)
        status(place, desk, desk.note or rows_used(data, experiment))
        python_lines(data, f"hc.sweep(data, {view!r}, None, {arguments})")
        return
    comparison, behind = _gather(desk, experiment, tasks, settings)
    status(place, desk, behind or desk.note or rows_used(data, experiment))
    if not comparison.trials:
        _guide(data)
    elif view == "results":
        results.results(data, comparison, methods)
    elif view == "curves":
        results.curves(data, comparison)
    elif view == "stops":
        sweeps.stops(comparison)
    else:
        labels.show(data, comparison, settings)
    python_lines(
        data,
        "best = hc.tune(data).settings  # on validation rows only",
        f"result = hc.compare(data, {arguments})",
        "result.table, result.by_depth(), result.by_label()",
        f"result.trials[{methods[-1]!r}].curves, result.trials[{methods[-1]!r}].against",
    )


def _gather(
    desk: Desk, experiment: Experiment, tasks: dict[str, list[tuple]], settings: Settings
) -> tuple[Comparison, str]:
    """The results at hand, and a line on the methods that are out of date or have not run. Failures are shown."""
    trials, keys, outdated, missing = {}, [], [], []
    waited_for = {job for _, job in desk.pending()}
    for name, asked in tasks.items():
        request, title = desk.latest(name, asked), METHODS[name].title
        if request is None or not request.finished:
            if request is None or request.jobs[0] not in waited_for:
                missing.append(title)
        elif isinstance(result := request.jobs[0].result, MethodResult):
            trials[name] = result
            keys.append(request.tasks[0][2:])
            outdated += [] if request.is_for(asked) else [title]
        elif request.is_for(asked):
            st.warning(f"**{title}** failed. {markdown_text(result)}", icon=":material/error:")
        else:
            missing.append(title)
    comparison = _comparison(desk.fingerprint, repr(keys), settings.L, settings.t, experiment, trials)
    reasons = {"Fitted at an earlier m or x": outdated, "Not run": missing}
    behind = " ".join(f"{why}: {' · '.join(titles)}." for why, titles in reasons.items() if titles)
    return comparison, f":orange[:material/update: Press **Run** to catch up.] {behind}" if trials and behind else ""


@shared(16)
def _comparison(
    fingerprint: str,
    fits: str,
    L: int | None,
    t: float | None,
    _experiment: Experiment,
    _trials: dict[str, MethodResult],
) -> Comparison:
    return Comparison(_experiment, _trials, L, t)


def _guide(data: Dataset) -> None:
    st.markdown(
        "After **Run**, results appear here as each method finishes. These are the methods that suit this data set."
    )
    lines = [
        f"| **{METHODS[name].title}** | {METHODS[name].summary} | {', '.join(METHODS[name].uses)} |"
        for name in suitable_methods(data.hierarchy)
    ]
    st.markdown("\n".join(["| Method | What it does | Follows |", "|---|---|---|", *lines]))

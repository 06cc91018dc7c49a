"""Compare: which method and settings work best on this data set?"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count
from typing import Any

import streamlit as st

from dashboard import address, state, widgets
from dashboard.caching import shared
from dashboard.escaping import markdown_text
from dashboard.views import compare_labels, compare_results, compare_sweeps
from dashboard.views.compare_controls import method_picker, sliders
from dashboard.views.compare_desk import Desk, desk_for
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation.comparison import Comparison
from hmlc_core.evaluation.experiment import Experiment
from hmlc_core.evaluation.methods import FLOOR, METHODS, Settings, suitable_methods
from hmlc_core.evaluation.trial import Trial, run_trial
from hmlc_core.evaluation.tuning import best_settings, tuning_tasks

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
    widgets.heading("Compare", "Which method and settings work best here, and do the papers' results hold?")
    data = state.current()
    try:
        experiment = _experiment(data, "test")
    except InputError as error:
        st.info(f"{markdown_text(error)} Choose a sample in the sidebar, or add to your files on the Data page.")
        return
    desk = desk_for(data)
    tuned = _apply_tuning(desk, data)
    methods = [FLOOR, *method_picker(data)]
    settings = sliders(experiment)
    tasks = {
        name: [(run_trial, experiment, name, METHODS[name].relevant(Settings(m=settings.m, x=settings.x)))]
        for name in methods
    }
    status = _buttons(desk, data, tasks, run_now=tuned)

    view = address.get("view", "results", among=VIEWS)
    st.segmented_control(
        "View",
        list(VIEWS),
        format_func=VIEWS.get,
        required=True,
        label_visibility="collapsed",
        **address.bind("view", view),
    )
    arguments = ", ".join([repr(methods[1:]), *(f"{name}={value}" for name, value in asdict(settings).items())])
    if view in ("x", "m"):
        compare_sweeps.refitting(desk, experiment, methods, settings, view)
        _status(status, desk, desk.note or _rows_used(data, experiment))
        widgets.python_lines(data, f"hc.sweep(data, {view!r}, None, {arguments})")
        return
    comparison, behind = _gather(desk, experiment, tasks, settings)
    _status(status, desk, behind or desk.note or _rows_used(data, experiment))
    if not comparison.trials:
        _guide(data)
    elif view == "results":
        compare_results.results(data, comparison, methods)
    elif view == "curves":
        compare_results.curves(comparison)
    elif view == "stops":
        compare_sweeps.stops(comparison)
    else:
        compare_labels.show(data, comparison, settings)
    widgets.python_lines(
        data,
        "best = hc.tune(data).settings  # on validation rows only",
        f"result = hc.compare(data, {arguments})",
        "result.table, result.by_depth(), result.by_label()",
        f"result.trials[{methods[-1]!r}].curves, result.trials[{methods[-1]!r}].against",
    )


@shared(6, "Splitting the rows…")
def _experiment(data: Dataset, scored: str) -> Experiment:
    return Experiment.on_test_rows(data) if scored == "test" else Experiment.on_validation_rows(data)


def _buttons(desk: Desk, data: Dataset, tasks: dict[str, list[tuple]], *, run_now: bool) -> Any:
    """Run, tune and stop. Returns the place beside them for a line of status."""

    def run() -> None:
        for name, asked in tasks.items():
            desk.ask(name, asked)

    if run_now:
        run()
    with st.container(horizontal=True, vertical_alignment="center", key="compare-buttons"):
        if st.button(
            "Run", type="primary", icon=":material/play_arrow:", help="Fit the methods and score the test rows."
        ):
            desk.note = ""
            run()
        about = "Pick L, m, x and t on validation rows, never on test rows, then set the sliders and run."
        if st.button("Tune for me", icon=":material/tune:", help=about):
            with _explaining_tuning():
                desk.ask("tune", tuning_tasks(_experiment(data, "validation")))
        # Counted before any result is read, so that a job which ends meanwhile still brings another run.
        desk.n_drawn = len(desk.pending())
        st.button("Stop", icon=":material/stop:", disabled=not desk.n_drawn, on_click=desk.stop)
        return st.container(height=50, border=False, vertical_alignment="center", key="compare-status")


def _status(place: Any, desk: Desk, when_idle: str) -> None:
    with place:
        if desk.n_drawn:
            st.fragment(_progress, run_every=0.4)(desk, count())
        else:
            st.caption(when_idle)


def _progress(desk: Desk, calls: Iterator[int]) -> None:
    """Redraw the page when a job has ended, but not from the first call, which is part of drawing it."""
    pending = desk.pending()
    if next(calls) and len(pending) < desk.n_drawn:
        # The browser's address may lag behind a slider that was just moved.
        address.put()
        st.rerun()
    running = [(task, job) for task, job in pending if job.state == "running"]
    doing = [f"{METHODS[task[2]].title}: {job.message[0].lower()}{job.message[1:]}" for task, job in running[:1]]
    left = sum(1 - job.share for _, job in pending)
    text = f"{len(pending)} of {desk.batch} fits to go. {''.join(doing) or 'Waiting for a turn'}…"
    st.progress(min(max(1 - left / desk.batch, 0.0), 1.0), markdown_text(text))


def _rows_used(data: Dataset, experiment: Experiment) -> str:
    scored, tested = len(experiment.rows), len(data.test_rows)
    sample = f"a random {scored:,} of the " if scored < tested else ""
    return f"Methods learn from {len(data.train_rows):,} training rows and are scored on {sample}{tested:,} test rows."


@contextmanager
def _explaining_tuning() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.toast(f"Tuning failed. {markdown_text(error)}", icon=":material/error:", duration="long")


def _apply_tuning(desk: Desk, data: Dataset) -> bool:
    """Once tuning has finished, set the sliders: here, and on the page that shows the tuned model."""
    if "tune" not in desk.requests or not desk.requests["tune"].finished:
        return False
    tuning = None
    with _explaining_tuning():
        tuning = best_settings([job.result for job in desk.requests.pop("tune").jobs])
    if tuning is None:
        return False
    values = {name: value for name, value in asdict(tuning.settings).items() if value is not None}
    values.setdefault("t", "off")
    address.put(**values)
    if data.hierarchy is None:
        address.preset("cooccurrence", x=values["x"], t=values["t"])
    else:
        address.preset("hierarchy", **values, step=None, focus=None)
    name, accuracy = next(iter(tuning.accuracy.items()))
    desk.note = (
        f"Tuned to {', '.join(f'{parameter} = {value}' for parameter, value in values.items())}, the best of "
        f"{len(tuning.tried):,} settings: {METHODS[name].title} reaches accuracy {accuracy:.3f} on the validation rows."
    )
    return True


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
        elif isinstance(result := request.jobs[0].result, Trial):
            trials[name] = result
            keys.append(request.jobs[0].key[2:])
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
    fingerprint: str, fits: str, L: int | None, t: float | None, _experiment: Experiment, _trials: dict[str, Trial]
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

"""Starting, watching and stopping the Compare page's work."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import count
from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import METHODS
from hmlc_core.experiments.tuning import best_settings, tuning_tasks
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare.desk import Desk
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared

__all__ = ["apply_tuning", "buttons", "experiment_on", "rows_used", "status"]


@shared(6, "Splitting the rows…")
def experiment_on(data: Dataset, scored: str) -> Experiment:
    """The data set's rows, parted to score the "test" or the "validation" rows."""
    return Experiment.on_test_rows(data) if scored == "test" else Experiment.on_validation_rows(data)


def buttons(desk: Desk, data: Dataset, tasks: dict[str, list[tuple]], *, run_now: bool) -> Any:
    """Run, tune and stop. Returns the place beside them for a line of status."""

    def run() -> None:
        for name, asked in tasks.items():
            desk.ask(name, asked)

    if run_now:
        run()
    with st.container(horizontal=True, vertical_alignment="center", key="compare-buttons"):
        if st.button("Run", type="primary", icon=":material/play_arrow:"):
            desk.note = ""
            run()
        about = "Pick L, m, x and t on validation rows, never on test rows, then set the sliders and run."
        if st.button("Tune for me", icon=":material/tune:", help=about):
            with _explaining_tuning():
                desk.ask("tune", tuning_tasks(experiment_on(data, "validation")))
        # Counted before any result is read, so that a job which ends meanwhile still brings another run.
        desk.n_drawn = len(desk.pending())
        st.button("Stop", icon=":material/stop:", disabled=not desk.n_drawn, on_click=desk.stop)
        return st.container(height=50, border=False, vertical_alignment="center", key="compare-status")


def status(place: Any, desk: Desk, when_idle: str) -> None:
    """Progress while there is work, or else a line of text."""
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
    text = f"{len(pending)} of {counted(desk.batch, 'fit')} to go. {''.join(doing) or 'Waiting for a turn'}…"
    st.progress(min(max(1 - left / desk.batch, 0.0), 1.0), markdown_text(text))


def rows_used(data: Dataset, experiment: Experiment) -> str:
    """A sentence on which rows the figures count."""
    scored, tested = len(experiment.rows), len(data.test_rows)
    learnt = counted(len(data.train_rows), "training row")
    sample = f"a random {scored:,} of the " if scored < tested else ""
    return f"Methods learn from {learnt} and are scored on {sample}{counted(tested, 'test row')}."


@contextmanager
def _explaining_tuning() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        st.toast(f"Tuning failed. {markdown_text(error)}", icon=":material/error:", duration="long")


def apply_tuning(desk: Desk, data: Dataset) -> bool:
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

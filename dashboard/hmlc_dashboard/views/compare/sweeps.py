"""The Compare page's charts of quality against each of the four parameters."""

from __future__ import annotations

from dataclasses import asdict

import pandas as pd
import streamlit as st

from hmlc_core.evaluation.measure_names import MEASURES
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.experiment import Experiment
from hmlc_core.experiments.methods import BASELINE, METHODS, Settings
from hmlc_core.experiments.sweeps import sweep_table, sweep_tasks, sweep_values
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare.charts import against
from hmlc_dashboard.views.compare.desk import Desk
from hmlc_dashboard.widgets.page import chart, download_table
from hmlc_dashboard.widgets.parameters import MEANINGS

__all__ = ["refitting", "stops"]

AXES = {name: f"{name}: {meaning}" for name, meaning in MEANINGS.items()}
AXES["L"] += " (t off)"
AXES["t"] += " (no L)"
_HONESTY = "These are test rows: to choose a value fairly, use **Tune for me**."


def stops(comparison: Comparison) -> None:
    """Accuracy against L and against t, which need no new fit."""
    for column, parameter, now in zip(st.columns(2, gap="medium"), "Lt", (comparison.L, comparison.t), strict=True):
        tables = {
            name: trial.against[parameter] for name, trial in comparison.trials.items() if parameter in trial.against
        }
        if not tables:
            continue
        table = pd.concat(tables, names=["method"]).reset_index("method")
        with column:
            chart(against(table, parameter, "accuracy", AXES[parameter], now), f"against-{parameter}")
            st.caption(f"{_peak(table, parameter, 'accuracy')} {_HONESTY}")
            download_table(table, f"against-{parameter}", f"Against {parameter}")


def refitting(desk: Desk, experiment: Experiment, methods: list[str], settings: Settings, parameter: str) -> None:
    """A sweep over x or m, drawn as its fits arrive."""
    values = sweep_values(experiment, parameter)
    tasks = sweep_tasks(experiment, methods, settings, parameter, values)
    request = desk.latest(parameter, tasks)
    pairs = [] if request is None else zip(request.tasks, request.jobs, strict=True)
    done = [(task, job.result) for task, job in pairs if job.state == "done"]
    table = sweep_table([task for task, _ in done], [result for _, result in done], parameter)
    current = request is not None and request.is_for(tasks)
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Sweep {parameter} from {values[0]} to {values[-1]}"
        st.button(label, icon=":material/play_arrow:", on_click=desk.ask, args=(parameter, tasks))
        if len(table):
            download_table(table, f"against-{parameter}", f"Against {parameter}")
        others = ", ".join(
            f"{name} = {'off' if value is None else value}"
            for name, value in asdict(settings).items()
            if name != parameter
        )
        if request is not None and not current:
            st.caption(":orange[:material/update:] The methods or sliders have changed since this sweep.")
        else:
            st.caption(f"{len(tasks)} fits, at {others}. A method that does not use {parameter} is a level line.")
    if table.accuracy.notna().any():
        measures = ("accuracy", "build_seconds" if parameter == "x" else "average_precision")
        for column, measure in zip(st.columns(2, gap="medium"), measures, strict=True):
            with column:
                figure = against(table, parameter, measure, AXES[parameter], getattr(settings, parameter))
                chart(figure, f"{measure}-against-{parameter}")
                if measure == "build_seconds":
                    st.caption(f"{MEASURES[measure].meaning} Pruning leaves fewer classes or labels to learn.")
                else:
                    st.caption(f"{_peak(table, parameter, measure)} {_HONESTY * (measure == 'accuracy')}")
    for row in table.dropna(subset="failure").drop_duplicates("method").itertuples():
        st.warning(f"**{METHODS[row.method].title}** has a gap. {markdown_text(row.failure)}", icon=":material/error:")


def _peak(table: pd.DataFrame, parameter: str, measure: str) -> str:
    moving = table[(table.method != BASELINE) & (table.groupby("method")[measure].transform("nunique") > 1)]
    if moving.empty:
        return f"No method here changes with {parameter}."
    best = moving.iloc[moving[measure].argmax()]
    title = METHODS[best.method].title
    return f"The highest peak is **{title}**, with {best[measure]:.3f} at {parameter} = {best[parameter]:g}."

"""The methods' quality against each of the four parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd
import streamlit as st

from hmlc_core.evaluation.measure_names import MEASURES
from hmlc_core.experiments.methods import METHODS
from hmlc_core.experiments.sweeps import sweep_table, sweep_tasks, sweep_values
from hmlc_core.experiments.tasks import Failure
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare.charts import against
from hmlc_dashboard.views.compare.runs import Found, Plan, is_large
from hmlc_dashboard.views.compare.styles import METHOD_STYLES, Style
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.widgets.page import chart, download_table
from hmlc_dashboard.widgets.parameters import MEANINGS

__all__ = ["highest_point", "refitting", "stops"]

AXES = {name: f"{name}: {meaning}" for name, meaning in MEANINGS.items()}
AXES["L"] += " (t off)"
AXES["t"] += " (L off)"
_FAIRNESS = "A value picked from this chart flatters its method: **Tune for me** picks one on other rows."


def stops(found: Found) -> None:
    """Accuracy against L and against t, which need no new fit."""
    comparison = found.comparison
    for column, parameter, now in zip(st.columns(2, gap="medium"), "Lt", (comparison.L, comparison.t), strict=True):
        tables = {
            name: each.against[parameter] for name, each in comparison.results.items() if parameter in each.against
        }
        if not tables:
            continue
        table = pd.concat(tables, names=["method"]).reset_index("method")
        with column:
            chart(against(table, parameter, "accuracy", AXES[parameter], found.styles, now), f"against-{parameter}")
            st.caption(f"{highest_point(table, parameter, 'accuracy', found.styles)} {_FAIRNESS}")
            download_table(table, f"against-{parameter}", f"Against {parameter}")


def refitting(plan: Plan, parameter: str) -> None:
    """A sweep over x or m, drawn as its fits arrive."""
    values = sweep_values(plan.experiment, parameter, plan.settings)
    name = plan.request_name(f"sweep of {parameter}")
    tasks = sweep_tasks(plan.experiment, [METHODS[method] for method in plan.methods], plan.settings, parameter, values)
    line = st.container(horizontal=True, vertical_alignment="center")

    def start() -> None:
        jobs.start(name, tasks, title=f"Sweep of {parameter}", large=is_large(plan.data))

    line.button(f"Sweep {parameter} from {values[0]} to {values[-1]}", icon=":material/play_arrow:", on_click=start)
    request = jobs.known(tasks) or jobs.latest(name)
    if request is not None and request.stopped:
        request = jobs.last_finished(name) or request
    ended = [] if request is None else [job for job in request.jobs if job.error or job.result is not None]
    results = [Failure(job.error) if job.error else job.result for job in ended]
    done: list[Any] = [job.task for job in ended]
    table = sweep_table(done, results, parameter)
    is_outdated = request is not None and not request.is_for(tasks)
    with line:
        if len(table):
            download_table(table, f"against-{parameter}", f"Against {parameter}")
        if is_outdated and len(table):
            st.caption(":orange[:material/update: Out of date:] the data, methods or sliders have changed since.")
        elif request is not None and request.stopped and not is_outdated:
            st.caption(f":orange[:material/update: Stopped] after {len(ended)} of {counted(len(tasks), 'fit')}.")
        else:
            held = {name: "off" if value is None else value for name, value in asdict(plan.settings).items()}
            others = ", ".join(f"{name} = {value}" for name, value in held.items() if name != parameter)
            st.caption(f"{counted(len(tasks), 'fit')}, at {others}. A method without {parameter} is a level line.")
    if table.accuracy.notna().any():
        styles = {name: style.outdated() if is_outdated else style for name, style in METHOD_STYLES.items()}
        _charts(table, parameter, getattr(plan.settings, parameter), styles)
    for row in table.dropna(subset="failure").drop_duplicates("method").itertuples():
        st.warning(f"**{METHODS[row.method].title}** has a gap. {markdown_text(row.failure)}", icon=":material/error:")


def highest_point(table: pd.DataFrame, parameter: str, measure: str, styles: Mapping[str, Style]) -> str:
    """A sentence on the highest point of a chart, level lines included, and on the best of the lines that move."""
    is_moving = table.groupby("method")[measure].transform("nunique") > 1

    def described(points: pd.DataFrame) -> str:
        best = points.iloc[points[measure].argmax()]
        is_level = points[points.method == best.method][measure].nunique() == 1
        where = f"at every {parameter}" if is_level else f"at {parameter} = {best[parameter]:g}"
        return f"**{styles[best.method].title}**, with {best[measure]:.3f} {where}"

    sentence = f"The highest is {described(table)}."
    if is_moving.any() and not is_moving.iloc[table[measure].argmax()]:
        sentence += f" Of those that change with {parameter}, it is {described(table[is_moving])}."
    return sentence


def _charts(table: pd.DataFrame, parameter: str, now: float, styles: Mapping[str, Style]) -> None:
    measures = ("accuracy", "build_seconds" if parameter == "x" else "average_precision")
    for column, measure in zip(st.columns(2, gap="medium"), measures, strict=True):
        with column:
            chart(against(table, parameter, measure, AXES[parameter], styles, now), f"{measure}-against-{parameter}")
            if measure == "build_seconds":
                st.caption(f"{MEASURES[measure].meaning} Pruning leaves fewer classes or labels to learn.")
            else:
                st.caption(f"{highest_point(table, parameter, measure, styles)} {_FAIRNESS}")

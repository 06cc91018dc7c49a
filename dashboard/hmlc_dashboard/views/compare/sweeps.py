"""The methods' quality against each of the four parameters."""

from functools import partial

import pandas as pd
import streamlit as st

from hmlc_core.evaluation.measure_names import MEASURES
from hmlc_core.experiments.comparison import Comparison
from hmlc_core.experiments.methods import METHODS
from hmlc_core.experiments.sweeps import sweep_table, sweep_tasks, sweep_values
from hmlc_core.experiments.tasks import Failure
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare.charts import against
from hmlc_dashboard.views.compare.runs import Plan
from hmlc_dashboard.views.compare.styles import Styles, method_styles
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.widgets.page import chart, download_table, line
from hmlc_dashboard.widgets.parameters import MEANINGS

_FAIRNESS = "A value picked from this chart flatters its method: **Tune for me** picks one on other rows."


def stops(comparison: Comparison, styles: Styles) -> None:
    """Accuracy against L and against t, which need no new fit. A method without that setting is a level line."""
    for column, (parameter, table) in zip(st.columns(2, gap="medium"), comparison.against.items(), strict=True):
        with column:
            _chart(table, parameter, "accuracy", getattr(comparison, parameter), styles)
            download_table(table, f"against-{parameter}", f"Against {parameter}")


def refitting(plan: Plan, parameter: str) -> None:
    """A sweep over x or m, drawn as its fits arrive."""
    values = sweep_values(plan.experiment, parameter, plan.settings)
    tasks = sweep_tasks(plan.experiment, [METHODS[method] for method in plan.methods], plan.settings, parameter, values)
    title = f"Sweep of {parameter}"
    name = plan.request_name(title)
    request = jobs.known(tasks) or jobs.latest(name) or jobs.Request([])
    if request.stopped:
        request = jobs.last_finished(name) or request
    ended = [job for job in request.jobs if job.done]
    results = [Failure(job.error) if job.error else job.result for job in ended]
    table = sweep_table([job.task for job in ended], results, parameter)
    is_outdated = not request.is_for(tasks)
    with line():
        start = partial(plan.submit, title, tasks, title)
        st.button(f"Sweep {parameter} from {values[0]} to {values[-1]}", icon=":material/play_arrow:", on_click=start)
        if ended:
            download_table(table, f"against-{parameter}", f"Against {parameter}")
        fits = counted(len(tasks), "fit")
        if ended and is_outdated:
            st.caption(":orange[:material/update: Out of date:] the data, methods or sliders have changed since.")
        elif request.stopped and not is_outdated:
            st.caption(f":orange[:material/update: Stopped] after {len(ended)} of {fits}.")
        else:
            others = ", ".join(part for part in str(plan.settings).split(", ") if not part.startswith(parameter))
            st.caption(f"{fits}, at {others}. A method without {parameter} is a level line.")
    if table.accuracy.notna().any():
        styles = method_styles(METHODS if is_outdated else ())
        measures = ("accuracy", "build_seconds" if parameter == "x" else "average_precision")
        for column, measure in zip(st.columns(2, gap="medium"), measures, strict=True):
            with column:
                _chart(table, parameter, measure, getattr(plan.settings, parameter), styles)
    for row in table.dropna(subset="failure").drop_duplicates("method").itertuples():
        st.warning(f"**{METHODS[row.method].title}** has a gap. {markdown_text(row.failure)}", icon=":material/error:")


def highest_point(table: pd.DataFrame, parameter: str, measure: str, styles: Styles) -> str:
    """A sentence on the highest point of a chart, level lines included, and on the best of the lines that move."""
    table = table.assign(moves=table.groupby("method")[measure].transform("nunique") > 1)
    ranked = table.dropna(subset=measure).sort_values(measure, ascending=False, kind="stable")

    def described(best: pd.Series) -> str:
        where = f"at {parameter} = {best[parameter]:g}" if best.moves else f"at every {parameter}"
        return f"**{styles[best.method].title}**, with {best[measure]:.3f} {where}"

    sentence = f"The highest is {described(ranked.iloc[0])}."
    if ranked.moves.any() and not ranked.moves.iloc[0]:
        sentence += f" Of those that change with {parameter}, it is {described(ranked[ranked.moves].iloc[0])}."
    return sentence


def _chart(table: pd.DataFrame, parameter: str, measure: str, now: float | None, styles: Styles) -> None:
    axis = f"{parameter}: {MEANINGS[parameter]}"
    chart(against(table, parameter, measure, axis, styles, now), f"{measure}-against-{parameter}")
    if measure == "build_seconds":
        st.caption(f"{MEASURES[measure].meaning} Pruning leaves fewer classes or labels to learn.")
    else:
        st.caption(f"{highest_point(table, parameter, measure, styles)} {_FAIRNESS}")

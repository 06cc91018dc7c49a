"""The measures of the user's scores before and after each repair."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.lead_interval import Estimate, find_lead
from hmlc_core.evaluation.measure_names import MEASURES, namespace_heading
from hmlc_core.evaluation.predictors import scored_rows
from hmlc_core.predictions.repair import AS_GIVEN, REPAIRS, evaluate_repairs
from hmlc_core.progress import Progress
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.widgets.measure_table import measure_table
from hmlc_dashboard.widgets.page import download_table, progress_bar

__all__ = ["show"]

QUICK_CELLS = 5_000_000
MEASURED = ["fmax", "weighted_fmax", "smin", "average_precision"]


def show(data: Dataset, rule: str, method: str, *, summary_in: Any) -> None:
    """A table for each namespace, and the chosen repair's gain in a line, in the container ``summary_in``."""
    run = jobs.run if len(data) * len(data.labels) > QUICK_CELLS else jobs.run_here
    with progress_bar() as progress:
        table, fmax = run(partial(_measure, data, rule), progress)
    gains = [_gain(namespace, each[AS_GIVEN], each[REPAIRS[method]]) for namespace, each in fmax.items()]
    summary_in.markdown("  \n".join([f"**Fmax before and after {REPAIRS[method]}**", *gains]))
    for other in REPAIRS.values():
        if better := _where_better(fmax, other, REPAIRS[method]):
            summary_in.warning("  \n".join([f"**{other} does reliably better**", *better]))
    st.markdown("**Before and after each repair**, against the true labels. Green is the best in its column.")
    for namespace, lines in table.groupby("namespace", sort=False):
        measure_table(lines.set_index("predictor")[MEASURED], namespace_heading(namespace), key=f"repair-{namespace}")
        if lead := find_lead(fmax[namespace], MEASURES["fmax"]):
            st.caption(f"Fmax. {markdown_text(lead.sentence())}")
    st.caption(
        f"CAFA and the Compare page apply max-propagation to any file, so their Fmax for your unrepaired scores is "
        f"that of **{REPAIRS['max']}**, and not of **{AS_GIVEN}**. "
        "Weighted Fmax and Smin here use information accretion computed from the true labels."
    )
    if unscored := len(data) - len(scored_rows(data)):
        st.caption(f"Rows without scores, whose labels all count as missed: {unscored:,} of {len(data):,}.")
    download_table(table, "before-and-after", "Before and after")


def _measure(data: Dataset, rule: str, progress: Progress) -> tuple[pd.DataFrame, dict[str, dict[str, Estimate]]]:
    evaluation = evaluate_repairs(data, rule, progress)
    return evaluation.table, {namespace: evaluation.estimates("fmax", namespace) for namespace in evaluation.namespaces}


def _gain(namespace: str, before: Estimate, after: Estimate) -> str:
    lead = find_lead({"before": before, "after": after}, MEASURES["fmax"])
    if lead is None or lead.gap == 0:
        verdict = "no change"
    elif lead.is_real:
        verdict = ":green[a real gain]" if lead.leader == "after" else ":red[a real loss]"
    else:
        verdict = "which could be luck"
    return f"{markdown_text(namespace_heading(namespace))}: {before.value:.3f} → {after.value:.3f}, {verdict}"


def _where_better(fmax: dict[str, dict[str, Estimate]], other: str, chosen: str) -> list[str]:
    """A line for each namespace in which another repair has a real lead over the chosen one."""
    lines = []
    for namespace, each in fmax.items():
        lead = find_lead({name: each[name] for name in (chosen, other)}, MEASURES["fmax"])
        if lead is not None and lead.is_real and lead.leader == other:
            lines.append(f"{markdown_text(namespace_heading(namespace))}: {each[other].value:.3f}")
    return lines

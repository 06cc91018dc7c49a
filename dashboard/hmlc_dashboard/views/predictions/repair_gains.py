"""The measures of the user's scores before and after each repair."""

from functools import partial
from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.lead_interval import find_lead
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


def show(data: Dataset, rule: str, chosen: str, summary: Any) -> None:
    """A table for each namespace, and the chosen repair's gain in a line, in the container ``summary``."""
    run = jobs.run if len(data) * len(data.labels) > QUICK_CELLS else jobs.run_here
    with progress_bar() as progress:
        table, fmax = run(partial(_measure, data, rule), progress)
    (other,) = set(REPAIRS.values()) - {chosen}
    gains = [f"**Fmax before and after {chosen}**"]
    better = []
    for namespace, each in fmax.items():
        heading = markdown_text(namespace_heading(namespace))
        verdicts = {chosen: ":green[a real gain]", AS_GIVEN: ":red[a real loss]"}
        verdict = verdicts.get(_real_leader(each, chosen, AS_GIVEN), "which could be luck")
        if each[chosen].value == each[AS_GIVEN].value:
            verdict = "no change"
        gains.append(f"{heading}: {each[AS_GIVEN].value:.3f} → {each[chosen].value:.3f}, {verdict}")
        if _real_leader(each, chosen, other) == other:
            better.append(f"{heading}: {each[other].value:.3f}")
    summary.markdown("  \n".join(gains))
    if better:
        summary.warning("  \n".join([f"**{other} does reliably better**", *better]))
    st.markdown("**Before and after each repair**, against the true labels. Green is the best in its column.")
    for namespace, lines in table.groupby("namespace", sort=False):
        measure_table(lines.set_index("predictor")[MEASURED], namespace_heading(namespace), f"repair-{namespace}")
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


def _measure(data: Dataset, rule: str, progress: Progress) -> tuple:
    """The table of measures, and for each namespace the estimates of Fmax."""
    evaluation = evaluate_repairs(data, rule, progress)
    return evaluation.table, {namespace: evaluation.estimates("fmax", namespace) for namespace in evaluation.namespaces}


def _real_leader(fmax: dict, *names: str) -> str:
    """The one of some predictors that has a real lead, or an empty text."""
    lead = find_lead({name: fmax[name] for name in names}, MEASURES["fmax"])
    return lead.leader if lead and lead.is_real else ""

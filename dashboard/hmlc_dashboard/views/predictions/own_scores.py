"""The scores of the user's own model: where they break the hierarchy, and their repair."""

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.formats.writers.text_blocks import dense
from hmlc_core.predictions.inconsistency import Inconsistencies, find_inconsistencies
from hmlc_core.predictions.predictions import repair_scores, score_span
from hmlc_core.wording import counted
from hmlc_dashboard.views.predictions import results
from hmlc_dashboard.visitor import pages
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.page import download_table

__all__ = ["show"]

MOST_EDGES = 1000


def show(data: Dataset) -> list[str]:
    """Draw the tab."""
    if data.scores is None:
        _invite()
        return []
    main, side = st.columns([2, 1], gap="medium")
    with side:
        rule = results.rule(data)
        span = _span(data)
        L, t = results.stop_at(data, None, float(f"{sum(span) / 2:.3g}"), span)
        result = repair_scores(data, L, t, rule)
        results.downloads(result, data.name, (data.fingerprint, L, t, rule))
    found = None if data.hierarchy is None else _inconsistencies(data, rule)
    with main:
        st.markdown(_verdict(data, found, rule))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            order = np.arange(len(data)) if found is None else np.argsort(-found.per_row, kind="stable")
            row = results.choose_row(
                "**Row**" + ", the most inconsistent first" * bool(found), data.row_titles, order.tolist()
            )
            if found and st.button("Step through its repair", icon=":material/play_arrow:"):
                pages.go(
                    "hierarchy", row=row, L=L, t="off" if t is None else t, rule=rule, model=None, step=None, focus=None
                )
        results.one_row(
            data, result, row, t, data.Y[row] if data.has_truth else None, dense(data.scores[row : row + 1])[0]
        )
    if found and found.rows:
        st.markdown("**The broken edges**, by the number of rows in which the child scores above the parent")
        edges = found.edges if data.names != data.labels else found.edges.drop(columns=["parent name", "child name"])
        formats = {"largest excess": st.column_config.NumberColumn(format="%.3f", help="Child's score minus parent's")}
        st.dataframe(
            edges[:MOST_EDGES], hide_index=True, height="auto" if len(edges) < 7 else 260, column_config=formats
        )
        download_table(edges, "broken-edges", "Broken edges")
    return [
        *[f'found = hc.find_inconsistencies(data, rule="{rule}")  # found.rows, found.edges'] * bool(found),
        f'predictions = hc.repair_scores(data, L={L}, t={t}, rule="{rule}")',
        *results.SAVING,
    ]


def _invite() -> None:
    st.markdown(
        "A model that scores each label alone often rates a label above its parent, so that no threshold gives a "
        "set that makes sense. Bring its scores and the hierarchy: this page counts such rows, repairs them with "
        "CSSAG, and gives you consistent labels and scores to download. True labels are optional."
    )
    with st.container(horizontal=True):
        if st.button("Upload a hierarchy and scores", type="primary"):
            pages.go("data", tab="Your files")
        if st.button("Add scores to the open data set"):
            pages.go("data", tab="Add scores")


def _verdict(data: Dataset, found: Inconsistencies | None, rule: str) -> str:
    if found is None or data.hierarchy is None:
        return "These labels have no hierarchy, so the scores need no repair. You can add one on the Data page."
    if not found.rows:
        return "**Every row is consistent** as it came, so the repair changes no score."
    return (
        f"**{found.rows:,} of {counted(len(data), 'row')}** came inconsistent: a label scored above "
        f"{'a parent' if rule == 'and' else 'all its parents'}. That happened {counted(found.per_row.sum(), 'time')}, "
        f"on **{len(found.edges):,} of {counted(len(data.hierarchy.edges), 'edge')}**."
    )


@shared(8, "Comparing each label with its parents…")
def _inconsistencies(data: Dataset, rule: str) -> Inconsistencies:
    return find_inconsistencies(data, rule)


@shared(8)
def _span(data: Dataset) -> tuple[float, float]:
    return score_span(data)

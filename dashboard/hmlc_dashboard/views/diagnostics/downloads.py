"""The tab of downloads. Each file is made when it is asked for."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics import cooccurrence, findings, overlap, statistics, suggestions
from hmlc_core.formats.writers.headings import file_stem
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets import downloads, parameters
from hmlc_dashboard.widgets.choice import toggle
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.findings import findings_of
from hmlc_dashboard.widgets.page import line

_coverage = shared("Counting pairs of labels…")(cooccurrence.pruning_coverage)
_TABLES: dict[str, Callable] = {
    "Findings": lambda data: findings.findings_table(findings_of(data)),
    "Suggestions": suggestions.suggest,
    "Statistics": lambda data: statistics.describe(data).rename_axis("measure").to_frame(),
    "Labels": statistics.label_table,
    "Labels per row": statistics.labels_per_row,
    "Labelsets": overlap.labelset_table,
    "Levels": statistics.level_table,
    "Spectrum": suggestions.label_spectrum,
}


def show(data: Dataset) -> list[str]:
    """The report, the tables, and what depends on x."""
    with st.container(border=True):
        st.markdown("**The whole report.** Every finding, number and figure in one file that opens without a network.")
        name = f"{file_stem(data.name)}-diagnostics.html"
        download_button("Report (HTML)", partial(_report, data), name, type="primary")
    with st.container(border=True):
        st.markdown("**Tables, as CSV.** A finding's cases and a figure's numbers download beside them.")
        with line():
            for title, table in _TABLES.items():
                if title != "Levels" or data.hierarchy:
                    downloads.table(data, title, partial(table, data))
    with st.container(border=True):
        what = "labels" if data.hierarchy else "labelsets"
        st.markdown(
            f"**Pruned at x.** Whatever is seen x times or fewer goes: the data set's {what}, the graph's pairs."
        )
        with line("bottom", gap="medium"):
            x = address.number("x", 2, 0, len(data))
            st.number_input(f"**x** {parameters.MEANINGS['x']}", 0, len(data), width=200, **address.bind("x", x))
            split = True if data.hierarchy else toggle("Split pruned labelsets (PPT-n)", "split", True)
        downloads.pruned(data, x, split)
        graph_x = downloads.graph(data, x, _coverage(data)["edges"])
    options = "" if split else ", split=False"
    return [
        f"pruned = hc.prune(data, {x}{options})",
        'hc.export_dataset(pruned, "arff").content',
        f"hc.cooccurrence_graph(data, x={graph_x})",
    ]


def _report(data: Dataset) -> str:
    from hmlc_dashboard.views.diagnostics.figures.report import report

    return report(data, findings_of(data))

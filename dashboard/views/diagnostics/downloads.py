"""The tab of downloads. Each file is made when it is asked for."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from dashboard import address
from dashboard.caching import shared
from dashboard.escaping import markdown_text
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics import findings, overlap, pruning, statistics, suggestions
from hmlc_core.errors import InputError
from hmlc_core.formats.csv_export import table_csv
from hmlc_core.formats.dataset_export import export_dataset, export_name, file_stem
from hmlc_core.wording import counted

__all__ = ["show"]

_TABLES: dict[str, Callable[[Dataset], pd.DataFrame]] = {
    "Findings": lambda data: findings.findings_table(findings.diagnose(data)),
    "Suggestions": suggestions.suggest,
    "Statistics": lambda data: statistics.describe(data).rename_axis("measure").to_frame(),
    "Labels": statistics.label_table,
    "Labels per row": statistics.labels_per_row,
    "Labelsets": overlap.labelset_table,
    "Levels": statistics.level_table,
    "Spectrum": suggestions.label_spectrum,
}
_prune = shared(2, "Pruning…")(pruning.prune)
_MOST_EDGES = 250_000


def show(data: Dataset) -> list[str]:
    """The report, the tables, and what depends on x."""
    stem = file_stem(data.name)
    with st.container(border=True):
        st.markdown("**The whole report.** Every finding, number and figure in one file that opens without a network.")
        _button("Report (HTML)", partial(_report, data), f"{stem}-diagnostics.html", primary=True)
    with st.container(border=True):
        st.markdown("**Tables, as CSV.** A finding's cases and a figure's numbers download beside them.")
        with st.container(horizontal=True):
            for title, table in _TABLES.items():
                if title != "Levels" or data.hierarchy is not None:
                    name = f"{stem}-{title.lower().replace(' ', '-')}.csv"
                    _button(title, partial(lambda table: table_csv(table(data)), table), name)
    with st.container(border=True):
        return _pruned(data, stem)


def _pruned(data: Dataset, stem: str) -> list[str]:
    what = "labelsets" if data.hierarchy is None else "labels"
    st.markdown(f"**Pruned at x.** Whatever is seen x times or fewer goes: the data set's {what}, the graph's pairs.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        x, split = address.number("x", 2, 0, len(data)), address.get("split", True)
        st.number_input("x, counted in all rows", 0, len(data), width=170, **address.bind("x", x))
        if data.hierarchy is None:
            st.toggle(
                "Split rare labelsets into frequent ones (PPT-n) instead of dropping", **address.bind("split", split)
            )
    try:
        _data_buttons(_prune(data, x, split=split))
    except InputError as error:
        st.warning(markdown_text(error))
    edges = _edges(data)
    graph_x = max(x, int((edges <= _MOST_EDGES).argmax()))
    raised = f" It is pruned at x = {graph_x}, since a download holds at most {_MOST_EDGES:,}." * (graph_x > x)
    st.caption(f"The co-occurrence graph has {counted(edges.get(graph_x, 0), 'edge')}.{raised}")
    _button("Graph (GraphML)", partial(_graph, data, graph_x), f"{stem}-x{graph_x}.graphml")
    options = "" if split else ", split=False"
    return [
        f"pruned = hc.prune(data, {x}{options})",
        'hc.export_dataset(pruned, "arff").content',
        f"hc.cooccurrence_graph(data, x={graph_x})",
    ]


def _data_buttons(pruned: Dataset) -> None:
    """A button for each form; one that would be too large raises an error that says so."""
    st.caption(markdown_text(f"{pruned.notes[-1]} {len(pruned):,} rows and {len(pruned.labels):,} labels remain."))
    with st.container(horizontal=True):
        for form in ("arff", "csv"):
            content = partial(lambda form: export_dataset(pruned, form).content, form)
            _button(f"Data set ({form.upper()})", content, export_name(pruned, form))


@shared(8, "Counting pairs of labels…")
def _edges(data: Dataset) -> pd.Series:
    from hmlc_core.diagnostics.cooccurrence import pruning_coverage

    return pruning_coverage(data)["edges"]


def _button(label: str, content: Callable[[], bytes | str], name: str, *, primary: bool = False) -> None:
    st.download_button(
        label, content, name, on_click="ignore", type="primary" if primary else "secondary", icon=":material/download:"
    )


def _report(data: Dataset) -> str:
    from dashboard.figures.diagnostics.report import report

    return report(data)


def _graph(data: Dataset, x: int) -> bytes:
    from hmlc_core.diagnostics.cooccurrence import cooccurrence_graph, graphml

    return graphml(cooccurrence_graph(data, x))

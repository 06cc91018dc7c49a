"""The tabs of statistics: one data set's, and two side by side."""

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.datasets.catalog import CATALOG, is_local
from hmlc_core.datasets.loading import load, load_call
from hmlc_core.datasets.samples import SAMPLES
from hmlc_core.diagnostics.statistics import describe
from hmlc_core.errors import InputError
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.diagnostics import layout
from hmlc_dashboard.views.diagnostics.figures import distributions, measures
from hmlc_dashboard.views.diagnostics.findings import headline
from hmlc_dashboard.visitor import state
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.findings import findings_of
from hmlc_dashboard.widgets.page import progress_bar
from hmlc_dashboard.widgets.uploader import read_once, uploader

_describe = shared()(describe)


def statistics(data: Dataset) -> list[str]:
    """Every measure with its meaning."""
    summary = _describe(data)
    layout.show_heading("All rows in numbers", "statistics", summary.rename_axis("measure").to_frame())
    st.markdown(measures.verdict(summary))
    _measures(summary)
    return ["hc.describe(data)"]


def side_by_side(data: Dataset) -> list[str]:
    """This data set and another: their figures laid over each other, their findings, and their measures."""
    other = _other()
    if not other.Y.nnz:
        raise InputError(f"{other.name} has no true labels to compare.")
    summaries = [_describe(data), _describe(other)]
    for column, one in zip(st.columns(2, border=True), (data, other), strict=True):
        lines = [headline(finding) for finding in findings_of(one)] or ["No findings."]
        column.markdown("  \n".join([f"**{markdown_text(one.name)}**", *lines]))
    drawings = (distributions.label_frequencies, distributions.row_sizes, distributions.labelset_tail)
    for column, draw in zip(st.columns(3), drawings, strict=True):
        with column:
            layout.show_panel(draw(data, other), sentence_below=True)
    layout.show_heading("All rows in numbers", "side-by-side", pd.concat(summaries, axis=1).rename_axis("measure"))
    _measures(*summaries)
    return [f"other = {load_call(other)}", "hc.describe(data), hc.describe(other)"]


def _other() -> Dataset:
    """The visitor's files if they gave any, and else the data set chosen by name."""
    titles = state.choices() | {name: name if is_local(name) else f"{name} (to download)" for name in CATALOG}
    titles |= {name: f"{sample.title} ({name})" for name, sample in SAMPLES.items()}
    titles.pop(state.name(), None)
    left, right = st.columns(2)
    with right:
        files = uploader("Or with your own files", "other-data")
    name = choice("Compare with", "other", titles, widget=left.selectbox, disabled=bool(files))
    if files:
        return read_once(load, files)
    with progress_bar() as progress:
        return state.named(name, progress)


def _measures(*summaries: pd.Series) -> None:
    st.html(f"<style>{measures.STYLE}</style>{measures.measures_html(*summaries)}")

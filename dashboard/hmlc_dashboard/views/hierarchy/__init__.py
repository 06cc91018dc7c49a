"""The Hierarchy page: step through CSSAG on one row."""

from functools import partial
from pathlib import Path

import streamlit as st
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.wording import counted
from hmlc_dashboard.condensation.scene import LARGEST_L
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.player.component import play
from hmlc_dashboard.views.hierarchy import choices, overview
from hmlc_dashboard.views.hierarchy.changes import follow_change
from hmlc_dashboard.views.hierarchy.picture import View, picture_of
from hmlc_dashboard.views.hierarchy.source import OWN, Source, opening_L, scored_row, sources, text_columns
from hmlc_dashboard.visitor import address, models, pages, state
from hmlc_dashboard.widgets import run_widgets
from hmlc_dashboard.widgets.page import heading, progress_bar, python_lines
from hmlc_dashboard.widgets.row_view import show_row
from hmlc_dashboard.widgets.rows_link import open_rows
from hmlc_dashboard.widgets.top_labels import show_top_labels

__all__ = ["show"]

_QUESTION = "How does CSSAG turn this row's scores into a consistent set of labels?"


def show() -> None:
    """Draw the page."""
    data = state.current()
    st.html(Path(__file__).with_name("page.css"))
    top = st.container(horizontal=True, vertical_alignment="center", key="hierarchy-top")
    with top:
        heading("Hierarchy", _QUESTION)
    if data.hierarchy is None:
        _offer_a_hierarchy()
    elif not sources(data):
        st.info("This data set has no features to fit a model on, and no scores. Add either on the Data page.")
        overview.show(data, None)
    else:
        if data.scores is None and len(data.test_rows):
            with progress_bar(partial(_show_while_fitting, data)) as progress:
                models.hierarchical(data).model(progress)
        with top:
            source = choices.show(data)
        with progress_bar() as progress:
            if source.model != OWN:
                source.fitted(data).model_for(source.row, progress)
        _show_run(data, source)


def _show_while_fitting(data: Dataset) -> None:
    learning = f"A model is learning from {counted(len(data.train_rows), 'row')}, to score the labels."
    st.markdown(f"{learning} Until it is ready, here is the top of the hierarchy.")
    show_top_labels(data)


def _show_run(data: Dataset, source: Source) -> None:
    assert data.hierarchy is not None
    scored = scored_row(data, source)
    L_is_off = address.get("L", "") == "off"
    t = address.optional("t")
    L = None if L_is_off else address.number("L", opening_L(data), 1, min(len(scored.hierarchy), LARGEST_L))
    change = follow_change(data, source, L, t)
    label = address.get("label", -1, among=range(len(data.labels)))
    view = View(
        L,
        t,
        budget=choices.drawn_budget(data),
        around=scored.hierarchy.column.get(data.labels[label]) if label >= 0 else None,
        focus=address.get("focus", -1),
        optimum=address.get("optimum", False),
    )
    picture = picture_of(data, source, view, change)
    # A text says what the row is about, so it goes above the figure. Measurements can wait below.
    row_place = st.container(key="row-text") if text_columns(data) else None
    if asked := play(picture.scene):
        open_rows(labels=[data.hierarchy.column[scored.hierarchy.labels[int(asked)]]])
    with row_place or st.container():
        show_row(data, source.row)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(_provenance(data, source, scored))
        run_widgets.download_page(picture.scene, f"CSSAG on {shorten(data.row_titles[source.row], 80)} of {data.name}")
        run_widgets.download_trace(scored, L, t)
    overview.show(data, overview.Run(source, L, t, picture.drawn))
    python_lines(data, *_python(data, source, view))


def _offer_a_hierarchy() -> None:
    st.info(f"The labels of {markdown_text(state.current().name)} are flat, so there is no hierarchy to respect.")
    with st.container(horizontal=True):
        st.button("Open a hierarchical sample", type="primary", on_click=state.open_named, args=["human_GO"])
        if st.button("Add a hierarchy to this data"):
            pages.go("data", tab="Add a hierarchy")


def _provenance(data: Dataset, source: Source, scored: ScoredRow) -> str:
    if source.model == OWN:
        return "The scores are your own model's."
    rows = "the training rows" if data.parts[source.row] == "test" else "four fifths of the training rows"
    kind = f"a {source.model} model"
    if most := source.most_components(data):
        kind += f" of {counted(min(source.m, most), 'component')}"
    survivors = f"{len(scored.hierarchy):,} of {len(data.labels):,} labels survive x"
    if scored.pruned_truth:
        survivors += f", which prunes {scored.pruned_truth} of this row's true labels"
    return f"Scores from {kind}, fitted on {rows}, without this one. {survivors}."


def _python(data: Dataset, source: Source, view: View) -> list[str]:
    L = "len(hierarchy)" if view.L is None and view.t is None else view.L
    stop = f"L={L}, t={view.t}, rule={source.rule!r}"
    if source.model == OWN:
        dense = ".toarray()" if sparse.issparse(data.scores) else ""
        lines = ["hierarchy = data.hierarchy", f"scores = data.scores[[{source.row}]]{dense}[0]"]
    else:
        settings = f"x={source.x}, regressor={source.model!r}, projection={source.projection!r}"
        lines = [
            f"model = hc.HeldOut(data, {settings}).model_for({source.row})",
            f"hierarchy, scores = model.hierarchy_, model.kept_scores(data.X[[{source.row}]], m={source.m})[0]",
        ]
    return [
        *lines,
        f"psi = hc.select(scores, hierarchy, {stop})",
        f"print(hc.trace_table(hc.trace(scores, hierarchy, {stop})))",
    ]

"""The tabs on labels that occur together: whole labelsets, and pairs."""

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.overlap import first_broad_level, frequent_labels, labelset_table
from hmlc_core.diagnostics.statistics import hierarchy_of
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_dashboard.views.diagnostics import layout
from hmlc_dashboard.views.diagnostics.figures import combinations, distributions
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.label_choices import label_box, label_choices
from hmlc_dashboard.widgets.page import line
from hmlc_dashboard.widgets.rows_link import open_rows, rows_button

_MOST_SETS = 12
_MOST_CELLS = 60
_MOST_OFFERED = 1000
_labelset_table = shared()(labelset_table)


def labelsets(data: Dataset) -> list[str]:
    """The UpSet plot, then the long tail beside its table."""
    with line("top"):
        columns = _chosen_labels(data, _level(data))
    layout.show_panel(combinations.upset(data, columns))
    left, right = st.columns(2, gap="medium")
    with left:
        layout.show_panel(distributions.labelset_tail(data))
    with right, st.container(gap="xxsmall"):
        table = _labelset_table(data)
        layout.show_heading("The commonest labelsets", "labelsets", table)
        naming = " Each is named by its most specific labels; its size counts ancestors too." if data.hierarchy else ""
        st.caption(f"Click one to see its rows.{naming}")
        if (clicked := layout.show_table(table, key="labelset-table")) is not None:
            labelset = distinct_labelsets(data.Y).sets[clicked]
            open_rows(labels=hierarchy_of(data).most_specific(labelset).indices, exact=True)
    return [f"hc.intersections(data, {columns.tolist()})  # columns of data.Y", "hc.labelset_table(data)"]


def pairs(data: Dataset) -> list[str]:
    """The clustered heat map."""
    with line("top", gap="medium"):
        measure = choice("Measure", "measure", combinations.MEASURE_NAMES, "jaccard", label_visibility="visible")
        level = _level(data)
        offered = len(frequent_labels(data, _MOST_CELLS, level=level))
        most = address.number("most", 20, min(2, offered), offered)
        if offered > 2:
            st.slider("How many of the commonest labels", 2, offered, width=260, **address.bind("most", most))
    layout.show_panel(combinations.heat_map(data, frequent_labels(data, most, level=level), measure))
    with line("bottom"):
        pair = [label_box(data, title, width=260) for title in ("Rows with", "and with")]
        if None not in pair:
            rows_button(key="pair-rows", labels=pair)
    return [
        f"columns = hc.frequent_labels(data, {most}, level={level})",
        f"hc.association(data, columns, measure={measure!r})",
    ]


def _level(data: Dataset) -> int | None:
    """One level by default, because a label always occurs with its ancestors."""
    if data.hierarchy is None:
        return None
    used = np.unique(data.hierarchy.depth[data.counts > 0])[:100].tolist()
    titles = {0: "All levels"} | {level: f"Level {level} only" for level in used}
    level = choice("Level", "level", titles, first_broad_level(data), widget=st.selectbox, resets=("sets",), width=160)
    return level or None


def _chosen_labels(data: Dataset, level: int | None) -> np.ndarray:
    offered = frequent_labels(data, _MOST_OFFERED, level=level).tolist()
    written = address.get("sets", "").split("-")
    chosen = [column for column in offered if str(column) in written][:_MOST_SETS]
    st.session_state["upset-labels"] = chosen
    st.multiselect(
        f"Labels to combine, up to {_MOST_SETS}",
        offered,
        format_func=lambda column: label_choices(data).texts[column],
        placeholder="The commonest; choose your own here",
        max_selections=_MOST_SETS,
        key="upset-labels",
        on_change=lambda: address.put(sets="-".join(map(str, st.session_state["upset-labels"])) or None),
    )
    # While one label is chosen there is nothing to combine yet, so the commonest keep it company.
    return np.array(chosen if len(chosen) > 1 else list(dict.fromkeys(chosen + offered))[:8])

"""The tabs on how the labels are spread: over the rows, over the hierarchy, and over principal components."""

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.statistics import label_table, largest_first, level_table
from hmlc_core.diagnostics.suggestions import label_spectrum, suggest
from hmlc_core.wording import quoted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.diagnostics import layout
from hmlc_dashboard.views.diagnostics.figures import distributions
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets import parameters
from hmlc_dashboard.widgets.finder import finder
from hmlc_dashboard.widgets.label_choices import label_choices
from hmlc_dashboard.widgets.page import download_table, line
from hmlc_dashboard.widgets.rows_link import open_rows, rows_button

_spectrum = shared("Finding the labels' principal components…")(label_spectrum)


@shared("Choosing x, m and L…")
def suggested_settings(data: Dataset) -> pd.DataFrame:
    """The suggestions, from the spectrum that its own view shows."""
    return suggest(data, spectrum=_spectrum(data))


def labels(data: Dataset) -> list[str]:
    """Label frequencies and labels per row, then a line for each label."""
    left, right = st.columns(2, gap="medium")
    with left:
        layout.show_panel(distributions.commonest_labels(data, 26))
    with right:
        layout.show_panel(distributions.label_frequencies(data))
        layout.show_panel(distributions.row_sizes(data))
    table = largest_first(label_table(data), "rows")
    with line("bottom", horizontal_alignment="distribute"):
        wanted = st.text_input(
            "Find a label by name or code", width=320, **address.bind("find", address.get("find", ""))
        )
        download_table(table, "labels")
    if wanted:
        table = table[(table["label"] + "\n" + table["name"]).str.contains(wanted.strip(), case=False, regex=False)]
    if (clicked := layout.show_table(table, key="label-table")) is not None:
        open_rows(labels=[clicked])
    st.caption(
        "Click a label to see its rows. IRLbl is the commonest label's rows over this one's. SCUMBLE, from "
        "0 to 1, is how unequal in frequency the labels in its rows are. Entropy is in bits."
    )
    return ["hc.label_table(data)", "hc.labels_per_row(data)"]


def hierarchy(data: Dataset) -> list[str]:
    """The hierarchy by support, beside its levels."""
    left, right = st.columns([7, 3], gap="medium")
    with left:
        root = _branch(data)
        panel = distributions.hierarchy_by_support(data, root)

        def zoom() -> None:
            for point in st.session_state[panel.name].selection.points:
                address.put(root=point["customdata"])

        layout.show_panel(panel, on_select=zoom, selection_mode="points", config={"displayModeBar": False})
        if root is not None:
            rows_button(f"Show the rows of {markdown_text(quoted(data.names[root]))}", key="branch-rows", labels=[root])
    with right:
        for level_panel in distributions.level_panels(data):
            layout.show_panel(level_panel)
    layout.show_table(level_table(data))
    return ["hc.level_table(data)", "data.counts  # each label's support"]


def _branch(data: Dataset) -> int | None:
    """The label that the figure is zoomed in on, with the controls to choose it and to go back."""
    assert data.hierarchy is not None
    root = address.position("root", len(data.labels))
    search, back = st.container(key="branch").columns([3, 1], vertical_alignment="bottom")
    with search:
        finder(
            "Click a slice to zoom in, or find a label",
            "root",
            label_choices(data),
            root,
            index=None,
            placeholder="All labels",
        )
    parents = [] if root is None else data.hierarchy.parents(root).tolist()
    above = {"root": max(parents, key=data.hierarchy.depth.item, default=None)}
    back.button("Zoom out", on_click=address.put, kwargs=above, disabled=root is None, icon=":material/zoom_out:")
    return root


def spectrum(data: Dataset) -> list[str]:
    """The variance kept against m."""
    table = _spectrum(data)
    if not len(table):
        st.info("Every training row has the same labels, so they have no variance to keep.")
        return []
    m = parameters.slider("m", int(suggested_settings(data).loc["m", "value"]), 1, len(table))
    layout.show_panel(distributions.spectrum(table, m))
    return ["hc.label_spectrum(data)"]

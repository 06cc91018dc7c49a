"""The Data page."""

import streamlit as st

from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.data import contents, named, uploads
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.widgets import downloads
from hmlc_dashboard.widgets.page import heading, python_lines

__all__ = ["show"]


def show() -> None:
    """Draw the page."""
    heading("Data", "Open your own files, a sample or a public benchmark.")
    data = state.current()
    adding = "Add a hierarchy" if data.hierarchy is None else "Add scores"
    names = ["Your files", "Samples", "Public benchmarks", adding, "The open data set"]
    chosen = address.get("tab", names[0])
    chosen = adding if chosen.startswith("Add") else chosen if chosen in names else names[0]
    own, samples, catalog, add, opened = st.tabs(names, **address.bind("tab", chosen))
    # The uploaders are always drawn: Streamlit drops the files of one that is not.
    with own:
        shown = uploads.show("files", "Drop all the files of one data set, in any order.")
    with add:
        wanted = (
            "a hierarchy over its labels (parent–child edges, paths or OBO), and your own model's scores if you like"
            if data.hierarchy is None
            else "your own model's scores: one column for each label, or CAFA's lines of item, term and score"
        )
        extended = uploads.show("more", f"Give **{markdown_text(data.name)}** {wanted}.", base=data)
    if chosen == "Samples":
        with samples:
            named.samples()
    elif chosen == "Public benchmarks":
        with catalog:
            named.catalog()
    elif chosen == "The open data set":
        with opened:
            contents.summary(data)
            contents.first_rows(data)
            if data.has_truth:
                with st.container(horizontal=True, vertical_alignment="center"):
                    downloads.data_set(data, "Data set")
    python_lines({"Your files": shown, adding: extended}.get(chosen) or data)

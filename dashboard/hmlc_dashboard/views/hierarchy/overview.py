"""The overview of the whole hierarchy, with search and a label's facts."""

from typing import Any

import numpy as np
import streamlit as st

from hmlc_core.condense.selection import entry_budgets
from hmlc_core.dataset import Dataset
from hmlc_core.wording import counted, first_few
from hmlc_dashboard.drawing import icicle
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.drawing.names import distinct_names
from hmlc_dashboard.views.hierarchy.picture import Picture
from hmlc_dashboard.views.hierarchy.source import Source, scored_row
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.finder import finder
from hmlc_dashboard.widgets.label_choices import label_choices
from hmlc_dashboard.widgets.page import chart
from hmlc_dashboard.widgets.rows_link import rows_button

_MOST_LISTED = 6


def show(data: Dataset, run: Picture | None) -> None:
    """Draw the overview in an expander, which starts open if there is no run."""
    title = f"The whole hierarchy: find any of its {len(data.labels):,} labels"
    opened = address.get("overview", run is None)
    with st.expander(title, opened, icon=":material/search:", **address.bind("overview", opened)):
        if opened:
            _show_open(data, run)


def _show_open(data: Dataset, run: Picture | None) -> None:
    assert data.hierarchy is not None
    label = address.position("label", len(data.labels))
    root = address.position("root", len(data.labels))

    figure_place, side = st.columns([5, 2])
    with side:
        prompt = "Find a label by name or code"
        finder(prompt, "label", label_choices(data), label, ("focus",), index=None, placeholder="Type to search")
        colour = "score" if run else "frequency"
        if run and data.has_truth:
            colour = choice("Colour by", "colour", ["score", "frequency"], label_visibility="visible")
        with st.container(horizontal=True):
            if label is not None and label != root and len(data.hierarchy.children(label)):
                st.button("Zoom in on it", on_click=address.put, kwargs={"root": label}, icon=":material/zoom_in:")
            if root is not None:
                st.button("Show all", on_click=address.put, kwargs={"root": None}, icon=":material/zoom_out:")
        if label is not None:
            _show_facts(data, run, label)
    with figure_place:
        source, drawn = (run.source, run.drawn) if run else (None, ())
        figure = _figure(data, source, drawn, colour, root, label)
        chart(figure, "overview", on_select=_take_click, selection_mode="points", config={"displayModeBar": False})
        sentences = ["Each column is a level, and a slice is as tall as its branch is large."]
        if run:
            sentences.append("Orange outlines mark the labels drawn above.")
        if not data.hierarchy.is_tree:
            sentences.append("A label with several parents stands under the deepest.")
        if len(figure.data[0].ids) == icicle.MOST_SLICES:
            sentences.append(f"The {icicle.MOST_SLICES:,} largest branches are drawn; zoom in for the others.")
        st.caption(" ".join([*sentences, "Click a label to read about it."]))


@shared()
def _figure(
    data: Dataset, source: Source | None, drawn: tuple[int, ...], colour: str, root: int | None, label: int | None
) -> Any:
    assert data.hierarchy is not None
    values = data.counts.astype(float)
    marked = [] if label is None else [label]
    if source is not None:
        scored = scored_row(data, source)
        kept = np.array([data.hierarchy.column[code] for code in scored.hierarchy.labels])
        marked += kept[list(drawn)].tolist()
        if colour == "score":
            values = np.full(len(data.labels), np.nan)
            values[kept] = scored.scores
    title = "score" if colour == "score" else "rows that hold it"
    return icicle.overview(data.hierarchy, data.names, values, title, log=colour != "score", root=root, marked=marked)


@shared()
def _short_names(data: Dataset) -> list[str]:
    return distinct_names(data.names, data.labels, 60)


def _take_click() -> None:
    if points := st.session_state["overview"].selection.points:
        address.replace(("focus",), label=points[0]["customdata"])


def _show_facts(data: Dataset, run: Picture | None, label: int) -> None:
    assert data.hierarchy is not None
    name = data.names[label]
    code = data.labels[label]
    lines = [f"**{markdown_text(name)}** {'' if code == name else markdown_text(code)}"]
    if run is not None:
        lines += _run_facts(data, run, code)
    lines.append(f"**Parents:** {_listed(data, data.hierarchy.parents(label))}")
    lines.append(f"**Children:** {_listed(data, data.hierarchy.children(label))}")
    with st.container(border=True, key="label-facts"):
        st.markdown("  \n".join(lines))
        if data.has_truth and data.counts[label]:
            rows_button(f"Show its {counted(int(data.counts[label]), 'row')}", key="label-rows", labels=[label])


def _run_facts(data: Dataset, run: Picture, code: str) -> list[str]:
    scored = scored_row(data, run.source)
    column = scored.hierarchy.column.get(code)
    if column is None:
        return ["**Not selected:** at most x training rows hold it, so it is pruned and has no score."]
    share = scored.selection(run.L, run.t)[column]
    if share:
        verdict = f"**{'Selected' if share == 1 else 'Selected in part'}** at this L and t."
    else:
        smallest_L = entry_budgets(scored.scores, scored.hierarchy, scored.rule)[column]
        verdict = f"**Not selected** at this L and t. With t off, it needs L of {smallest_L:,} or more."
    scores = f"**Score:** {scored.both_scores(column)}"
    return [verdict, "It is drawn above, with its ancestors and its best children.", scores]


def _listed(data: Dataset, columns: Any) -> str:
    names = first_few(columns, _MOST_LISTED, lambda column: _short_names(data)[column])
    return markdown_text("; ".join(names)) or "none"

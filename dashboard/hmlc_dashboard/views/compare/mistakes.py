"""Where one method or predictor goes wrong: the labels that it confuses, its worst rows, and one of those in full."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.mistakes import Mistakes
from hmlc_core.formats.row_text import row_text
from hmlc_core.wording import counted, shorten
from hmlc_dashboard.drawing import theme
from hmlc_dashboard.drawing.escaping import markdown_text, plotly_text
from hmlc_dashboard.drawing.names import distinct_names
from hmlc_dashboard.drawing.outcomes import FALSE_ALARM, MISS, Outcome, outcome_counts
from hmlc_dashboard.drawing.outline import Row
from hmlc_dashboard.drawing.panel import canvas, name_axis
from hmlc_dashboard.views.compare.styles import Styles
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.choice import choice
from hmlc_dashboard.widgets.finder import Choices, finder
from hmlc_dashboard.widgets.page import chart, download_table, line
from hmlc_dashboard.widgets.row_labels import show_labels
from hmlc_dashboard.widgets.row_view import show_row
from hmlc_dashboard.widgets.rows_link import rows_button

MOST_PAIRS = 10
WORST_ROWS = 5
FEWEST_LABELS = 10  # at the depth that the chart opens on


@shared()
def label_names(data: Dataset, limit: int | None = 46) -> list[str]:
    """What to call each label."""
    return distinct_names(data.names, data.labels, limit)


def choose(offered: list[str], default: str, styles: Styles) -> str:
    """The method or predictor whose mistakes are shown."""
    titles = {name: styles[name].title for name in offered}
    return choice("The mistakes of", "method", titles, default, widget=st.selectbox, resets=("pair", "row"))


def clickable(figure: go.Figure, key: str, chooses: str, **options: Any) -> None:
    """A chart in which a click chooses a "pair" or a "label": the first of the point's custom data."""

    def choose_clicked() -> None:
        for point in st.session_state[key].selection.points:
            if "customdata" in point:
                address.put(**{"pair": None, "label": None, chooses: point["customdata"][0]})

    chart(figure, key, on_select=choose_clicked, selection_mode="points", **options)


def confusions(data: Dataset, mistakes: Mistakes) -> None:
    """The commonest pairs of a miss and a false alarm. A click on one chooses it."""
    depth = _depth(data)
    if data.hierarchy is not None and (levels := int(data.hierarchy.depth.max())) > 1:
        about = "A deeper label counts for its ancestors at this level. The top level is 1."
        bound = address.bind("depth", depth, resets=("pair",))
        st.slider("Fold the hierarchy at level", 1, levels, help=about, **bound)
    pairs = mistakes.confusions(depth)
    names = label_names(data)
    if pairs.empty:
        st.caption("No row has both a miss and a false alarm here, so no label is mistaken for another.")
        return
    clickable(_pair_bars(pairs.head(MOST_PAIRS), names), "confusions", "pair", config={"displayModeBar": False})
    first = pairs.iloc[0]
    st.caption(
        f"Each bar counts the rows with that {_sign(MISS)} miss and that {_sign(FALSE_ALARM)} false alarm together. "
        f"The commonest of {counted(len(pairs), 'pair')}: **{markdown_text(names[first.true_column])}** is taken for "
        f"**{markdown_text(names[first.predicted_column])}** in {first.rows:,} of its "
        f"{counted(first.true_rows, 'row')}. Click a bar to list its rows."
    )
    whole = np.array(data.names, dtype=object)
    named = pairs.assign(true_name=whole[pairs.true_column], predicted_name=whole[pairs.predicted_column])
    download_table(named.drop(columns=["true_column", "predicted_column"]), "confusions", "All pairs")


def show_rows(
    data: Dataset,
    mistakes: Mistakes,
    title: str,
    scores: Callable,
    t: float | None = None,
    more: Callable | None = None,
) -> None:
    """The worst rows: of the chosen pair, of the chosen label, or of all. The row in the address opens.

    ``title`` names the method, ``scores`` gives its scores at a place in ``mistakes.rows``, and ``more`` draws further
    buttons for an open row.
    """
    names = label_names(data)
    wrong = (mistakes.predicted != mistakes.Y).getnnz(axis=0)
    order = np.argsort(-wrong, kind="stable")[: np.count_nonzero(wrong)].tolist()
    label = address.get("label", -1, among=range(len(names)))
    chosen = None if label < 0 else label
    pair = _chosen_pair(data)
    choices = Choices(label_names(data, None), order)
    finder("The worst rows with a mistake on", "label", choices, chosen, ("pair",), index=None, placeholder="any label")
    if pair:
        worst = mistakes.confused_rows(*pair, _depth(data))
        which = f"in which {names[pair[0]]} is taken for {names[pair[1]]}"
    else:
        worst = mistakes.worst_rows(None if chosen is None else [chosen])
        which = "with a mistake" if chosen is None else f"with a mistake on {names[chosen]}"
    listed = f"{counted(len(worst), 'row')} {which}"
    with line(wrap=False):
        st.container().caption(f"{markdown_text(listed)}.")
        if pair:
            st.button("Clear", icon=":material/close:", type="tertiary", on_click=address.put, kwargs={"pair": None})
    for counts in worst.head(WORST_ROWS).itertuples():
        _listed_row(data, mistakes, counts)
    if len(worst):
        with line():
            rows_button("Review them all", key="review-mistakes", rows=worst.row, title=f"The {listed}, for {title}")
            named = worst.assign(name=np.array(data.row_names, dtype=object)[worst.row])
            download_table(named, "worst-rows", "These rows")

    @st.dialog(markdown_text(f"What {title} predicts"), width="medium", on_dismiss=partial(address.put, row=None))
    def open_row(row: int, place: int) -> None:
        with line():
            st.container().markdown(f"**{markdown_text(shorten(data.row_titles[row], 120))}**")
            if more:
                more(row)
        show_row(data, row)
        show_labels(Row(data, scores(place), mistakes.predicted[place].toarray()[0], mistakes.Y[place].toarray()[0]), t)

    opened = address.get("row", -1)
    if opened in mistakes.rows:
        open_row(opened, mistakes.rows.tolist().index(opened))


def _pair_bars(pairs: pd.DataFrame, names: list[str]) -> go.Figure:
    """A bar for each pair, with both names on it."""

    def marked(outcome: Outcome, column: int) -> str:
        return f' <span style="color:{outcome.colour}">{outcome.sign}</span> {plotly_text(names[column])}'

    n_bars = len(pairs)
    widest = pairs.rows.max()
    clicked = []
    texts = []
    for pair in pairs.itertuples():
        clicked.append([f"{pair.true_column}-{pair.predicted_column}", pair.rows, pair.true_rows])
        texts.append(f"{marked(MISS, pair.true_column)}<br>{marked(FALSE_ALARM, pair.predicted_column)}")
    figure = canvas(height=24 + 44 * n_bars, margin_t=2, showlegend=False, barmode="overlay", dragmode=False)
    figure.add_bar(x=pairs.rows, name="Rows", marker_color=theme.tint(theme.BLUE, 0.16), hoverinfo="skip")
    # These span the chart, so that a short bar is as easy to click as a long one.
    figure.add_bar(
        x=[widest] * n_bars,
        name="Pairs",
        marker_color=theme.tint(theme.GREY, 0.06),
        marker_line_color=theme.BLUE,
        marker_line_width=[2 if pair == address.get("pair", "") else 0 for pair, *_ in clicked],
        customdata=clicked,
        hovertemplate="In %{customdata[1]} of the %{customdata[2]} rows with the missed label<extra></extra>",
    )
    figure.update_traces(orientation="h", width=0.9, unselected_marker_opacity=1)
    figure.add_scatter(
        x=[0] * n_bars, text=texts, mode="text", textposition="middle right", textfont_size=13, hoverinfo="skip"
    )
    figure.update_xaxes(visible=False, range=[-0.005 * widest, 1.005 * widest])
    return figure.update_yaxes(name_axis(map("{:,}".format, pairs.rows), title="Rows", range=[n_bars - 0.5, -0.5]))


def _depth(data: Dataset) -> int | None:
    if data.hierarchy is None:
        return None
    labels_down_to = np.bincount(data.hierarchy.depth[data.counts > 0]).cumsum()
    usual = int(np.searchsorted(labels_down_to, min(FEWEST_LABELS, labels_down_to[-1])))
    return address.number("depth", usual, 1, int(data.hierarchy.depth.max()))


def _chosen_pair(data: Dataset) -> tuple[int, int] | None:
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", address.get("pair", ""))
    if found is None or max(map(int, found.groups())) >= len(data.labels):
        return None
    return int(found[1]), int(found[2])


def _listed_row(data: Dataset, mistakes: Mistakes, counts: Any) -> None:
    def listed(outcome: Outcome, labels: Any) -> list[str]:
        """The most specific labels, as their ancestors would crowd them out."""
        columns = (labels if data.hierarchy is None else data.hierarchy.most_specific(labels)).indices
        named = "; ".join(markdown_text(label_names(data)[column]) for column in columns[:2])
        more = f" :gray[and {len(columns) - 2} more]" if len(columns) > 2 else ""
        return [f":small[{_sign(outcome)} {named}{more}]"] if len(columns) else []

    true = mistakes.Y[counts.Index]
    predicted = mistakes.predicted[counts.Index]
    title = markdown_text(shorten(data.row_titles[counts.row], 50))
    lines = [f"**{title}** :small[· {outcome_counts(counts.hits, counts.false_alarms, counts.misses)}]"]
    if text := row_text(data, counts.row, 140):
        lines.append(f":small[:gray[{markdown_text(text)}]]")
    lines += listed(MISS, true > predicted) + listed(FALSE_ALARM, predicted > true)
    with line("top", wrap=False):
        st.button("Open", key=f"worst-{counts.row}", on_click=address.put, kwargs={"row": counts.row})
        st.container().markdown("  \n".join(lines))


def _sign(outcome: Outcome) -> str:
    return f":{outcome.hue}[{outcome.sign}]"

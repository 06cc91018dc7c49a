"""Where one method or predictor goes wrong: the labels that it confuses, its worst rows, and one of those in full."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.evaluation.mistakes import Mistakes
from hmlc_core.formats.row_text import row_text
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.drawing.names import distinct_names
from hmlc_dashboard.drawing.outcomes import FALSE_ALARM, MISS, Outcome, outcome_counts
from hmlc_dashboard.drawing.outline import Row
from hmlc_dashboard.views.compare.mistake_charts import confusion_bars
from hmlc_dashboard.views.compare.styles import Style
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.finder import Choices, finder
from hmlc_dashboard.widgets.page import chart, download_table
from hmlc_dashboard.widgets.row_labels import show_labels
from hmlc_dashboard.widgets.row_view import show_row
from hmlc_dashboard.widgets.rows_link import rows_button

__all__ = ["Prediction", "choose", "confusions", "label_names", "show_rows"]

MOST_PAIRS = 10
WORST_ROWS = 5
FEWEST_LABELS = 10  # at the depth that the chart opens on


@dataclass(frozen=True)
class Prediction:
    """What one method said of the judged rows.

    ``scores`` gives the scores at a place in ``mistakes.rows``, and ``more`` draws further buttons for an open row.
    """

    title: str
    mistakes: Mistakes
    scores: Callable[[int], NDArray[np.float64]]
    t: float | None = None
    more: Callable[[int], None] | None = None


@shared()
def label_names(data: Dataset, limit: int | None = 46) -> list[str]:
    """What to call each label."""
    return distinct_names(data.names, data.labels, limit)


def choose(label: str, offered: list[str], default: str, styles: Mapping[str, Style]) -> str:
    """The method or predictor whose mistakes are shown."""
    name = address.get("method", default, among=offered)
    bound = address.bind("method", name, resets=("pair", "row"))
    st.selectbox(label, offered, format_func=lambda option: styles[option].title, **bound)
    return name


def confusions(data: Dataset, mistakes: Mistakes) -> None:
    """The commonest pairs of a miss and a false alarm. A click on one chooses it."""
    depth = _depth(data)
    levels = 1 if data.hierarchy is None else int(data.hierarchy.depth.max())
    if levels > 1:
        about = "A deeper label counts for its ancestors at this level. The top level is 1."
        st.slider(
            "Fold the hierarchy at level", 1, levels, help=about, **address.bind("depth", depth, resets=("pair",))
        )
    pairs = mistakes.confusions(depth)
    names = label_names(data)
    if pairs.empty:
        st.caption("No row has both a miss and a false alarm here, so no label is mistaken for another.")
        return
    shown = pairs.head(MOST_PAIRS)
    shown = shown.assign(pair=shown.true_column.astype(str) + "-" + shown.predicted_column.astype(str))
    figure = confusion_bars(shown, names, address.get("pair", ""))
    chart(figure, "confusions", on_select=_choose_pair, selection_mode="points", config={"displayModeBar": False})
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


def show_rows(data: Dataset, prediction: Prediction) -> None:
    """The worst rows: of the chosen pair, of the chosen label, or of all. The row in the address opens."""
    mistakes = prediction.mistakes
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
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.container().caption(f"{counted(len(worst), 'row')} {markdown_text(which)}.")
        if pair:
            st.button("Clear", icon=":material/close:", type="tertiary", on_click=address.put, kwargs={"pair": None})
    for line in worst.head(WORST_ROWS).itertuples():
        _listed_row(data, mistakes, line)
    if len(worst):
        with st.container(horizontal=True):
            title = f"The {counted(len(worst), 'row')} {which}, for {prediction.title}"
            rows_button("Review them all", key="review-mistakes", rows=worst.row, title=title)
            named = worst.assign(name=np.array(data.row_names, dtype=object)[worst.row])
            download_table(named, "worst-rows", "These rows")
    for place in np.flatnonzero(mistakes.rows == address.get("row", -1)).tolist():
        close = partial(address.put, row=None)
        st.dialog(markdown_text(f"What {prediction.title} predicts"), width="medium", on_dismiss=close)(_open_row)(
            data, prediction, place
        )


def _depth(data: Dataset) -> int | None:
    if data.hierarchy is None:
        return None
    labels_down_to = np.bincount(data.hierarchy.depth[data.counts > 0]).cumsum()
    usual = int(np.searchsorted(labels_down_to, min(FEWEST_LABELS, labels_down_to[-1])))
    return address.number("depth", usual, 1, int(data.hierarchy.depth.max()))


def _choose_pair() -> None:
    for point in st.session_state["confusions"].selection.points:
        if "customdata" in point:
            address.put(pair=point["customdata"][0], label=None)


def _chosen_pair(data: Dataset) -> tuple[int, int] | None:
    found = re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", address.get("pair", ""))
    if found is None or max(map(int, found.groups())) >= len(data.labels):
        return None
    return int(found[1]), int(found[2])


def _listed_row(data: Dataset, mistakes: Mistakes, line: Any) -> None:
    def listed(outcome: Outcome, labels: Any) -> list[str]:
        """The most specific labels, as their ancestors would crowd them out."""
        columns = (labels if data.hierarchy is None else data.hierarchy.most_specific(labels)).indices
        named = "; ".join(markdown_text(label_names(data)[column]) for column in columns[:2])
        more = f" :gray[and {len(columns) - 2} more]" if len(columns) > 2 else ""
        return [f":small[{_sign(outcome)} {named}{more}]"] if len(columns) else []

    true = mistakes.Y[line.Index]
    predicted = mistakes.predicted[line.Index]
    title = markdown_text(shorten(data.row_titles[line.row], 50))
    counts = outcome_counts(line.hits, line.false_alarms, line.misses)
    lines = [f"**{title}** :small[· {counts}]"]
    if text := row_text(data, line.row, 140):
        lines.append(f":small[:gray[{markdown_text(text)}]]")
    lines += listed(MISS, true > predicted) + listed(FALSE_ALARM, predicted > true)
    with st.container(horizontal=True, wrap=False):
        st.button("Open", key=f"worst-{line.row}", on_click=address.put, kwargs={"row": line.row})
        st.container().markdown("  \n".join(lines))


def _open_row(data: Dataset, prediction: Prediction, place: int) -> None:
    mistakes = prediction.mistakes
    row = int(mistakes.rows[place])
    with st.container(horizontal=True, vertical_alignment="center"):
        st.container().markdown(f"**{markdown_text(shorten(data.row_titles[row], 120))}**")
        if prediction.more is not None:
            prediction.more(row)
    show_row(data, row)
    predicted, true = (sets[place].toarray()[0] for sets in (mistakes.predicted, mistakes.Y))
    show_labels(Row(data, prediction.scores(place), predicted, true), prediction.t)


def _sign(outcome: Outcome) -> str:
    return f":{outcome.hue}[{outcome.sign}]"

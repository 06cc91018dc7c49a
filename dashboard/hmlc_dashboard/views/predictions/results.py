"""What both tabs show: the sliders that stop selection, one row's labels, and the downloads."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.formats.writers.dataset_export import file_stem
from hmlc_core.formats.writers.text_blocks import dense, packed
from hmlc_core.predictions.predictions import CAFA_TERMS, Predictions
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import shorten
from hmlc_dashboard.drawing.outcomes import outcome_counts
from hmlc_dashboard.drawing.outline import Row, row_outline
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets import parameters, run_widgets
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.finder import Choices, finder
from hmlc_dashboard.widgets.page import chart, progress_bar

__all__ = ["SAVING", "choose_row", "downloads", "one_row", "rule", "stop_at"]

FILES = {"labels": ("Labels", "labels.csv"), "scores": ("Scores", "scores.csv"), "cafa": ("CAFA", "cafa.tsv")}
SAVING = [f'predictions.save("{name}", "{form}")' for form, (_, name) in FILES.items()]


def rule(data: Dataset) -> str:
    """AND or OR, which differ only on a DAG."""
    if data.hierarchy is None or data.hierarchy.is_tree:
        return data.rule
    return run_widgets.rule_choice(address.get("rule", data.rule, among=("and", "or"), page="hierarchy"))


def stop_at(
    data: Dataset, L: int | None, t: float | None, span: tuple[float, float] = (0, 1)
) -> tuple[int | None, float | None]:
    """The sliders of L and t, from their defaults. Either may be off."""
    budget = parameters.optional_slider("L", L, range(1, min(len(data.labels), max(100, 2 * (L or 0))) + 1))
    cut = parameters.optional_slider("t", t, (float(f"{stop:.3g}") for stop in np.linspace(*span, 101)))
    if budget is None and cut is None:
        st.caption(f"With both off, {f'L = {L}' if L else f't = {t:g}'} is used.")
        return L, t
    return None if budget is None else int(budget), cut


def choose_row(label: str, names: list[str], order: Sequence[int]) -> int:
    """The row that the address names, or else the first in ``order``."""
    row = address.get("row", order[0], among=range(len(names)))
    finder(label, "row", Choices([shorten(name, 80) for name in names], order), row)
    return row


def one_row(
    data: Dataset, result: Predictions, row: int, t: float | None, truth: Any = None, raw: np.ndarray | None = None
) -> None:
    """A row's best labels, and a sentence on them. ``truth`` is its row of a sparse Y."""
    rows = slice(row, row + 1)
    true = None if truth is None else truth.toarray()[0]
    one = Row(data, result.scores(rows)[0], dense(result.selected(rows))[0] > 0, true, raw)
    st.markdown(_sentence(one))
    chart(row_outline(one, t), "row-scores", config={"displayModeBar": False})
    hidden = np.count_nonzero(np.delete(one.selected if true is None else one.selected | true, one.shown))
    st.caption(
        "A bar is the consistent score, blue if the label is selected."
        + " Each label hangs from its nearest ancestor here." * (data.hierarchy is not None)
        + f" Not drawn: {hidden:,} more that are selected{' or true' * (true is not None)}." * bool(hidden)
    )


def _sentence(row: Row) -> str:
    count = int(row.selected.sum())
    sentence = f"This row gets **{counted(count, 'label')}**"
    if row.truth is not None:
        hits = int((row.selected & row.truth).sum())
        sentence += f": {outcome_counts(hits, count - hits, int(row.truth.sum()) - hits)}"
    repair = f" Averaging labels with the parents that they outscore changed {len(row.changed):,} of its scores."
    return f"{sentence}.{repair * bool(len(row.changed))}"


def downloads(result: Predictions, name: str, identity: object) -> None:
    """The three files. Large ones are first prepared, with progress; ``identity`` says when those are outdated."""
    listed = f"of {result.floor} or more" if result.floor else "other than 0"
    scores = "a column for each label" if result.is_wide else f"one line for each score {listed}"
    scaled = "" if result.span == (0, 1) else " scaled to 0–1 and"
    purposes = {
        "labels": "a CSV line for each selected label, with its name and score.",
        "scores": f"the consistent scores as CSV, {scores}.",
        "cafa": f"item, term and score,{scaled} rounded to three decimals; a row's best {CAFA_TERMS:,} terms at most.",
    }
    st.markdown(f"**Download the predictions for {counted(len(result.row_names), 'row')}**")
    line = st.container(horizontal=True, gap="xsmall")
    for form, (title, suffix) in FILES.items():
        file = f"{file_stem(name)}-{suffix}"
        place = line.container(width="content").empty()
        if result.is_wide:
            with place:
                download_button(title, partial(_whole, result, form), file, key=f"download-{form}")
        else:
            ready = st.session_state.get("prepared predictions", (None, b""))
            if ready[0] != (identity, form) and place.button(title, f"prepare-{form}", icon=":material/play_arrow:"):
                with progress_bar() as progress:
                    ready = (identity, form), packed(f"{file}.zip", {file: result.stream(form, progress)}).content
                st.session_state["prepared predictions"] = ready
            if ready[0] == (identity, form):
                with place:
                    download_button(
                        title, partial(bytes, ready[1]), f"{file}.zip", key=f"download-{form}", type="primary"
                    )
    st.caption("  \n".join(f"**{title}**: {purposes[form]}" for form, (title, _) in FILES.items()))
    if not result.is_wide:
        st.caption("These files are large: press once to prepare one, and again to download it.")


def _whole(result: Predictions, form: str) -> bytes:
    return b"".join(result.stream(form))

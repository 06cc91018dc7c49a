"""What both tabs show: the sliders that stop selection, one row's labels, and the downloads."""

from functools import partial

import numpy as np
import streamlit as st

from dashboard import address, widgets
from dashboard.figures.predictions import SHOWN, row_scores
from hmlc_core.dataset import Dataset
from hmlc_core.formats.dataset_export import file_stem
from hmlc_core.formats.predictions import CAFA_TERMS, Predictions
from hmlc_core.formats.writing import dense, packed
from hmlc_core.wording import counted

__all__ = ["SAVING", "choose_row", "downloads", "one_row", "rule", "stop_at", "threshold"]

OFF = "off"
MOST_CHOICES = 2000
RULES = {"and": "all parents", "or": "one parent"}
FILES = {"labels": ("Labels", "labels.csv"), "scores": ("Scores", "scores.csv"), "cafa": ("CAFA", "cafa.tsv")}
SAVING = [f'predictions.save("{name}", "{form}")' for form, (_, name) in FILES.items()]


def rule(data: Dataset) -> str:
    """AND or OR, which differ only on a DAG."""
    if data.hierarchy is None or data.hierarchy.is_tree:
        return data.rule
    chosen = address.get("rule", address.get("rule", data.rule, among=RULES, page="hierarchy"), among=RULES)
    st.radio(
        "A label needs", list(RULES), format_func=RULES.__getitem__, horizontal=True, **address.bind("rule", chosen)
    )
    return chosen


def stop_at(
    data: Dataset, L: int | None, t: float | None, span: tuple[float, float] = (0, 1)
) -> tuple[int | None, float | None]:
    """The sliders of L and t, from their defaults. Either may be off."""
    budget = _slider(
        "L", "**L**: how many labels to select", list(range(1, min(len(data.labels), max(100, 2 * (L or 0))) + 1)), L
    )
    cut = threshold(t, span)
    if budget is None and cut is None:
        st.caption(f"With both off, {f'L = {L}' if L else f't = {t:g}'} is used.")
        return L, t
    return None if budget is None else int(budget), cut


def threshold(default: float | None, span: tuple[float, float] = (0, 1)) -> float | None:
    """The slider of t."""
    stops = {float(f"{stop:.3g}") for stop in np.linspace(*span, 101)} | ({default} if default is not None else set())
    return _slider("t", "**t**: the score that a label must exceed", sorted(stops), default)


def choose_row(label: str, rows: np.ndarray, titles: list[str]) -> int:
    """One of the first of ``rows``, or the one that the address names."""
    row = address.number("row", int(rows[0]), 0, len(titles) - 1)
    choices = list(dict.fromkeys([*rows[:MOST_CHOICES].tolist(), row]))
    st.selectbox(label, choices, format_func=titles.__getitem__, **address.bind("row", row))
    return row


def one_row(result: Predictions, row: int, t: float | None, raw: np.ndarray | None = None) -> None:
    """A row's best labels, and a sentence on them."""
    scores, selected = result.scores(slice(row, row + 1))[0], dense(result.selected(slice(row, row + 1)))[0] > 0
    count = int(selected.sum())
    sentence = f"This row gets {counted(count, 'label')}"
    sentence += f"; these are its best {SHOWN} scores." if len(scores) > SHOWN and raw is None else "."
    if raw is not None and (changed := np.count_nonzero(~np.isclose(raw, scores))):
        sentence += f" Averaging each label with a parent that it outscores changed {changed:,} of its scores."
        sentence += " These are its best labels, and those that changed most." * (len(scores) > SHOWN)
    st.caption(sentence)
    widgets.chart(
        row_scores(result.labels, result.names, scores, selected, raw, t),
        "row-scores",
        config={"displayModeBar": False},
    )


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
        download = partial(place.download_button, title, key=f"download-{form}", on_click="ignore")
        if result.is_wide:
            download(partial(_whole, result, form), file, icon=":material/download:")
        else:
            ready = st.session_state.get("prepared predictions", (None, b""))
            if ready[0] != (identity, form) and place.button(title, f"prepare-{form}", icon=":material/play_arrow:"):
                with widgets.progress_bar() as progress:
                    ready = (identity, form), packed(f"{file}.zip", {file: result.stream(form, progress)}).content
                st.session_state["prepared predictions"] = ready
            if ready[0] == (identity, form):
                download(partial(bytes, ready[1]), f"{file}.zip", icon=":material/download:", type="primary")
    st.caption("  \n".join(f"**{title}**: {purposes[form]}" for form, (title, _) in FILES.items()))
    if not result.is_wide:
        st.caption("These files are large: press once to prepare one, and again to download it.")


def _whole(result: Predictions, form: str) -> bytes:
    return b"".join(result.stream(form))


def _slider(name: str, label: str, stops: list, default: float | None) -> float | None:
    texts = [OFF, *(f"{stop:g}" for stop in stops)]
    chosen = address.get(name, OFF if default is None else f"{default:g}", among=texts)
    st.select_slider(label, texts, **address.bind(name, chosen))
    return None if chosen == OFF else float(chosen)

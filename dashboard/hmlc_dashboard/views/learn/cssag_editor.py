"""The reader's own hierarchy for CSSAG: typed, tabled or drawn at random."""

from functools import partial
from typing import Any

import streamlit as st

from hmlc_core.datasets.typed_examples import Line, random_example, read_example, read_lines, teaching_example
from hmlc_core.errors import InputError
from hmlc_core.progress import Progress
from hmlc_dashboard.condensation.gap import TIME_LIMIT, measure_gap
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.player.component import play
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.views.learn import condensing_scenes
from hmlc_dashboard.views.learn.own_text import RESTART, last_sound, set_typed, text_box
from hmlc_dashboard.visitor import address, jobs
from hmlc_dashboard.widgets import run_widgets
from hmlc_dashboard.widgets.choice import choice

# An example with more edges goes to a worker, where it holds up no other visitor.
_QUICK_TO_DRAW = 100
_QUICK_TO_SOLVE = 20


def show(editing: Any, playing: Any) -> None:
    """Draw the editor in one container and the player in the other. A wrong text leaves the last right one playing."""
    starter = teaching_example("starter")
    typed = address.get("example", starter)
    with editing:
        form = choice("Edit as", "edit", list(_EDITORS), width="stretch")
        _EDITORS[form](typed)
        text = last_sound("example", typed, read_example, starter)
        rule = run_widgets.rule_choice("and", label_visibility="collapsed", width="stretch")
        optimum = st.toggle("Compare with the true optimum", **address.bind("optimum", address.get("optimum", False)))

    scored = condensing_scenes.example_row(text, rule)
    t = address.optional("t")
    L = address.number("L", _opening_L(scored), 1, len(scored.hierarchy))
    task = partial(_scene, text, rule, t, L if optimum else None)
    with playing:
        with st.spinner("Drawing the example…"):
            is_quick = len(scored.hierarchy.edges) <= (_QUICK_TO_SOLVE if optimum else _QUICK_TO_DRAW)
            scene = jobs.run_here(task) if is_quick else jobs.run(task, seconds=4 * TIME_LIMIT)
        play(scene)
    with editing:
        run_widgets.download_page(scene, "CSSAG on a made-up example")
        run_widgets.download_trace(scored, L, t)


def _opening_L(scored: ScoredRow) -> int:
    return min(len(scored.hierarchy), 1 + len(scored.hierarchy) * 2 // 3)


def _edit_text(typed: str) -> None:
    text_box("example", typed, "One label a line.")


def _edit_table(typed: str) -> None:
    import pandas as pd

    # The editor holds its changes against the table that it began with, so that table lasts while the text is its own.
    table = st.session_state.get("example table")
    if table is None or table["text"] != typed or table["key"] not in st.session_state:
        try:
            lines = list(read_lines(typed).values())
        except InputError:
            return _edit_text(typed)
        version = table["version"] + 1 if table else 0
        table = {"lines": lines, "text": typed, "version": version, "key": f"example-table-{version}"}
        st.session_state["example table"] = table

    def write() -> None:
        changes = st.session_state[table["key"]]
        rows = [line._asdict() | changes["edited_rows"].get(k, {}) for k, line in enumerate(table["lines"])]
        rows = [row for k, row in enumerate(rows) if k not in changes["deleted_rows"]] + changes["added_rows"]
        lines = (Line(row.get("label") or "", row.get("score") or "0", row.get("parents") or "") for row in rows)
        table["text"] = "\n".join(str(line) for line in lines if line.label)
        set_typed("example", table["text"])

    frame = pd.DataFrame(table["lines"], columns=Line._fields, dtype=object)
    columns = {name: st.column_config.TextColumn(width=70) for name in Line._fields}
    st.data_editor(
        frame, height=250, row_height=27, num_rows="dynamic", column_config=columns, key=table["key"], on_change=write
    )


def _edit_random(_typed: str) -> None:
    def draw() -> None:
        chosen = st.session_state
        example = random_example(chosen["random-seed"], chosen["random-size"], tree=chosen["random-shape"] == "tree")
        address.replace((*RESTART, "L", "t"), example=example)

    st.radio("Shape", ["DAG", "tree"], horizontal=True, key="random-shape", on_change=draw)
    st.slider("Labels", 4, 20, 8, key="random-size", on_change=draw)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Seed", 0, 10**6, 1, key="random-seed", on_change=draw)
        st.button("Draw", on_click=draw)


_EDITORS = {"Text": _edit_text, "Table": _edit_table, "Random": _edit_random}


def _scene(text: str, rule: str, t: float | None, optimum_at: int | None, progress: Progress) -> Scene:
    scored = condensing_scenes.example_row(text, rule)
    gap = None if optimum_at is None else measure_gap(scored, optimum_at, t)
    return condensing_scenes.own(scored, _opening_L(scored), t=t, gap=gap)

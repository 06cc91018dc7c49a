"""The reader's own example: typed, tabled or drawn at random. It travels in the address."""

from typing import Any

import streamlit as st

from hmlc_core.datasets.typed_examples import Line, random_example, read_example, read_lines, teaching_example
from hmlc_core.errors import InputError
from hmlc_dashboard.condensation.gap import measure_gap
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.player.component import play
from hmlc_dashboard.player.scene import Scene
from hmlc_dashboard.views.learn import condensing_scenes
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets import run_widgets

__all__ = ["show"]

_RESTART = ("step", "focus")


def show(bar: Any) -> None:
    """Draw the editor beside the player. While the text is wrong, the player keeps the last example that was right."""
    typed, problem = address.get("example", teaching_example("starter")), None
    try:
        read_example(typed)
        st.session_state["sound example"] = typed
    except InputError as error:
        problem = str(error)
    text = st.session_state.setdefault("sound example", teaching_example("starter"))
    with bar:
        st.space("stretch")
        rule = run_widgets.rule_choice("and", label_visibility="collapsed")

    with st.container(horizontal=True, key="own-example"):
        editing, playing = st.container(width=262), st.container()
    with editing:
        form = address.get("edit", "Text", among=_EDITORS)
        st.segmented_control(
            "Edit as",
            list(_EDITORS),
            required=True,
            label_visibility="collapsed",
            width="stretch",
            **address.bind("edit", form),
        )
        _EDITORS[form](typed)
        if problem:
            st.error(markdown_text(problem))
        optimum = st.toggle("Compare with the true optimum", **address.bind("optimum", address.get("optimum", False)))

    scored, t = condensing_scenes.example_row(text, rule), address.optional("t")
    L = address.number("L", _opening_L(scored), 1, len(scored.hierarchy))
    scene = _scene(text, rule, t, L if optimum else None)
    with playing:
        play(scene)
    with editing:
        run_widgets.download_page(scene, "CSSAG on a made-up example")
        run_widgets.download_trace(scored, L, t)


def _opening_L(scored: ScoredRow) -> int:
    return min(len(scored.hierarchy), 1 + len(scored.hierarchy) * 2 // 3)


def _edit_text(typed: str) -> None:
    st.text_area("Example", height=210, label_visibility="collapsed", **address.bind("example", typed, resets=_RESTART))
    st.caption("One label a line. Ctrl+Enter applies it.")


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
        address.replace(_RESTART, example=table["text"])

    frame = pd.DataFrame(table["lines"], columns=Line._fields, dtype=object)
    columns = {name: st.column_config.TextColumn(width=70) for name in Line._fields}
    st.data_editor(
        frame, height=250, row_height=27, num_rows="dynamic", column_config=columns, key=table["key"], on_change=write
    )


def _edit_random(_typed: str) -> None:
    def draw() -> None:
        seed, size, shape = (st.session_state[f"random-{name}"] for name in ("seed", "size", "shape"))
        address.replace((*_RESTART, "L", "t"), example=random_example(seed, size, tree=shape == "tree"))

    st.radio("Shape", ["DAG", "tree"], horizontal=True, key="random-shape", on_change=draw)
    st.slider("Labels", 4, 20, 8, key="random-size", on_change=draw)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input("Seed", 0, 10**6, 1, key="random-seed", on_change=draw)
        st.button("Draw", on_click=draw)


_EDITORS = {"Text": _edit_text, "Table": _edit_table, "Random": _edit_random}


@shared(64)
def _scene(text: str, rule: str, t: float | None, optimum_at: int | None) -> Scene:
    scored = condensing_scenes.example_row(text, rule)
    return condensing_scenes.own(
        scored, _opening_L(scored), t=t, gap=None if optimum_at is None else measure_gap(scored, optimum_at, t)
    )

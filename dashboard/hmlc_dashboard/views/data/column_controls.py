"""The controls that show and correct the role of each column."""

import pandas as pd
import streamlit as st

from hmlc_core.schema import COLUMN_ROLES
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.views.data.corrections import Corrections

__all__ = ["column_controls"]

MOST_BOXES = 12
MOST_COLUMNS = 3000
ROLES = list(COLUMN_ROLES)
Columns = dict[str, tuple[str, list[str]]]


def column_controls(columns: Columns, corrections: Corrections) -> None:
    """A box for each of a few columns, or a table of many; and a form that sets a stretch of them at once."""
    meanings = "  \n".join(f"**{role}**: {meaning}" for role, meaning in COLUMN_ROLES.items())
    st.subheader("Columns", anchor=False, help=meanings)
    names = list(columns)
    if len(names) > MOST_COLUMNS:
        names = names[: MOST_COLUMNS // 2] + names[-MOST_COLUMNS // 2 :]
    if len(names) <= MOST_BOXES:
        with st.container(horizontal=True):
            for place, name in enumerate(names):
                _box(corrections, f"column-{place}-{corrections.slot}", name, *columns[name])
    else:
        _table(columns, names, corrections)
    # A stretch is for many 0/1 columns. Beside a list of labels it only invites a wrong click.
    has_label_list = any(role == "label list" for role, _ in columns.values())
    if len(names) > (MOST_BOXES if has_label_list else 4):
        _stretch(list(columns), names, corrections)


def _box(corrections: Corrections, key: str, name: str, role: str, values: list[str]) -> None:
    st.session_state[key] = role
    with st.container(width=160, gap="xxsmall"):
        st.selectbox(
            f"**{markdown_text(shorten(name, 20))}**",
            ROLES,
            key=key,
            on_change=lambda: corrections.set_columns({name: st.session_state[key]}),
        )
        st.caption(markdown_text(shorten(" · ".join(values), 42)) or "empty")


def _table(columns: Columns, names: list[str], corrections: Corrections) -> None:
    # Streamlit keeps an editor's edits by row, so each set of corrections gets an editor of its own.
    key = f"columns-{corrections.slot}-{hash(repr(corrections.options))}"

    def apply() -> None:
        edits = st.session_state[key]["edited_rows"]
        corrections.set_columns({names[int(row)]: edit["role"] for row, edit in edits.items() if edit.get("role")})

    rows = [(name, columns[name][0], "  ·  ".join(shorten(value, 30) for value in columns[name][1])) for name in names]
    hidden = (
        f" {len(columns) - len(names):,} columns in the middle are not listed." if len(columns) > len(names) else ""
    )
    st.caption(f"Double-click a column's role to change it.{hidden}")
    st.data_editor(
        pd.DataFrame(rows, columns=["column", "role", "some values"]),
        key=key,
        on_change=apply,
        hide_index=True,
        disabled=["column", "some values"],
        height=280,
        column_config={"role": st.column_config.SelectboxColumn(options=ROLES, required=True, width=90)},
    )


def _stretch(every: list[str], names: list[str], corrections: Corrections) -> None:
    key = f"stretch-{corrections.slot}"

    def apply() -> None:
        start, end = sorted(every.index(st.session_state[f"{key}-{side}"]) for side in ("from", "to"))
        corrections.set_columns(dict.fromkeys(every[start : end + 1], st.session_state[f"{key}-role"]))

    with st.form(key, border=False, width=720), st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Or set all from", names, key=f"{key}-from")
        st.selectbox("through", names, len(names) - 1, key=f"{key}-to")
        st.selectbox("to the role", ROLES, ROLES.index("label"), key=f"{key}-role")
        st.form_submit_button("Set", on_click=apply)

"""The controls that correct the role of a file or column, the evidence codes and the rule."""

import pandas as pd
import streamlit as st

from hmlc_core.formats.file_roles import FILE_ROLES
from hmlc_core.formats.parsed_rows import COLUMN_ROLES
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.views.data.attempt import Attempt

__all__ = ["show"]

MOST_FILES, MOST_COLUMNS = 20, 3000
RULES = {"and": "all its parents (AND)", "or": "one parent (OR)"}


def show(attempt: Attempt, key: str) -> None:
    """Draw whichever controls apply to the files."""
    key = f"{key}-{attempt.revision}"
    if attempt.files:
        st.subheader("Roles", anchor=False)
    for place, (name, (description, role)) in enumerate(list(attempt.files.items())[:MOST_FILES]):
        _file(attempt, f"role-{place}-{key}", name, description, role)
    if attempt.evidence:
        _evidence(attempt, f"evidence-{key}")
    if attempt.data is not None and attempt.data.hierarchy is not None and not attempt.data.hierarchy.is_tree:
        _rule(attempt, f"rule-{key}", attempt.data.rule)
    if attempt.columns:
        names = list(attempt.columns)
        if len(names) > MOST_COLUMNS:
            names = names[: MOST_COLUMNS // 2] + names[-MOST_COLUMNS // 2 :]
        _columns(attempt, f"columns-{key}", names)
        _run_of_columns(attempt, f"run-{key}", names)
    if any(attempt.options.values()):
        st.button(
            "Undo my corrections", key=f"reset-{key}", on_click=attempt.reset, type="tertiary", icon=":material/undo:"
        )


def _file(attempt: Attempt, key: str, name: str, description: str, role: str) -> None:
    def apply() -> None:
        if st.session_state[key]:
            attempt.set_file_role(name, st.session_state[key])

    st.session_state[key] = role or None
    st.selectbox(
        f"**{markdown_text(shorten(name, 50))}** ({description}) holds",
        list(FILE_ROLES),
        format_func=lambda role: f"{role}: {FILE_ROLES[role]}",
        key=key,
        on_change=apply,
        placeholder="Choose its role",
    )


def _evidence(attempt: Attempt, key: str) -> None:
    def keep_the_others() -> None:
        left_out = st.session_state[key]
        attempt.correct(evidence=[code for code in attempt.evidence if code not in left_out] if left_out else None)

    st.multiselect(
        "Leave out annotations with these evidence codes (IEA marks those that no curator checked)",
        list(attempt.evidence),
        format_func=lambda code: f"{code} ({attempt.evidence.get(code, 0):,})",
        key=key,
        on_change=keep_the_others,
        placeholder="Keep them all",
    )


def _rule(attempt: Attempt, key: str, rule: str) -> None:
    st.session_state[key] = rule
    st.radio(
        "A row that has a label also has",
        list(RULES),
        format_func=RULES.__getitem__,
        key=key,
        horizontal=True,
        on_change=lambda: attempt.correct(rule=st.session_state[key]),
    )


def _columns(attempt: Attempt, key: str, names: list[str]) -> None:
    def apply() -> None:
        edits = st.session_state[key]["edited_rows"]
        attempt.set_column_roles({names[int(row)]: edit["role"] for row, edit in edits.items() if edit.get("role")})

    seen = [attempt.columns[name] for name in names]
    table = pd.DataFrame(
        {
            "column": names,
            "role": [role for role, _ in seen],
            "some values": ["  ·  ".join(shorten(value, 30) for value in values) for _, values in seen],
        }
    )
    meanings = "  \n".join(f"**{role}**: {meaning}" for role, meaning in COLUMN_ROLES.items())
    hidden = len(attempt.columns) - len(names)
    st.caption(
        "Double-click a column's role to change it."
        + f" {hidden:,} columns in the middle are not listed." * (hidden > 0),
        help=meanings,
    )
    st.data_editor(
        table,
        key=key,
        on_change=apply,
        hide_index=True,
        disabled=["column", "some values"],
        height="auto" if len(names) <= 8 else 300,
        column_config={"role": st.column_config.SelectboxColumn(options=list(COLUMN_ROLES), required=True, width=90)},
    )


def _run_of_columns(attempt: Attempt, key: str, names: list[str]) -> None:
    def apply() -> None:
        every = list(attempt.columns)
        start, end = sorted(every.index(st.session_state[f"{key}-{side}"]) for side in ("from", "to"))
        attempt.set_column_roles(dict.fromkeys(every[start : end + 1], st.session_state[f"{key}-role"]))
        attempt.revision += 1

    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        st.selectbox("Or set all from", names, key=f"{key}-from")
        st.selectbox("through", names, len(names) - 1, key=f"{key}-to")
        st.selectbox("to the role", list(COLUMN_ROLES), list(COLUMN_ROLES).index("label"), key=f"{key}-role")
        st.form_submit_button("Set", on_click=apply)

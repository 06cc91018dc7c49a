"""A visitor's corrections to how their files are read, and the controls that make them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from hmlc_core.formats.guessing.dialects import DELIMITERS
from hmlc_core.schema import CHILD_FIRST, FILE_ROLES, FileSchema, Kind
from hmlc_dashboard.drawing.escaping import markdown_text, shorten
from hmlc_dashboard.views.data.preview import Preview
from hmlc_dashboard.visitor import storage

__all__ = ["Corrections", "file_controls", "label_controls"]

MOST_FILES = 20
RULES = {"and": "all its parents (AND)", "or": "one parent (OR)"}
LIST_SEPARATORS = {
    ";": "a; b",
    ",": "a, b",
    "|": "a | b",
    "#": "a # b",
    " ": "a b (spaces)",
    "\n": "one a line",
    "": "one label a cell",
}
PATH_SEPARATORS = {sign: f"parent{sign}child" for sign in ("/", " > ", "::", "--", ".", "\\")} | {"": "not paths"}
DECIMALS = {".": "1,234.5 (point)", ",": "1.234,5 (comma)"}
ENCODING_NAMES = {
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "mac_roman": "Western European (Mac)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB18030)",
    "big5": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}


@dataclass(frozen=True)
class Corrections:
    """The options of ``load`` for the files in one slot. They are kept on disk, so that a reload keeps them."""

    folder: str
    slot: str

    @property
    def options(self) -> dict[str, Any]:
        return storage.read(self.folder, f"corrections {self.slot}", {})

    def update(self, **options: Any) -> None:
        """Replace some options. None leaves one to the files again."""
        stated = {name: value for name, value in (self.options | options).items() if value not in (None, {})}
        storage.write(self.folder, f"corrections {self.slot}", stated or None)

    def set_columns(self, roles: Mapping[str, str]) -> None:
        self.update(columns=self.options.get("columns", {}) | dict(roles))

    def reset(self) -> None:
        """Go back to what the files alone suggest."""
        storage.write(self.folder, f"corrections {self.slot}", None)


def file_controls(preview: Preview, corrections: Corrections) -> None:
    """Each file's role, and how its text or workbook is read."""
    files = preview.schema.files
    for place, file in enumerate(files[:MOST_FILES]):
        _file_role(corrections, f"role-{place}-{corrections.slot}", file)
    with st.container(horizontal=True):
        if books := [file for file in files if len(file.sheets) > 1]:
            _option(corrections, "sheet", "Sheet", {name: name for name in books[0].sheets}, books[0].sheet or None)
        if encoded := [file for file in files if file.encoding and not file.encoding.startswith("utf")]:
            _option(corrections, "encoding", "Text encoding", ENCODING_NAMES, encoded[0].encoding)
        tables = [file for file in files if file.kind is Kind.DELIMITED and file.role != "ignore"]
        if tables:
            found = next((file for file in tables if file.role in ("data", "train")), tables[0]).delimiter
            _option(corrections, "delimiter", "Between the columns", DELIMITERS, found or None, "nothing")
        has_numbers = any(role == "number" for role, _ in preview.columns.values())
        if has_numbers and (tables or preview.unclear == "decimal" or "decimal" in corrections.options):
            _option(corrections, "decimal", "Numbers are written", DECIMALS, None, "as each column shows")


def label_controls(preview: Preview, corrections: Corrections) -> None:
    """How the cells are split into labels and paths, which annotations count, and the rule."""
    data = preview.data
    schema = preview.schema
    style = schema.list_style
    roles = {role for role, _ in preview.columns.values()}
    with st.container(horizontal=True):
        if "label list" in roles and style.style != "native":
            is_found = schema.rows.lists and style.style == "separated"
            found = (style.separator.strip() or style.separator) if is_found else None
            meaning = "What stands between the labels of one row. You can also type another sign."
            _option(corrections, "list_separator", "Lists of labels", LIST_SEPARATORS, found, "as found", meaning)
        if roles & {"label list", "label"} and "level" not in roles and not schema.having("hierarchy", CHILD_FIRST):
            found = None if data is None else schema.path_separator
            meaning = "Labels that are paths make a hierarchy: a/b lies under a. You can also type another sign."
            _option(corrections, "path_separator", "Paths in labels", PATH_SEPARATORS, found, "as found", meaning)
    if preview.evidence:
        _evidence(preview.evidence, corrections)
    if data is not None and data.hierarchy is not None and not data.hierarchy.is_tree:
        key = f"rule-{corrections.slot}"
        st.session_state[key] = data.rule
        st.radio(
            "A row that has a label also has",
            list(RULES),
            format_func=RULES.__getitem__,
            key=key,
            horizontal=True,
            on_change=lambda: corrections.update(rule=st.session_state[key]),
        )


def _option(
    corrections: Corrections,
    name: str,
    label: str,
    choices: Mapping[str, str],
    found: str | None,
    placeholder: str | None = None,
    meaning: str | None = None,
) -> None:
    """A choice that shows what the visitor stated, or else what was found. A separator may be typed too."""
    key = f"{name}-{corrections.slot}"
    value = corrections.options.get(name, found)
    # Streamlit takes an empty choice for no choice, so the box holds each one's text.
    shown = {**choices, **({value: value} if value is not None and value not in choices else {})}
    meant = {text: choice for choice, text in shown.items()}
    st.session_state[key] = shown.get(value)
    st.selectbox(
        label,
        list(meant),
        key=key,
        help=meaning,
        placeholder=placeholder,
        width=250,
        accept_new_options=name.endswith("_separator"),
        on_change=lambda: corrections.update(**{name: meant.get(st.session_state[key], st.session_state[key])}),
    )


def _file_role(corrections: Corrections, key: str, file: FileSchema) -> None:
    def apply() -> None:
        """The columns' corrections go, since the file's columns may now mean something else."""
        if role := st.session_state[key]:
            corrections.update(roles=corrections.options.get("roles", {}) | {file.name: role}, columns=None)

    st.session_state[key] = file.role or None
    st.selectbox(
        f"**{markdown_text(shorten(file.name, 50))}** ({file.kind}) holds",
        list(FILE_ROLES),
        format_func=lambda role: f"{role}: {FILE_ROLES[role]}",
        key=key,
        on_change=apply,
        placeholder="Choose its role",
    )


def _evidence(counts: dict[str, int], corrections: Corrections) -> None:
    key = f"evidence-{corrections.slot}"

    def keep_the_others() -> None:
        left_out = st.session_state[key]
        corrections.update(evidence=[code for code in counts if code not in left_out] if left_out else None)

    st.session_state[key] = [code for code in counts if code not in corrections.options.get("evidence", counts)]
    st.multiselect(
        "Leave out annotations with these evidence codes (IEA marks those that no curator checked)",
        list(counts),
        format_func=lambda code: f"{code} ({counts.get(code, 0):,})",
        key=key,
        on_change=keep_the_others,
        placeholder="Keep them all",
    )

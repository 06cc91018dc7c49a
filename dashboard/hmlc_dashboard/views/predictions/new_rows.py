"""Apply a model of the open data set to uploaded rows, or to its test rows."""

import pandas as pd
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_core.errors import InputError
from hmlc_core.experiments.fitting import check_learnable
from hmlc_core.formats.row_text import table_values
from hmlc_core.predictions.new_rows import NewRows, encoder_of, read_new_rows
from hmlc_core.predictions.predictions import predict_rows
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.predictions import explanation, model_choice, results
from hmlc_dashboard.visitor import address, state
from hmlc_dashboard.visitor.kept_files import Slot
from hmlc_dashboard.widgets.page import download_table, line
from hmlc_dashboard.widgets.row_view import show_row, show_values
from hmlc_dashboard.widgets.uploader import KeptFile, read_once, uploader

SLOT = "new-rows"
TYPED_FILE = "typed-row.csv"
MOST_TYPED_COLUMNS = 6


def show(data: Dataset) -> list[str]:
    """Draw the tab."""
    try:
        check_learnable(data)
    except InputError as error:
        st.info(markdown_text(error))
        return []
    roles = encoder_of(data).roles
    main, side = st.columns([2, 1], gap="medium")
    with main:
        files = _upload(roles)
        new = _read(data, files) if files else None
    with side:
        model, python = model_choice.choose(data, waiting_place=main)
        if model is None:
            return []
        has_rows = new if files else len(data.test_rows)
        if has_rows:
            result = predict_rows(model.estimator, data, new)
            name = files[0].name.partition(".")[0] if files else f"{data.name}-test"
            results.downloads(result, name)
            if new and new.table is not None:
                results.download_labelled(data, files, result, name)
        model_choice.downloads(data, model)
    if not has_rows:
        if not files:
            main.info("There are too few rows to hold one out for testing. Drop a file of new rows.")
        return []
    with main:
        row, features, truth = _new_row(new, roles) if new else _test_row(data)
        results.one_row(data, result, row, model.settings.get("t"), truth)
        explanation.show(data, model, features)
    rows = f", hc.read_new_rows(data, {', '.join(repr(file.name) for file in files)})" if files else ""
    return [*python, f"predictions = hc.predict_rows(model, data{rows})", results.SAVING]


def _upload(roles: dict[str, str]) -> list[KeptFile]:
    columns = list(roles)
    wanted = f"the same {counted(len(columns), 'feature column')}, in any order"
    if len(columns) <= 3:
        quoted = ", ".join(f"“{markdown_text(name)}”" for name in columns)
        wanted = f"the column{'s' if len(columns) > 1 else ''} {quoted}"

    def forget_typed_row() -> None:
        """A dropped file takes its place."""
        slot = Slot(state.name(), SLOT)
        slot.keep_only([file for file in slot.files() if file.name != TYPED_FILE])
        address.put(row=None, why=None)

    with line("bottom"):
        files = uploader(
            f"**New rows** with {wanted}",
            SLOT,
            on_change=forget_typed_row,
            help="A table, an ARFF file or a LIBSVM file. Label columns are not needed.",
        )
        if not files:
            heading = columns if "id" in columns else ["id", *columns]
            download_table(pd.DataFrame(columns=heading), "new-rows", "Empty table")
    if "text" in roles.values() and len(roles) <= MOST_TYPED_COLUMNS and all(file.name == TYPED_FILE for file in files):
        _type_row(roles)
    return files


def _type_row(roles: dict[str, str]) -> None:
    """A box for each column. The row is kept and read as a dropped file is."""
    with st.form("typed-row", border=False), line("bottom"):
        cells = {
            name: st.text_input(
                markdown_text(name),
                placeholder="Or type a row to try" if role == "text" else None,
                width="stretch" if role == "text" else 110,
            )
            for name, role in roles.items()
        }
        is_sent = st.form_submit_button("Predict")
    if is_sent and any(cell.strip() for cell in cells.values()):
        try:
            content = pd.DataFrame([{"id": "typed row"} | cells]).to_csv(index=False)
            Slot(state.name(), SLOT).add(TYPED_FILE, content.encode())
        except InputError as error:
            st.error(markdown_text(error))
            return
        address.put(row=None, why=None)
        st.rerun()


def _read(data: Dataset, files: list[KeptFile]) -> NewRows | None:
    try:
        new = read_once(read_new_rows, files, data)
    except InputError as error:
        st.error(markdown_text(error))
        return None
    if new.notes:
        st.caption("  \n".join(map(markdown_text, new.notes)))
    return new


def _test_row(data: Dataset) -> tuple:
    """Choose and show a test row. Returns its place among them, its features and its true labels."""
    names = [data.row_titles[row] for row in data.test_rows]
    place = results.choose_row("**Row** among the test rows, until you drop a file", names)
    row = int(data.test_rows[place])
    fair = for_scoring(data)
    show_row(data, row)
    if (fair.Y[row] != data.Y[row]).nnz:
        st.caption("This row is judged without the edits that a model suggested.")
    return place, data.X[[row]], fair.Y[row]


def _new_row(new: NewRows, roles: dict[str, str]) -> tuple:
    row = results.choose_row("**Row** of your file", new.row_names)
    if new.table is not None:
        used = new.table.iloc[[row], [place for place, name in enumerate(new.table.columns) if str(name) in roles]]
        show_values(table_values(used, 0, roles), [name for name, role in roles.items() if role == "text"])
    return row, new.X[[row]], None

"""A line for each label, on how well it is predicted."""

import pandas as pd
import streamlit as st


def label_report_table(report: pd.DataFrame, names: dict[str, str], key: str) -> str | None:
    """Draw the lines of the labels that were true or predicted at all. Returns the label whose line was clicked."""
    report = report.dropna(subset="f1")
    table = report.assign(taken_for=report.taken_for.map(names)).rename(names).reset_index()
    column = st.column_config
    columns = {
        "label": column.Column("Label", width=190),
        "rows": column.Column("Rows", help="How many of the rows truly have it."),
        "precision": column.NumberColumn(
            "Precision", help="The share of its predictions that are true.", format="%.2f"
        ),
        "recall": column.NumberColumn("Recall", help="The share of its rows that get it.", format="%.2f"),
        "f1": column.NumberColumn("F1", help="The harmonic mean of the two.", format="%.2f"),
        "taken_for": column.Column("Taken for", help="The wrong label that most often stands in its place."),
    }
    clicked = st.dataframe(
        table,
        column_config=columns,
        hide_index=True,
        height="content" if len(table) < 6 else 215,
        placeholder="",
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
    ).selection.cells
    return report.index[clicked[0][0]] if clicked else None

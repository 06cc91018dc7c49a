"""Suggestions that say the same thing, decided together."""

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from hmlc_core.formats.row_text import row_text
from hmlc_core.wording import counted
from hmlc_dashboard.views.review.suggestions import Suggestions
from hmlc_dashboard.visitor import address
from hmlc_dashboard.widgets.editing import make_edits, undo_bar
from hmlc_dashboard.widgets.page import line

MOST_GROUPS = 300
MOST_ROWS = 500


def show(suggestions: Suggestions, wanted: NDArray[np.bool_]) -> None:
    """A choice of group, then its rows, each with a tick."""
    issues = suggestions.issues.assign(group=suggestions.groups)[wanted & suggestions.open_entries()]
    if not len(issues):
        st.success("There is no open suggestion here.", icon=":material/done_all:")
        undo_bar()
        return
    with line("bottom", gap="medium"):
        members = issues[issues["group"] == _chosen_group(suggestions, issues)]
        least = address.number("least", min(50, int(100 * members["probability"].max())), 0, 100)
        st.slider(
            "Tick those with a chance of at least", 0, 100, format="%d%%", width=250, **address.bind("least", least)
        )
    buttons = line(gap="xsmall")
    ticked = _ticked(suggestions, members.head(MOST_ROWS), least / 100)
    with buttons:
        # These are read in the body, not in a callback, so that a tick just before the click counts.
        accept = st.button(f"Accept {len(ticked):,} ticked", key="Accept-group", disabled=not ticked, type="primary")
        reject = st.button(f"Reject {len(ticked):,} ticked", key="Reject-group", disabled=not ticked)
        if accept or reject:
            make_edits(suggestions.decisions(ticked, accept=accept))
            address.put(group=None, least=None)
            st.rerun()
        undo_bar()
    if len(members) > MOST_ROWS:
        st.caption(f"These are the likeliest {MOST_ROWS} of {len(members):,}. The others follow once they are decided.")


def _chosen_group(suggestions: Suggestions, issues: pd.DataFrame) -> int:
    """The address names a group by one of its entries. Groups rank by their likely errors, and single rows go last."""
    by_group = (issues["probability"] ** 2).groupby(issues["group"])
    sizes = by_group.transform("size")
    firsts = issues.assign(has_several=sizes > 1, promise=by_group.transform("sum")).drop_duplicates("group")
    ranked = firsts.sort_values(["has_several", "promise"], ascending=False)
    chosen = issues.at[address.get("group", int(ranked.index[0]), among=issues.index), "group"]
    entry = int(firsts["group"].eq(chosen).idxmax())
    titles = {
        issue.Index: f"{suggestions.title(issue)} · {counted(sizes[issue.Index], 'row')}"
        for issue in ranked.loc[[*ranked.index[:MOST_GROUPS], entry]].itertuples()
    }
    choice = address.bind("group", entry, resets=("least",))
    st.selectbox("Suggestion, the most promising first", titles, format_func=titles.__getitem__, **choice)
    return chosen


def _ticked(suggestions: Suggestions, members: pd.DataFrame, least: float) -> list[int]:
    table = pd.DataFrame(
        {
            "ticked": members["probability"] >= least,
            "chance": members["probability"].clip(upper=0.99) * 100,
            "row": members["row_name"],
            "what it holds": [row_text(suggestions.data, row, 300) for row in members["row"]],
            "reason": members["reason"],
        }
    )
    config = {
        "ticked": st.column_config.CheckboxColumn(width=78),
        "chance": st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100, width=110),
        "row": st.column_config.TextColumn(width=190),
        "what it holds": st.column_config.TextColumn(width=470),
    }
    key = f"group-rows-{hash((least, *members.index))}"
    edited = st.data_editor(table, hide_index=True, column_config=config, disabled=table.columns[1:], key=key)
    return edited.index[edited["ticked"]].tolist()

"""The widgets that go with a run wherever it is shown: its rule, and its downloads."""

from typing import Any

import streamlit as st

from dashboard import address
from dashboard.player.component import position
from dashboard.player.offline import offline_page
from dashboard.player.scene import Scene
from dashboard.story.case import Case
from hmlc_core.condense.steps import trace, trace_table

__all__ = ["download_page", "download_trace", "rule_choice"]

_BUTTON: dict[str, Any] = {"on_click": "ignore", "icon": ":material/download:"}


def rule_choice(default: str, **options: Any) -> str:
    """AND or OR."""
    rule = address.get("rule", default, among=("and", "or"))
    about = "AND: all of its parents must be selected. OR: one of them is enough."
    bound = address.bind("rule", rule, resets=("step", "focus"))
    st.segmented_control(
        "Parents needed", ["and", "or"], format_func=str.upper, required=True, help=about, **bound, **options
    )
    return rule


def download_page(scene: Scene, title: str) -> None:
    """The player as one file."""
    now = position(scene)
    about = "One HTML file that plays in any browser, with no server and no network."
    st.download_button(
        "Offline player", lambda: offline_page(scene, now, title), "cssag.html", "text/html", help=about, **_BUTTON
    )


def download_trace(case: Case, L: int | None, t: float | None) -> None:
    """The steps as a table."""

    def content() -> bytes:
        from hmlc_core.formats.csv_export import table_csv

        return table_csv(trace_table(trace(case.scores, case.hierarchy, L, t, case.rule), case.names))

    about = "One line for each step up to L and t, for a worksheet."
    st.download_button("Steps as a table", content, "cssag-steps.csv", "text/csv", help=about, **_BUTTON)

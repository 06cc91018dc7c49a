"""The Predictions page."""

from hmlc_dashboard.views.predictions import new_rows, own_scores
from hmlc_dashboard.visitor import state
from hmlc_dashboard.widgets.choice import tabs
from hmlc_dashboard.widgets.page import heading, python_lines

# Each draws its tab and returns the Python that gives its result.
TABS = {"Apply a model": new_rows.show, "Repair your own scores": own_scores.show}


def show() -> None:
    """Draw the page."""
    heading("Predictions", "How good is the model, which labels does each row get, and why?")
    data = state.current()
    title, tab = tabs(TABS, "" if data.scores is None else "Repair your own scores")
    with tab:
        if lines := TABS[title](data):
            python_lines(data, *lines)

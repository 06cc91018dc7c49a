"""The Review page."""

from hmlc_dashboard.widgets.page import heading

__all__ = ["show"]


def show() -> None:
    """Draw the page."""
    heading("Review", "Which rows are labelled wrongly, and what have I changed?")

"""Colours. The accents follow Okabe and Ito's palette for colour-blind readers, and work on light and dark."""

BLUE = "#2b7bd0"
ORANGE = "#e69f00"
GREEN = "#009e73"
PINK = "#cc79a7"
SKY = "#56b4e9"
RED = "#d55e00"
PURPLE = "#8b6fd6"
OLIVE = "#a3a01b"
GREY = "#8a93a3"
CATEGORIES = [BLUE, ORANGE, GREEN, PINK, SKY, RED, PURPLE, OLIVE]

# In a player's figure these two stand for the page's background and text, whichever theme is on.
PAPER = "#fffffe"
INK = "#1f2430"

STREAMLIT_OPTIONS = {
    "theme.baseFontSize": 15,
    "theme.baseRadius": "6px",
    "theme.headingFontSizes": ["1.6rem", "1.3rem", "1.12rem", "1rem", "1rem", "1rem"],
    "theme.headingFontWeights": [650, 650, 600, 600, 600, 600],
    "theme.chartCategoricalColors": CATEGORIES,
    "theme.light.primaryColor": "#1f6cc0",
    "theme.light.textColor": INK,
    "theme.light.backgroundColor": "#ffffff",
    "theme.light.secondaryBackgroundColor": "#f3f5f9",
    "theme.dark.primaryColor": "#3d8be0",
    "theme.dark.textColor": "#e7eaf0",
    "theme.dark.backgroundColor": "#12161e",
    "theme.dark.secondaryBackgroundColor": "#1d232f",
}


def tint(colour: str, opacity: float) -> str:
    """A translucent form of a ``#rrggbb`` colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"

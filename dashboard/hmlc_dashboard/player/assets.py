"""The player's script and style."""

from pathlib import Path

from hmlc_dashboard.drawing.theme import CSS_VARIABLES

__all__ = ["script", "style"]

_HERE = Path(__file__).parent


def script() -> str:
    """The player as one JavaScript module. player.js comes first, since other files add to its ``PARTS``."""
    files = sorted(_HERE.glob("*.js"), key=lambda file: (file.stem != "player", file.stem))
    return "\n".join(file.read_text("utf-8") for file in files)


def style() -> str:
    """The player's CSS."""
    return f".hmlc-player {{ {CSS_VARIABLES} }}\n{(_HERE / 'player.css').read_text('utf-8')}"

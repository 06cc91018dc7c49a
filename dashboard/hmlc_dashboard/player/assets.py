"""The player's script and style, and Plotly's script from the installed package."""

from importlib import metadata, util
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route

__all__ = ["PLOTLY_FILE", "PLOTLY_URL", "plotly_route", "script", "style"]

_HERE = Path(__file__).parent
_PLOTLY = util.find_spec("plotly")
assert _PLOTLY is not None and _PLOTLY.origin is not None
PLOTLY_FILE = Path(_PLOTLY.origin).parent / "package_data" / "plotly.min.js"
PLOTLY_URL = f"player/plotly-{metadata.version('plotly')}.min.js"


def plotly_route() -> Route:
    """Serve Plotly from this server. Its address holds its version, so browsers may keep it."""

    def plotly(_request: Request) -> FileResponse:
        return FileResponse(PLOTLY_FILE, headers={"Cache-Control": "public, max-age=31536000, immutable"})

    return Route(f"/{PLOTLY_URL}", plotly)


def script() -> str:
    """The player as one JavaScript module."""
    return "\n".join((_HERE / f"{name}.js").read_text("utf-8") for name in ("canvas", "picture", "quiz", "player"))


def style() -> str:
    """The player's CSS."""
    return (_HERE / "player.css").read_text("utf-8")

"""The ``hmlc`` command."""

import argparse
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import metadata
from pathlib import Path
from typing import Any

from hmlc_core.errors import InputError

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def main() -> None:
    """Open the data set, if one is given, and serve the dashboard until interrupted."""
    parser = argparse.ArgumentParser(prog="hmlc", description="Explore multi-label data and its label hierarchy.")
    parser.add_argument("sources", nargs="*", metavar="NAME | FILE", help="a sample, a catalog name, or data files")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens it to your network (default: %(default)s)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument("--version", action="version", version=f"hmlc {metadata.version('hmlc')}")
    arguments = parser.parse_args()
    if arguments.port is not None and not 0 < arguments.port < 65536:
        parser.error("--port must be between 1 and 65535")
    # Visitors are the parallelism here. Threads inside their small matrix products would only get in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A visitor who computes then holds up the others' requests for a millisecond at a time, not five.
    sys.setswitchinterval(0.001)
    try:
        if arguments.sources:
            _open(arguments.sources)
        _serve(arguments.host, arguments.port, open_browser=not arguments.no_browser)
    except InputError as error:
        sys.exit(f"hmlc: {error}")
    except KeyboardInterrupt:
        pass


def _open(sources: list[str]) -> None:
    from hmlc_core.datasets.loading import load
    from hmlc_dashboard.visitor import startup

    startup.given = load(*sources)


def _serve(host: str, port: int | None, *, open_browser: bool) -> None:
    import streamlit as st
    from starlette.responses import RedirectResponse
    from starlette.routing import Route

    from hmlc_dashboard.drawing import theme
    from hmlc_dashboard.player.assets import plotly_route
    from hmlc_dashboard.visitor import startup

    @asynccontextmanager
    async def announce(_app: Any) -> AsyncIterator[None]:
        name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{st.get_option('server.port')}"
        print(f"hmlc is at {address} (Ctrl+C stops it)", flush=True)
        startup.begin()
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        yield

    config = {
        "server.address": host,
        # Otherwise any site could read a local server by pointing its own name at this machine.
        "server.allowedHosts": [*_LOOPBACK] if host in _LOOPBACK else [],
        "server.headless": True,
        "server.showEmailPrompt": False,
        "server.fileWatcherType": "none",
        "server.maxUploadSize": 200,
        "browser.gatherUsageStats": False,
        # Streamlit's own greeting asks an outside service for this machine's address.
        "logger.hideWelcomeMessage": True,
        "runner.magicEnabled": False,
        # A full collection after every rerun would cost more than the rerun.
        "runner.postScriptGC": False,
        "client.toolbarMode": "viewer",
        "client.showErrorLinks": False,
        # Its table export would let a user's text start a spreadsheet formula; ours does not.
        "client.disableDataExport": True,
        **theme.STREAMLIT_OPTIONS,
        **({"server.port": port} if port else {}),
    }
    # Streamlit serves the first page at the root only.
    first_page = Route("/hierarchy", lambda request: RedirectResponse(f"./?{request.url.query}"))
    st.App(Path(__file__).parents[1] / "app.py", routes=[plotly_route(), first_page], lifespan=announce).run(
        config=config
    )


if __name__ == "__main__":
    main()

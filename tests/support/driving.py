"""Start ``hmlc`` and drive it in Chromium. The browser tests and the benchmarks share this."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import ascii_letters
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright

# The headless shell draws pages as the full browser does, for a third less work.
_BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("HMLC_CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
HMLC = (sys.executable, "-m", "hmlc_dashboard.cli.main", "--no-browser")


@dataclass(frozen=True)
class Server:
    """A running server on loopback."""

    url: str
    port: int
    process: subprocess.Popen[bytes]


@contextmanager
def serve(
    *arguments: str,
    command: Sequence[str] = HMLC,
    port_flag: str = "--port",
    port: int | None = None,
    work: Path | None = None,
    **options: Any,
) -> Iterator[Server]:
    """Run a server until the block ends, by default on a free port and with an empty folder for kept work.

    ``options`` go to ``Popen``.
    """
    port, scratch = port or free_port(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    options["env"] = {**options.get("env", os.environ), "HMLC_WORK": str(work or scratch.name)}
    process = subprocess.Popen([*command, *arguments, port_flag, str(port)], stdout=subprocess.DEVNULL, **options)
    try:
        deadline = time.monotonic() + 300
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("The server did not start.")
            time.sleep(0.01)
        yield Server(f"http://127.0.0.1:{port}", port, process)
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()
        scratch.cleanup()


def free_port() -> int:
    """A port on loopback that nothing listens on."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def chromium() -> Iterator[Browser]:
    """The machine's own Chromium, headless. It reaches only loopback."""
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        arguments = ["--disable-gpu", "--disable-quic", loopback_only]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)
        yield browser
        browser.close()


def settle(page: Page) -> None:
    """Wait until the script has finished and every player has drawn and reported, and it stays so for a moment."""
    page.wait_for_function(
        """mark => {
            const idle = document.querySelector('[data-testid=stApp][data-test-script-state=notRunning]')
                    ?.querySelector('.hmlc-heading, .st-key-unexpected-error')
                && !document.querySelector('[data-testid=stSkeleton], .hmlc-player:not([data-step]), [data-reporting]');
            window[mark] = idle ? window[mark] ?? performance.now() : null;
            return idle && performance.now() - window[mark] > 300;
        }""",
        arg=f"idle since {time.monotonic()}",
        polling=30,
        timeout=120_000,
    )


def dense_example_link() -> str:
    """The Learn page with 60 labels under as many of the earlier ones as 4,000 characters allow: 1,539 edges."""
    names = (ascii_letters + "αβγδεζηθ")[:60]
    lines = [f"{name}={k % 9 + 1} under {','.join(names[max(0, k - 38) : k])}" for k, name in enumerate(names)]
    return "learn?" + urlencode({"lesson": "own", "example": "\n".join(["a=1", *lines[1:]])})


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0

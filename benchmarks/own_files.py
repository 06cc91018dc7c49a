"""The commands and the pages on CSV files in the shapes that users bring, at full size and at a tenth of it."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from benchmarks import shapes
from benchmarks.timing import Result, seconds
from tests.support.driving import chromium, serve, settle

SHAPES = {
    "100,000 texts": shapes.texts,
    "20,000 embeddings": shapes.embeddings,
    "A category of 50,000 values": shapes.categories,
}
PAGES = ("Hierarchy", "Co-occurrence", "Diagnostics", "Compare", "Predictions")
SETTLING = 0.3  # seconds for which ``settle`` watches a finished page


def run() -> Iterator[Result]:
    """Wall time, as a user waits it."""
    with TemporaryDirectory() as folder, chromium() as browser:
        for name, shape in SHAPES.items():
            measured = []
            for share in (0.1, 1):
                file = Path(folder, "rows.csv")
                shape(share).to_csv(file, index=False)
                measured.append(_commands(file) | _pages(browser, file))
            tenth, whole = measured
            for work, taken in whole.items():
                yield Result(f"{name}: {work}", taken, "a tenth of the rows", tenth[work])


def _commands(file: Path) -> dict[str, float]:
    model, labels = file.with_name("model.hmlc"), file.with_name("labels.csv")
    commands: dict[str, list[str | Path]] = {
        "`hmlc check`": ["check", file],
        "`hmlc train`, linear": ["train", file, "--method", "linear", "--output", model],
        "`hmlc predict`": ["predict", model, file, "--output", labels],
    }
    return {work: seconds(partial(_hmlc, arguments), 1) for work, arguments in commands.items()}


def _hmlc(arguments: list[str | Path]) -> None:
    ended = subprocess.run([sys.executable, "-m", "hmlc_dashboard.cli.main", *arguments], capture_output=True)
    if ended.returncode > 1 or b"Traceback" in ended.stderr:  # check ends with 1 for a serious finding
        raise RuntimeError(ended.stderr.decode())


def _pages(browser: Browser, file: Path) -> dict[str, float]:
    """From a click in the menu until the page has finished, on its first visit."""
    times = {}
    with serve(os.fspath(file)) as server, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{server.url}/data")
        settle(page)
        for title in PAGES:
            started = time.perf_counter()
            page.locator(".st-key-menu").get_by_role("link", name=title, exact=True).click()
            page.locator(".hmlc-heading h1", has_text=title).wait_for(timeout=120_000)
            settle(page)
            times[f"the {title} page"] = time.perf_counter() - started - SETTLING
    return times

"""Thirty visitors in one browser step and tune at once on one server, each checked against the library."""

import os
import statistics
import sys
import time
from collections.abc import Iterator
from functools import cache
from tempfile import NamedTemporaryFile

import numpy as np
import psutil
from playwright.sync_api import Page, expect

import hmlc_core as hc
from benchmarks.timing import Result
from tests.support.driving import chromium, drawn, serve, settle

VISITORS, ROUNDS = 30, 6
_X = (0, 1, 2)
_COUNTED = (sys.executable, "-m", "benchmarks.counted_server", "--no-browser")


def run() -> Iterator[Result]:
    data = hc.load("human_GO")
    model = cache(lambda x: hc.HeldOut(data, x=x).model())
    rows = data.test_rows[:VISITORS].tolist()
    with (
        NamedTemporaryFile("r") as fits,
        serve(command=_COUNTED, env=os.environ | {"HMLC_FITS": fits.name, "OPENBLAS_NUM_THREADS": "1"}) as server,
        chromium() as browser,
    ):
        process, faults = psutil.Process(server.process.pid), list[str]()
        pages = [browser.new_context(viewport={"width": 1280, "height": 720}).new_page() for _ in rows]
        for k, (page, row) in enumerate(zip(pages, rows, strict=True)):
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.goto(f"{server.url}/?row={row}&x={_X[k % 3]}&L={4 + k % 7}&m={20 + k}", wait_until="commit")
        for page in pages:
            settle(page)

        memory = []
        for turn in range(1, ROUNDS + 1):
            for page in pages:
                page.locator('[data-slider="L"]').press("ArrowRight")
                page.get_by_test_id("stSlider").first.get_by_role("slider").press("ArrowRight")
            for k, (page, row) in enumerate(zip(pages, rows, strict=True)):
                page.wait_for_url(f"**m={20 + k + turn}*")
                settle(page)
                for button in ("Next", "Last"):
                    page.get_by_role("button", name=button).click()
                fitted = model(_X[k % 3])
                psi = hc.select(
                    fitted.kept_scores(data.X[[row]], 20 + k + turn)[0], fitted.hierarchy_, 4 + k % 7 + turn
                )
                if sorted(drawn(page, "selected")) != np.flatnonzero(psi == 1).tolist():
                    faults.append(f"visitor {k} saw a wrong picture at {page.url}")
                faults += page.get_by_test_id("stException").all_inner_texts()
            memory.append(process.memory_info().rss / 2**20)
        checked = VISITORS * ROUNDS
        yield Result("Errors and wrong pictures", len(faults), "pictures checked", checked, "", "; ".join(faults[:3]))
        yield Result("Models fitted", len(fits.readlines()), "values of x in use", len(_X), "")
        half = ROUNDS // 2
        yield Result(f"Server memory after {ROUNDS} rounds", memory[-1], f"after {half}", memory[half - 1], "MiB")

        quiet = _rerun(pages[0])
        pages[1].goto(f"{server.url}/compare?data=eisen_GO")
        settle(pages[1])
        pages[1].get_by_role("button", name="Tune for me").click()
        stop = pages[1].get_by_role("button", name="Stop")
        expect(stop).to_be_enabled(timeout=60_000)
        busy = _rerun(pages[0])
        note = "" if stop.is_enabled() else "the other's work ended before the last of five"
        yield Result("A new m, while another visitor tunes on Compare", busy, "with nobody busy", quiet, note=note)


def _rerun(page: Page) -> float:
    times = []
    for _ in range(5):
        stage, started = page.query_selector(".hp-stage"), time.perf_counter()
        page.get_by_test_id("stSlider").first.get_by_role("slider").press("ArrowRight")
        page.wait_for_function("stage => !stage.isConnected", arg=stage)
        times.append(time.perf_counter() - started)
    return statistics.median(times)

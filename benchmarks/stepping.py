"""The Hierarchy page in a browser: steps, drags, reruns and the start, beside bare Streamlit."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.dragging import bare_app, drag_against_rerun
from benchmarks.timing import Result
from tests.support.driving import chromium, serve, settle

_BARE = "a bare Streamlit rerun"
_DRAGS = [("Step", "One step", range(1, 22)), ("L", "Dragging L", range(2, 20)), ("t", "Dragging t", range(15, 100, 4))]
# From the event that commits a control to the painted new picture.
_WATCH = """event => {
    const stage = document.querySelector(".hp-stage");
    window.redrawn = new Promise(done => document.addEventListener(event, () => {
        const started = performance.now();
        const look = () => stage.isConnected
            ? setTimeout(look)
            : requestAnimationFrame(() => setTimeout(() => done((performance.now() - started) / 1000)));
        look();
    }, { once: true, capture: true }));
}"""


def run() -> Iterator[Result]:
    with chromium() as browser:
        with serve() as server:
            reruns = {}
            for name, query in [("150 labels of eisen_GO", "data=eisen_GO&labels=150"), ("the default sample", "")]:
                for slider, work, stops in _DRAGS:
                    page = _open(browser, f"{server.url}/?{query}")
                    ours, reruns[name, slider] = drag_against_rerun(page, slider, "hierarchy", stops)
                    page.context.close()
                    yield Result(f"{work}, {name}", ours, _BARE, reruns[name, slider])
            rerun = reruns["150 labels of eisen_GO", "Step"]
            page = _open(browser, f"{server.url}/?data=eisen_GO")
            yield Result("A new row, eisen_GO", _choose_rows(page), f"{_BARE} of 150 labels", rerun)
            yield Result("A new m, eisen_GO", _drag_widget(page, 0), "the same", rerun)
            yield Result("A new x, eisen_GO", _drag_widget(page, 1), "the same", rerun, note="refits the model")
            page.context.close()
        starts = [
            (
                _start(browser, serve(), "[data-step]"),
                _start(browser, bare_app([{"data": [{"y": [1, 2]}]}]), ".scatterlayer .trace"),
            )
            for _ in range(5)
        ]
        ours, theirs = map(statistics.median, zip(*starts, strict=True))
        yield Result("From the command to the first picture", ours, "a one-chart Streamlit app", theirs)


def _open(browser: Browser, address: str) -> Page:
    page = browser.new_context(viewport={"width": 1440, "height": 900}).new_page()
    page.goto(address)
    settle(page)
    return page


def _choose_rows(page: Page) -> float:
    times = []
    for place in range(1, 8):
        page.get_by_role("combobox", name="Row").click()
        option = page.get_by_role("option").nth(place)
        option.hover()
        page.wait_for_timeout(300)
        page.evaluate(_WATCH, "pointerup")
        option.click()
        times.append(page.evaluate("redrawn"))
        settle(page)
    return statistics.median(times)


def _drag_widget(page: Page, which: int) -> float:
    box: Any = page.get_by_test_id("stSlider").nth(which).bounding_box()
    times = []
    for share in (0.1, 0.15, 0.2, 0.3, 0.35, 0.4, 0.45):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 0.66 * box["height"])
        page.mouse.down()
        page.wait_for_timeout(100)
        page.evaluate(_WATCH, "pointerup")
        page.mouse.up()
        times.append(page.evaluate("redrawn"))
        settle(page)
    return statistics.median(times)


def _start(browser: Browser, server: Any, picture: str) -> float:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page, started = context.new_page(), time.perf_counter()
        with server as running:
            page.goto(running.url, wait_until="commit")
            page.wait_for_function("picture => document.querySelector(picture)", arg=picture, timeout=120_000)
            return time.perf_counter() - started

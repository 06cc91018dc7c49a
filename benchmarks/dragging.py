"""Time a player's slider in the browser, beside a Streamlit rerun that redraws the same figures."""

import json
import os
import statistics
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page

from tests.support.driving import Server, serve

__all__ = ["bare_app", "drag_against_rerun"]

_BARE_APP = (
    *(sys.executable, "-m", "streamlit", "run", str(Path(__file__).with_name("bare_rerun.py"))),
    *("--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"),
)
# Each move starts just after one frame and ends once the next is painted, so it never takes less than a frame.
_PAINTED = "const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));"
_DRAG = f"""async (slider, [canvas, stops]) => {{
    {_PAINTED}
    const times = [], figures = [];
    slider.dispatchEvent(new PointerEvent("pointerdown", {{ bubbles: true }}));
    for (const stop of stops) {{
        await painted();
        const started = performance.now();
        slider.value = stop;
        slider.dispatchEvent(new Event("input", {{ bubbles: true }}));
        await painted();
        times.push(performance.now() - started);
        const layers = [...document.querySelectorAll(`[data-canvas=${{canvas}}] .hp-layer`)];
        const data = layers.flatMap(layer => layer.data).map(({{ uid, ...trace }}) => trace);
        figures.push(JSON.parse(JSON.stringify({{ data, layout: {{ ...layers[0].layout, meta: figures.length }} }})));
    }}
    return [times, figures];
}}"""
_RERUN = f"""async turns => {{
    {_PAINTED}
    const times = [];
    for (let turn = 1; turn <= turns; turn++) {{
        await new Promise(done => setTimeout(done, 200));
        await painted();
        const started = performance.now();
        document.querySelector("[data-testid=stButton] button").click();
        while (document.querySelector(".js-plotly-plot")?.layout?.meta !== turn % turns) {{
            if (performance.now() - started > 30_000) throw new Error("The figure was not redrawn.");
            await new Promise(done => setTimeout(done));
        }}
        await painted();
        times.push(performance.now() - started);
    }}
    return times;
}}"""


def drag_against_rerun(page: Page, slider: str, canvas: str, stops: Sequence[int]) -> tuple[float, float]:
    """The median seconds from input to painted figure, for the player and for the rerun. It leaves the page."""
    control = page.get_by_role("slider", name=slider, exact=True)
    control.scroll_into_view_if_needed()
    ours, figures = control.evaluate(_DRAG, [canvas, list(stops)])
    with bare_app(figures) as bare:
        page.goto(bare.url)
        page.locator(".js-plotly-plot .scatterlayer").wait_for(state="attached")
        theirs = page.evaluate(_RERUN, len(stops))
    return statistics.median(ours) / 1000, statistics.median(theirs) / 1000


@contextmanager
def bare_app(figures: list[Any]) -> Iterator[Server]:
    """Serve an app of one chart, whose button shows the next of the figures."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "figures.json"
        file.write_text(json.dumps(figures), "utf-8")
        with serve(command=_BARE_APP, port_flag="--server.port", env=os.environ | {"HMLC_FIGURES": str(file)}) as bare:
            yield bare

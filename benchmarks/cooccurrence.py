"""Building the co-occurrence graph, and dragging x and t on its page."""

from collections.abc import Iterator
from functools import partial

from skmultilearn.cluster import LabelCooccurrenceGraphBuilder

import hmlc_core as hc
from benchmarks.dragging import drag_against_rerun
from benchmarks.timing import Result, seconds
from tests.support.driving import chromium, serve, settle

DRAGS = [
    ("medical", "x", "graph", [*range(8), *range(6, -1, -1)]),
    ("human_compartments", "x", "graph", [*range(8), *range(6, -1, -1)]),
    ("delicious", "x", "graph", range(17, 28)),
    ("medical", "t", "confidences", range(5, 95, 6)),
]


def run() -> Iterator[Result]:
    builder = LabelCooccurrenceGraphBuilder(weighted=True, include_self_edges=False)
    for name in ("bibtex", "delicious"):
        data = hc.load(name)
        yield Result(
            f"Co-occurrence graph of {name}, x = 0",
            seconds(partial(hc.cooccurrence_graph, data, 0)),
            "scikit-multilearn-ng",
            seconds(partial(builder.transform, data.Y)),
            note="ours includes building the NetworkX graph; theirs gives a dict of edges",
        )
    with serve() as server, chromium() as browser:
        for name, slider, canvas, stops in DRAGS:
            with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                page = context.new_page()
                page.goto(f"{server.url}/cooccurrence?data={name}")
                settle(page)
                ours, rerun = drag_against_rerun(page, slider, canvas, stops)
            yield Result(f"Dragging {slider} on Co-occurrence, {name}", ours, "a bare Streamlit rerun", rerun)

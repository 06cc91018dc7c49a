"""Reading the co-occurrence figures in a browser."""

import re

_PLACES = """labels => labels.map(label => {
    const dot = label.querySelector("circle");
    return [dot.getAttribute("cx"), dot.getAttribute("cy"), +label.dataset.column];
})"""


def places(page, labels):
    """The label at each point of a small graph."""
    found = page.locator("[data-figure=graph] .co-label").evaluate_all(_PLACES)
    return {(x, y): labels[column] for x, y, column in found}


def drawn_edges(page, labels, pruned=False):
    """A small graph's solid edges, or its dotted ones."""
    at, which = places(page, labels), ".co-pruned" if pruned else ":not(.co-pruned)"
    paths = page.locator(f"[data-figure=graph] .co-edge{which}").evaluate_all(
        "all => all.map(p => p.getAttribute('d'))"
    )
    ends = re.findall(r"M(\d+) (\d+)L(\d+) (\d+)", "".join(paths))
    return {frozenset([at[x0, y0], at[x1, y1]]) for x0, y0, x1, y1 in ends}


def edges_of(graph):
    return set(map(frozenset, graph.edges))


def drawn_prediction(page):
    return set(page.locator(".co-bar.co-predicted").evaluate_all("bars => bars.map(bar => +bar.dataset.column)"))

"""Reading the co-occurrence figures in a browser."""

from itertools import pairwise


def drawn_edges(page, name, labels):
    at = places(page, labels)
    path = [
        at[x, y] if x else None for trace in traces(page, name) for x, y in zip(trace["x"], trace["y"], strict=True)
    ]
    return {frozenset(ends) for ends in pairwise(path) if None not in ends}


def edges_of(graph):
    return set(map(frozenset, graph.edges))


def drawn_prediction(page):
    (verdicts,) = traces(page, "verdicts", "confidences")
    marked = zip(verdicts["customdata"], verdicts["text"], strict=True)
    return {column for column, text in marked if "hit" in text or "false alarm" in text}


def traces(page, name, canvas="graph"):
    return page.locator(f"[data-canvas={canvas}]").evaluate(TRACES, name)


def places(page, labels):
    (dots,) = traces(page, "labels")
    return {(x, y): labels[column] for x, y, column in zip(dots["x"], dots["y"], dots["customdata"], strict=True)}


TRACES = "(canvas, name) => [...canvas.querySelectorAll('.hp-layer')].flatMap(l => l.data).filter(t => t.name == name)"

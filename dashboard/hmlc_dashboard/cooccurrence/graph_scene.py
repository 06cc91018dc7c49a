"""The graph beside what survives at x and who a label's neighbours are."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_core.wording import counted
from hmlc_dashboard.cooccurrence.drawing import draw_graph, graph_legend
from hmlc_dashboard.cooccurrence.excerpt import STRONGEST, Excerpt
from hmlc_dashboard.cooccurrence.panels import STYLE, curves, swatch
from hmlc_dashboard.drawing.escaping import html_text, shorten
from hmlc_dashboard.drawing.theme import BLUE, GREEN, GREY, ORANGE
from hmlc_dashboard.player.markup import box, canvas, slider, slot
from hmlc_dashboard.player.scene import Scene, Slider, When

__all__ = ["DEFAULT_X", "X_HELP", "graph_scene", "x_stops"]

DEFAULT_X = 2
X_HELP = "prune what is in ≤ x rows"
_LISTED = 12


def x_stops(excerpt: Excerpt, x: int = DEFAULT_X) -> list[int]:
    """Small steps, then ever wider ones until no edge is left; and ``x`` itself."""
    last = max(int((excerpt.coverage["edges"] > 0).sum()), 5)
    weakest_drawn = min(excerpt.shared[tuple(excerpt.edges.T)], default=0)
    low = range(16) if weakest_drawn <= 15 else [0, 1, 2, 3, 4, 5, 7, 10, 15]
    ladder = [*low, *(step * 10**power for power in range(7) for step in (20, 25, 30, 40, 50, 60, 80, 100, 120, 150))]
    return sorted({*ladder[: np.searchsorted(ladder, last) + 1], x})


def graph_scene(data: Dataset, excerpt: Excerpt, stops: Sequence[int]) -> Scene:
    """The upper half of the Co-occurrence page."""
    x = Slider("x", X_HELP, stops, DEFAULT_X, labels=list(map(str, stops)))
    graph = draw_graph(data, excerpt, stops)
    scene = Scene(canvases=[graph], sliders=[x], name="cooccurrence")
    _sentences(scene, data, excerpt, stops)
    _commonest_pairs(scene, data, excerpt)
    for node in range(len(excerpt.columns)):
        _neighbours(scene, data, excerpt, node, stops)
    main = box(
        "hp-main",
        slider(x),
        canvas(graph, "Labels, joined where they occur together"),
        graph_legend(excerpt),
        slot("sentence", "hp-sentence", live=True),
        f"<small>{_what_is_drawn(data, excerpt)}</small>",
    )
    chart = _survival(scene, data, excerpt, stops)
    side = box("hp-side", box("hp-card", slot("survival"), chart), slot("ranking", "hp-card hp-grow"))
    scene.html = STYLE + box("hp-stage", main, side, style="--reserved:max(165px, 100vh - 670px, 18vh)")
    return scene


def _survival(scene: Scene, data: Dataset, excerpt: Excerpt, stops: Sequence[int]) -> str:
    coverage = excerpt.coverage
    whole, table = coverage.iloc[0], coverage.iloc[np.minimum(stops, len(coverage) - 1)]
    for x, (edges, pairs, rows, labelsets) in zip(stops, table.itertuples(index=False), strict=True):
        lines = [
            (BLUE, "Rows that keep all their pairs", f"{pairs:.1%}"),
            (ORANGE, "Rows that keep their labelset", f"{rows:.1%}"),
            (GREEN, "Labelsets", f"{labelsets:,} of {whole['labelsets']:,.0f}"),
            (GREY, "Edges", f"{edges:,} of {whole['edges']:,.0f}"),
        ]
        entries = (box("co-entry", f"<span>{swatch(hue)}{what}</span><b>{value}</b>") for hue, what, value in lines)
        title = f"<h4>What survives at x = {x} <span>all {counted(len(data), 'row')}</span></h4>"
        scene.say("survival", {"x": x}, title + "".join(entries))
    shares = (table / whole.clip(lower=1)).round(4)
    series = {GREY: "edges", GREEN: "labelsets", ORANGE: "rows_with_labelset", BLUE: "rows_with_pairs"}
    ticks = range(0, len(stops), 1 if len(stops) < 9 else 5 if len(stops) < 33 else 10)
    return curves(
        scene,
        "What survives, against x",
        range(len(stops)),
        {colour: shares[column].tolist() for colour, column in series.items()},
        [{"x": x} for x in stops],
        {"tickvals": ticks, "ticktext": ["x = 0", *(f"{stops[tick]:,}" for tick in ticks[1:])]},
        {"range": [-0.05, 1.05], "tickvals": [0, 0.5, 1], "tickformat": ".0%"},
    )


def _sentences(scene: Scene, data: Dataset, excerpt: Excerpt, stops: Sequence[int]) -> None:
    coverage, drawn = excerpt.coverage, excerpt.shared[tuple(excerpt.edges.T)]
    every_edge = int(coverage["edges"].iloc[0])
    for x in stops:
        edges, rows = coverage[["edges", "rows_with_pairs"]].iloc[min(x, len(coverage) - 1)]
        shown = np.count_nonzero(drawn > x)
        said = (
            f"Pruning keeps <b>{edges:,.0f} of {counted(every_edge, 'edge')}</b>, the pairs seen more than"
            f" {counted(x, 'time')}, and {rows:.1%} of the rows lose no pair."
            if every_edge
            else "No two of these labels occur in one row, so there is no edge to prune."
        )
        hidden = f" {shown:,} edges are drawn; spokes hint at the {edges - shown:,.0f} hidden." * bool(shown < edges)
        scene.say("sentence", {"x": x}, said + hidden)


def _what_is_drawn(data: Dataset, excerpt: Excerpt) -> str:
    n, whole = len(excerpt.columns), excerpt.n_labels
    labels = "every label that occurs"
    if excerpt.centre is not None:
        labels = f"{_name(data, excerpt.centre, 30)} and its {n - 1} closest of {whole:,} labels"
    elif n < whole:
        labels = f"the {n} commonest of {whole:,} labels"
        labels += f" (skipping {excerpt.n_repeats} that nearly equal a child)" * bool(excerpt.n_repeats)
    thinned = 2 * len(excerpt.edges) < np.count_nonzero(excerpt.shared)
    return f"Drawn: {labels}{f'; the {STRONGEST} strongest ties of each, and the heaviest edges' if thinned else ''}."


def _commonest_pairs(scene: Scene, data: Dataset, excerpt: Excerpt) -> None:
    when = {"focus": -1}
    pairs = excerpt.edges
    counts = excerpt.shared[tuple(pairs.T)]
    top = np.argsort(-counts, kind="stable")[:_LISTED]
    scene.say("ranking", when, "<h4>Commonest pairs drawn <span>rows</span></h4>")
    scene.say("ranking", when, "<p><small>Click a label to see its neighbours.</small></p>")
    names = [" <b>+</b> ".join(_name(data, column, 42) for column in excerpt.columns[pair]) for pair in pairs[top]]
    _ranking(scene, when, [("", name) for name in names], counts[top].tolist(), counts.max(initial=1))


def _neighbours(scene: Scene, data: Dataset, excerpt: Excerpt, node: int, stops: Sequence[int]) -> None:
    column, row = excerpt.columns[node], excerpt.neighbours[node]
    when, count = {"focus": column}, data.counts[column]
    scene.say(
        "ranking",
        when,
        f"<h4>{_name(data, column, 80)} <span>{counted(count, 'row').replace(' ', '&nbsp;')}</span></h4><p><small>",
    )
    surviving = row.nnz - np.searchsorted(np.sort(row.data), stops, side="right")
    for number, run in groupby(zip(surviving.tolist(), stops, strict=True), key=lambda pair: pair[0]):
        span = [x for _, x in run]
        scene.say("ranking", when | {"x": (span[0], span[-1])}, f"{number:,}")
    listed = f"Top {_LISTED} by rows shared" if row.nnz > _LISTED else "Rows shared"
    rest = f" of {counted(row.nnz, 'neighbour')} kept. {f'{listed}:' * bool(row.nnz)}</small></p>"
    scene.say("ranking", when, rest)
    top = np.argsort(-row.data, kind="stable")[:_LISTED]
    entries = [
        (f" data-focus={other}" * (other in excerpt.columns), _name(data, other, 80)) for other in row.indices[top]
    ]
    _ranking(scene, when, entries, row.data[top].tolist(), count)


def _ranking(scene: Scene, when: When, entries: list[tuple[str, str]], counts: list[int], whole: int) -> None:
    """List (attributes, name) entries by falling count, with a cut above the first that x prunes."""
    above = None
    for (attributes, name), count in zip(entries, counts, strict=True):
        if count != above:
            scene.say("ranking", when | {"x": (count, above and above - 1)}, '<div class="co-cut">pruned</div>')
        bar = f'class="co-entry co-ranked" style="--p:{count / whole:.0%}"'
        scene.say("ranking", when, f"<div {bar}{attributes}><span>{name}</span>{count:,}</div>")
        above = count


def _name(data: Dataset, column: int, limit: int) -> str:
    return html_text(shorten(data.names[column], limit))

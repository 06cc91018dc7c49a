"""A graph whose names all fit, as SVG: its edges follow x, and a clicked label shows its own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hmlc_dashboard.cooccurrence.graph import LabelGraph
from hmlc_dashboard.cooccurrence.layout import Placement, footprints, place
from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.drawing.lettering import text_width, wrap
from hmlc_dashboard.drawing.theme import CATEGORIES, GREY
from hmlc_dashboard.player.scene import Figure

__all__ = ["SmallGraph", "frame_for", "small_graph"]

_FONT_SIZE = 13
_LINE_HEIGHT = 16
_MOST_LABELS = 64
_TIES = 3  # of each label, that place it
_MARGIN = 10
# Each frame, and the share of it that dots and names may cover. The player enlarges a small one.
_FRAMES = {(600, 380): 0.25, (840, 530): 0.52}


@dataclass(frozen=True, eq=False)
class SmallGraph:
    """A graph laid out in a frame. ``lines`` holds each node's name, wrapped."""

    graph: LabelGraph
    frame: tuple[int, int]
    placement: Placement
    radii: NDArray[np.float64]
    lines: list[list[str]]
    name_sizes: NDArray[np.float64]
    colours: list[str]

    def figure(self, *, clickable: bool = True) -> Figure:
        """The picture, for a scene with a variable x. The focus is a label's column."""
        figure = Figure("graph", self.frame[0] + 2 * _MARGIN, self.frame[1] + 2 * _MARGIN, min_scale=0.6)
        shared = self.graph.shared.toarray()
        self._edges(figure, np.argwhere(np.triu(shared)), shared, {"focus": -1})
        for node, column in enumerate(self.graph.columns.tolist() if clickable else []):
            own = np.array([(node, other) for other in np.flatnonzero(shared[node])], dtype=int).reshape(-1, 2)
            self._edges(figure, own, shared, {"focus": column})
        for node in range(len(self.graph)):
            self._label(figure, node, shared[node], clickable)
        return figure

    def _edges(self, figure: Figure, edges: NDArray, shared: NDArray, when: dict[str, Any]) -> None:
        """Edges that look alike and go at the same x are one path."""
        counts = shared[tuple(edges.T)]
        (first, second) = edges.T
        colours = np.array(self.colours)
        inside = (colours[first] == colours[second]) | (when["focus"] >= 0)
        faint = float(np.clip(35 / max(len(edges), 1), 0.14, 0.5))
        widths = 0.8 + 2 * faint + 4 * (np.log(counts) / np.log(max(shared.max(), 5))) ** 2
        looks = zip(counts.tolist(), np.where(inside, colours[second], GREY), inside, strict=True)
        for (count, colour, bold), alike in _grouped(looks):
            path = "".join(
                "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*(self.placement.dots[edge] + _MARGIN).ravel())
                for edge in edges[alike]
            )
            style = f"--hue:{colour};--width:{widths[alike[0]]:.1f}px;--faint:{faint:.2f}"
            style += f";--opacity:{0.7 if bold else faint + 0.15:.2f}"
            key = f"edges {when['focus']} {count} {colour} {bold}"
            figure.add(f'<path class="co-edge" data-rows="{count}" d="{path}" style="{style}"/>', when, key)
            figure.mark(key, "co-pruned", when | {"x": (count, None)})

    def _label(self, figure: Figure, node: int, shared: NDArray, clickable: bool) -> None:
        graph = self.graph
        key = f"label {node}"
        lines = self.lines[node]
        column = int(graph.columns[node])
        (x, y) = self.placement.dots[node] + _MARGIN
        left, top = self.placement.names[node] + _MARGIN - [0, _LINE_HEIGHT * (len(lines) - 1) / 2]
        name = html_text(graph.names[node])
        text = "".join(
            f'<text x="{left:.1f}" y="{top + _LINE_HEIGHT * place:.1f}">{html_text(line)}</text>'
            for place, line in enumerate(lines)
        )
        button = f'data-focus="{column}" tabindex="0" role="button" aria-label="{name}"' if clickable else ""
        figure.add(
            f'<g class="co-label" data-column="{column}" style="--hue:{self.colours[node]}" {button}>'
            f"<title>{name}: in {graph.counts[node]:,} of {graph.n_rows:,} rows</title>"
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{self.radii[node]:.1f}"/>{text}</g>',
            key=key,
        )
        figure.mark(key, "co-alone", {"x": (int(graph.heaviest[node]), None)})
        if clickable:
            figure.mark(key, "co-clicked", {"focus": column})
            for count, others in _grouped(shared.tolist()):
                strangers = set(graph.columns[others].tolist()) - {column}
                figure.mark(key, "co-stranger", {"focus": strangers, "x": (count, None)})


def frame_for(graph: LabelGraph) -> tuple[int, int] | None:
    """The smallest frame in which all names fit, if there is one."""
    if len(graph) > _MOST_LABELS:
        return None
    radii, _, name_sizes = _marks(graph)
    covered = footprints(radii, name_sizes).prod(axis=1).sum()
    return next((frame for frame, share in _FRAMES.items() if covered <= share * frame[0] * frame[1]), None)


def small_graph(graph: LabelGraph, frame: tuple[int, int], *, coloured: bool = True) -> SmallGraph:
    """Lay a graph out once for every x, by each label's strongest ties. Colours stand for communities."""
    ties = graph.strongest_ties(_TIES)
    community = graph.communities(ties)
    backbone = ties.toarray() > 0
    together = community[:, None] == community
    lengths = (0.6 - 0.35 * np.log(graph.strengths.toarray().clip(0.02))) * np.where(together, 1, 1.8)
    bold = backbone | (together & (graph.shared.toarray() > 4))
    radii, lines, name_sizes = _marks(graph)
    colours = [CATEGORIES[number] if coloured and 0 <= number < len(CATEGORIES) else GREY for number in community]
    placement = place(lengths * backbone, bold, radii, name_sizes, frame)
    return SmallGraph(graph, frame, placement, radii, lines, name_sizes, colours)


def _marks(graph: LabelGraph) -> tuple[NDArray, list[list[str]], NDArray]:
    """The radius of each dot, and the lines and size of its name."""
    lines = [wrap(name, 135, _FONT_SIZE, 3) for name in graph.short_names(54)]
    sizes = [[max(text_width(line, _FONT_SIZE) for line in name), _LINE_HEIGHT * len(name) + 1] for name in lines]
    return 4 + 14.5 * np.sqrt(graph.counts / graph.counts.max()), lines, np.array(sizes)


def _grouped(keys: Iterable[Any]) -> Iterator[tuple[Any, Sequence[int]]]:
    """Each distinct key, in order, with the places where it occurs."""
    places = defaultdict(list)
    for number, key in enumerate(keys):
        places[key].append(number)
    return iter(sorted(places.items()))

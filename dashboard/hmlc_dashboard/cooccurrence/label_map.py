"""The map of a whole graph, as player/map.js draws it: what goes where, and from which zoom or until which x."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.diagnostics.ties import tie_strength, tie_strengths
from hmlc_dashboard.cooccurrence.graph import LabelGraph
from hmlc_dashboard.cooccurrence.map_layout import FRAME, place_on_map
from hmlc_dashboard.cooccurrence.regions import Region, find_regions
from hmlc_dashboard.drawing.lettering import text_width
from hmlc_dashboard.drawing.theme import GREY

__all__ = ["MOST_EDGES", "LabelMap", "label_map"]

MOST_EDGES = 250_000
# of each label, that place it
_TIES = 8
_FEWEST_TIES = 4
_QUICK_TIES = 20_000  # in all; Louvain's method takes about a second on these
_NAME_SIZE = 12
_FIRST_NAMES = 1.25  # screen pixels for one of the map's, below which only regions are named
_MEAN_INK = 0.27  # at most, on each pixel at x = 0


@dataclass(frozen=True, eq=False)
class LabelMap:
    """A place for every node of a graph. ``edges`` are those drawn, each once, the heaviest first."""

    graph: LabelGraph
    points: NDArray[np.float64]
    radii: NDArray[np.float64]
    regions: list[Region]
    edges: sparse.coo_matrix

    def for_player(self, stops: Sequence[int]) -> dict[str, Any]:
        """What the script needs. At each stop of x, the first ``edgesKept`` edges show."""
        colours = np.full(len(self.points), GREY)
        hubs = self.points.copy()
        for region in self.regions:
            colours[region.nodes] = region.colour
            hubs[region.nodes] = region.centre
        names = self.graph.short_names(40)
        name_sizes = np.array([(text_width(name, _NAME_SIZE) + 10, 19) for name in names])
        return {
            "size": FRAME,
            "points": self.points.round(1),
            "hubs": hubs.round(),
            "radii": self.radii.round(1),
            "colours": colours,
            "aloneFrom": self.graph.heaviest,
            "names": names,
            "fromScale": _scales_without_overlap(self.points, name_sizes, _FIRST_NAMES),
            "regions": self._regions_for_player(stops),
            "ends": _packed(np.column_stack([self.edges.row, self.edges.col]), "<u2"),
            "inkRoots": _packed(np.ceil(255 * np.sqrt(self._ink())), "u1"),
            "edgesKept": [np.count_nonzero(self.edges.data > x) for x in stops],
        }

    def _ink(self) -> NDArray:
        """How dark each edge is, up to 1. Most add up to a haze; the heaviest and each label's strongest stand out."""
        first = self.edges.row
        second = self.edges.col
        shared = self.edges.data
        lengths = np.hypot(*(self.points[first] - self.points[second]).T)
        as_heavy = np.searchsorted(-shared, -shared, side="right")
        strength = tie_strength(shared, self.graph.counts[first], self.graph.counts[second])
        haze = (1 + as_heavy / 400) ** -0.2 * strength**0.35 * 260 / (160 + lengths)
        haze *= min(0.6, _MEAN_INK * FRAME.prod() / max(haze @ lengths, 1))
        leading = np.asarray(self.graph.strongest_ties(3)[first, second]).ravel() > 0 if len(first) else False
        return (haze + 0.3 * leading * 100 / (100 + lengths) + 0.5 / (1 + as_heavy / 150)).clip(max=1)

    def _regions_for_player(self, stops: Sequence[int]) -> list[dict[str, Any]]:
        places = np.reshape([region.name_place for region in self.regions], (-1, 2))
        sizes = np.reshape([region.name_size for region in self.regions], (-1, 2))
        return [
            {
                "outline": region.outline.round(1),
                "colour": region.colour,
                "lines": region.lines,
                "namePlace": region.name_place.round(),
                "fromScale": scale,
                "joined": [np.mean(self.graph.heaviest[region.nodes] > x).round(2) for x in stops],
            }
            for region, scale in zip(self.regions, _scales_without_overlap(places, sizes, 0), strict=True)
        ]


def label_map(graph: LabelGraph) -> LabelMap:
    """Find the communities and lay the labels out. Neither depends on x."""
    ties = _placing_ties(graph)
    community = graph.communities(ties)
    room = np.sqrt(FRAME.prod() / len(graph))
    radii = min(room, 45) * (0.075 + 0.3 * np.sqrt(graph.counts / graph.counts.max()))
    points = place_on_map(tie_strengths(ties, graph.counts), community, radii)
    regions = find_regions(graph, community, points, radii, padding=7 + 0.3 * room)
    return LabelMap(graph, points, radii, regions, _drawn_edges(graph))


def _placing_ties(graph: LabelGraph) -> sparse.csr_matrix:
    """The strongest ties and, more weakly, the hierarchy's edges, so that a label with no tie lies by its parent."""
    each = min(max(_QUICK_TIES // len(graph), _FEWEST_TIES), _TIES)
    ties = graph.strongest_ties(each)
    hierarchy = graph.hierarchy
    if hierarchy is None:
        return ties
    parent, child = hierarchy.edges.T
    below = sparse.csr_matrix((np.ones(len(child)), (parent, child)), shape=(len(hierarchy),) * 2)
    family = below[graph.columns][:, graph.columns].multiply(0.3 * graph.counts)
    return ties.maximum(family + family.T)


def _drawn_edges(graph: LabelGraph) -> sparse.coo_matrix:
    edges = sparse.triu(graph.shared, format="coo")
    drawn = np.arange(edges.nnz)
    if edges.nnz > MOST_EDGES:
        # By count alone no rare edge would be left, and the first stops of x would change nothing.
        merit = tie_strength(edges.data, graph.counts[edges.row], graph.counts[edges.col]) * edges.data
        drawn = np.argpartition(-merit, MOST_EDGES)[:MOST_EDGES]
    drawn = drawn[np.argsort(-edges.data[drawn], kind="stable")]
    return sparse.coo_matrix((edges.data[drawn], (edges.row[drawn], edges.col[drawn])), shape=edges.shape)


def _scales_without_overlap(points: NDArray, sizes: NDArray, least: float) -> NDArray:
    """The scale from which each name has room beside the earlier ones that show. Names keep their size on screen."""
    scales = np.full(len(points), float(least))
    (x, y) = points.T.copy()
    (width, height) = sizes.T / 2
    with np.errstate(divide="ignore"):
        for name in range(1, len(points)):
            across = (width[:name] + width[name]) / np.abs(x[:name] - x[name])
            parts_at = np.minimum(across, (height[:name] + height[name]) / np.abs(y[:name] - y[name]))
            scales[name] = parts_at[parts_at > scales[:name]].max(initial=least)
    return scales.clip(max=1000).round(2)


def _packed(numbers: NDArray, dtype: str) -> str:
    return base64.b64encode(numbers.astype(dtype).tobytes()).decode()

"""Some labels as cards, laid out with the edges between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from hmlc_dashboard.condensation.cards import Card, fit_card
from hmlc_dashboard.condensation.scored_row import ScoredRow
from hmlc_dashboard.drawing.layered import Edge, Layout, lay_out

__all__ = ["Arrangement", "arrange"]

_PROJECTOR_ROOM = (750, 480)  # the Hierarchy page's figure in a window of 1280 × 720
# the gaps within a level and between levels
_ROOMY = (26, 40)
_TIGHT = (15, 23)


@dataclass(frozen=True)
class Arrangement:
    """Each drawn column's card, and where the cards and edges go."""

    cards: dict[int, Card]
    layout: Layout


class _Caption(NamedTuple):
    column: int
    name: str
    code: str
    score_length: int


def arrange(scored: ScoredRow, columns: Iterable[int], room: tuple[float, float] = _PROJECTOR_ROOM) -> Arrangement:
    """Lay some labels out top-down or left to right, whichever can be shown larger in ``room``."""
    hierarchy = scored.hierarchy
    drawn = set(columns)
    ordered = sorted(drawn, key=hierarchy.rank.__getitem__)
    scores = scored.written_scores(drawn)
    # Nearly every score gets the same room, so that new scores for the same labels seldom move anything.
    captions = (_Caption(c, scored.names[c], _needed_code(scored, c), max(5, len(scores[c]))) for c in ordered)
    edges = ((parent, c) for c in ordered for parent in hierarchy.parents(c).tolist() if parent in drawn)
    return _arrange(tuple(captions), tuple(edges), room)


def _needed_code(scored: ScoredRow, column: int) -> str:
    """The code of a label whose name repeats. A path would only name the parents, which are drawn."""
    name = scored.names[column]
    code = scored.code(column)
    return code if name in scored.repeated_names and not code.endswith(name) else ""


@lru_cache(64)
def _arrange(captions: tuple[_Caption, ...], edges: tuple[Edge, ...], room: tuple[float, float]) -> Arrangement:
    shapes = [(True, 118), (False, 118)]
    if len(captions) <= 30:
        shapes += [(True, 96), (True, 78), (True, 150), (False, 96)]
    spacings = [_ROOMY, _TIGHT] if len(captions) < 13 else [_TIGHT]
    tried = []
    for spacing, (downward, wrap_width) in product(spacings, shapes):
        cards = {
            column: fit_card(name, code, score_length, wrap_width) for column, name, code, score_length in captions
        }
        sizes = {column: (card.width, card.height) for column, card in cards.items()}
        tried.append(Arrangement(cards, lay_out(sizes, edges, room, downward=downward, spacing=spacing)))
        if tried[-1].layout.scale_in(room) >= 1:
            break
    # Top-down reads better, so it wins when it is nearly as large.
    return max(tried, key=lambda found: found.layout.scale_in(room) * (1.1 if found.layout.downward else 1))

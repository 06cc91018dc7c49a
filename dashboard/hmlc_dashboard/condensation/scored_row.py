"""What a run starts from, and how its labels and numbers are written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hmlc_core.condense.selection import top_labels
from hmlc_core.condense.steps import Supernode
from hmlc_core.hierarchy import Hierarchy
from hmlc_dashboard.drawing.escaping import html_text, shorten

__all__ = ["ScoredRow", "number"]


def number(value: float) -> str:
    """Three decimals or so, without trailing zeros."""
    text = f"{value:.3f}".rstrip("0").rstrip(".") if 0.01 <= abs(value) < 1e5 else f"{value + 0:.2g}"
    return text.replace("-", "−")


@dataclass(frozen=True, eq=False)
class ScoredRow:
    """One row's scores on a hierarchy. ``truth`` and ``counts`` (in the training rows) go by column, if known."""

    hierarchy: Hierarchy
    names: Sequence[str]
    scores: NDArray[np.float64]
    rule: str = "and"
    truth: frozenset[int] | None = None
    counts: NDArray | None = None
    pruned_truth: int = 0  # true labels that the hierarchy no longer holds

    @cached_property
    def ranking(self) -> list[int]:
        """The columns from the best score to the worst."""
        return top_labels(self.scores, self.hierarchy).tolist()

    def name(self, column: int, limit: int = 44) -> str:
        """A label's name, as HTML."""
        return html_text(shorten(self.names[column], limit))

    def code(self, column: int) -> str:
        """A label's identifier, unless it is also its name."""
        label = self.hierarchy.labels[column]
        return "" if label == self.names[column] else label

    def written_scores(self, columns: Iterable[int]) -> dict[int, str]:
        """Some labels' scores for their cards. Beside large scores, tiny ones need no extra digits."""
        scores = {column: float(self.scores[column]) for column in columns}
        coarse = max(map(abs, scores.values())) >= 0.1
        return {column: number(round(score, 3) if coarse else score) for column, score in scores.items()}

    def spell(self, supernode: Supernode, limit: int = 44) -> str:
        """A supernode as HTML: its members if they are short, else its first label and how many more."""
        if len(supernode) == 1:
            return self.name(supernode.first, limit)
        if len(supernode) <= 6:
            members = sorted(supernode.columns, key=self.hierarchy.rank.__getitem__)
            if sum(len(self.names[column]) + 2 for column in members) <= min(limit, 30):
                return "{" + ", ".join(map(self.name, members)) + "}"
        return f'{self.name(supernode.first, limit - 5)} <i class="hp-count">+{len(supernode) - 1}</i>'

    def listed(self, columns: Sequence[int], most: int = 3, limit: int = 30) -> str:
        """Some labels as links, and how many more there are."""
        links = [
            f'<a class="hp-link" role="button" tabindex="0" data-focus="{c}">{self.name(c, limit)}</a>'
            for c in columns[:most]
        ]
        return ", ".join(links) + (f" and {len(columns) - most:,} more" if len(columns) > most else "")

"""The card that stands for a label: its name, its score in digits, and its score as a bar."""

from dataclasses import dataclass
from functools import lru_cache

from hmlc_dashboard.drawing.escaping import html_text
from hmlc_dashboard.drawing.lettering import text_width, wrap

__all__ = ["NAME_SIZE", "Card", "fit_card"]

NAME_SIZE = 13
_LINE = 14
_INSET = 6
_NARROWEST = 66
_WIDEST = 170


@dataclass(frozen=True)
class Card:
    """A name broken into lines. The score ends the last line, which may hold nothing else."""

    lines: tuple[str, ...]
    width: int
    height: int

    @property
    def score_place(self) -> tuple[float, float]:
        """Where the score starts, at half its height."""
        return self.width - _INSET - 34, self.height - 17

    @property
    def value_place(self) -> tuple[float, float]:
        """Where a supernode's value starts, on the upper edge and clear of the mark at its right end."""
        return min(6, self.width - 80), -5

    def holds_on_one_line(self, name: str) -> bool:
        """Whether another name would fit in this card, with a score."""
        taken = 34 if len(self.lines) == 1 else 0
        return text_width(name, NAME_SIZE) + taken <= self.width - 2 * _INSET

    def face(self, score: str, share: float) -> str:
        """The text and the bar, as SVG. ``share`` is how much of the bar is filled."""
        lines = "".join(
            f'<tspan x="{_INSET}" y="{16 + _LINE * number}">{html_text(line)}</tspan>'
            for number, line in enumerate(self.lines)
        )
        length = self.width - 2 * _INSET
        bar = f"M{_INSET} {self.height - 6}h"
        return (
            f'<text class="hp-name">{lines}</text>'
            f'<text class="hp-score" x="{self.width - _INSET}" y="{self.height - 13}">{score}</text>'
            f'<path class="hp-track" d="{bar}{length}"/><path class="hp-fill" d="{bar}{length * share:.1f}"/>'
        )


@lru_cache(4096)
def fit_card(name: str, code: str, score_length: int, wrap_width: float) -> Card:
    """The card for a name, with lines of about some width. A ``code`` is never cut off with the name's end."""
    longest_word = max((text_width(word, NAME_SIZE) for word in name.replace("-", "- ").split()), default=0)
    width = min(max(wrap_width, longest_word + 1), _WIDEST)
    lines = wrap(name, width, NAME_SIZE, 5 if wrap_width < 110 else 4)
    if code:
        lines += wrap(f"({code})", _WIDEST, NAME_SIZE, 1)
    widths = [text_width(line, NAME_SIZE) for line in lines]
    score_width = 5.6 * score_length + 6
    if widths[-1] + score_width <= max(*widths, wrap_width + 10):
        widths[-1] += score_width
    else:
        lines.append("")
        widths.append(score_width)
    return Card(tuple(lines), max(round(max(widths)) + 2 * _INSET, _NARROWEST), _LINE * len(lines) + 15)

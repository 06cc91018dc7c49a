"""How much room text takes, estimated for a plain sans-serif face, so that a layout can keep names apart."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from string import ascii_uppercase

__all__ = ["text_width", "wrap"]

_EMS = dict.fromkeys(map(chr, range(0x250)), 0.53) | dict.fromkeys(ascii_uppercase, 0.64)
_EMS |= dict.fromkeys(" !'(),-./:;I[]fijlrt|", 0.3) | dict.fromkeys("%@MWmw", 0.9) | {"−": 0.55}


def text_width(text: str, size: float) -> float:
    """The width in pixels of one line."""
    return size * sum(_ems(text))


def wrap(text: str, width: float, size: float, most_lines: int) -> list[str]:
    """Break text into lines no wider than ``width``, at spaces and hyphens where it can; the last may end in "…"."""
    rest, lines = " ".join(text.split()), list[str]()
    while rest and len(lines) < most_lines:
        fits = bisect_right(list(accumulate(_ems(rest[:200]))), width / size)
        if fits == len(rest):
            return [*lines, rest]
        if len(lines) == most_lines - 1:
            return [*lines, rest[: max(1, fits - 2)].rstrip() + "…"]
        cut = max(rest.rfind(" ", 0, fits + 1), *(rest.rfind(sign, 0, fits) + 1 for sign in "-/_"))
        cut = cut if cut > 0 else max(1, fits)
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return lines or [""]


def _ems(text: str) -> Iterator[float]:
    return (_EMS.get(letter) or (1.0 if letter > "\u2000" else 0.62) for letter in text)

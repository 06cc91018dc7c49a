"""How much room text takes in the pages' face, Source Sans, so that a layout can keep names apart."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from string import ascii_uppercase, digits

from hmlc_dashboard.drawing.escaping import html_text

# Widths in ems, rounded up.
_GROUPS = {
    0.22: " ",
    0.27: "ijl'|,.:;I",
    0.33: "f!()-[]",
    0.37: "rt/",
    0.45: "sz",
    0.49: "cvxy",
    0.52: "aegk−_+" + digits,
    0.75: "wM",
    0.85: "m%@W",
}
_EMS = dict.fromkeys(map(chr, range(0x250)), 0.57) | dict.fromkeys(ascii_uppercase, 0.64)
_EMS |= {letter: width for width, letters in _GROUPS.items() for letter in letters}


def text_width(text: str, size: float) -> float:
    """The width in pixels of one line."""
    return size * sum(_ems(text))


def block_size(lines: list[str], size: float, line_height: float) -> tuple[float, float]:
    """The width and height in pixels of some lines."""
    return max(text_width(line, size) for line in lines), line_height * len(lines)


def wrap(text: str, width: float, size: float, most_lines: int) -> list[str]:
    """Break text into lines no wider than ``width``, at spaces and hyphens where it can; the last may end in "…"."""
    rest = " ".join(text.split())
    lines = list[str]()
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


def svg_lines(lines: list[str], x: float, y: float, line_height: float, attributes: str = "") -> str:
    """Lines of plain text as SVG, with their middle at a point."""
    top = y - line_height * (len(lines) - 1) / 2
    return "".join(
        f'<text x="{x:.1f}" y="{top + line_height * number:.1f}" {attributes}>{html_text(line)}</text>'
        for number, line in enumerate(lines)
    )


def _ems(text: str) -> Iterator[float]:
    # Past the Latin letters, alphabets are a little wider, and ideographs and symbols are square.
    return (_EMS.get(letter) or (1.0 if letter > "\u2000" else 0.62) for letter in text)

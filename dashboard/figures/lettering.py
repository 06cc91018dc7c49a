"""How much room text takes, estimated for a plain sans-serif face, so that a layout can keep names apart."""

__all__ = ["text_width", "wrap"]

_NARROW, _WIDE = frozenset(" !'(),-./:;I[]fijlrt|"), frozenset("%@MWmw")


def text_width(text: str, size: float) -> float:
    """The width in pixels of one line."""
    return size * sum(
        0.3
        if letter in _NARROW
        else 0.95
        if letter in _WIDE or letter > "\u2000"
        else 0.64
        if letter.isupper()
        else 0.53
        for letter in text
    )


def wrap(text: str, width: float, size: float, most_lines: int) -> list[str]:
    """Break text into lines no wider than ``width``, at spaces and hyphens where it can; the last may end in "…"."""
    rest, lines = " ".join(text.split()), []
    while rest and len(lines) < most_lines:
        fits, used = 0, 0.0
        while fits < len(rest) and (used := used + text_width(rest[fits], size)) <= width:
            fits += 1
        if fits == len(rest):
            return [*lines, rest]
        if len(lines) == most_lines - 1:
            return [*lines, rest[: max(1, fits - 2)].rstrip() + "…"]
        cut = max(rest.rfind(" ", 0, fits + 1), *(rest.rfind(sign, 0, fits) + 1 for sign in "-/_"))
        cut = cut if cut > 0 else max(1, fits)
        lines.append(rest[:cut])
        rest = rest[cut:].lstrip()
    return lines or [""]

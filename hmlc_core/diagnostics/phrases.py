"""Shares and names, as they stand within a sentence."""

from collections.abc import Sequence

import pandas as pd

__all__ = ["listed", "percent", "quoted", "shorten"]


def percent(share: float) -> str:
    """A share that is never rounded to none or all.

    >>> percent(0.0002), percent(0.034), percent(0.5), percent(0.999)
    ('under 0.1%', '3.4%', '50%', 'over 99%')
    """
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.99 < share < 1:
        return "over 99%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def shorten(text: object, limit: int) -> str:
    """Put a text on one line, and cut it to a length with an ellipsis."""
    whole = " ".join(str(text).split())
    return whole if len(whole) <= limit else whole[: limit - 1].rstrip() + "…"


def quoted(name: str) -> str:
    """A name within a sentence."""
    return f"“{name if len(name) <= 70 else name[:69] + '…'}”"


def listed(names: Sequence[str] | pd.Series, most: int = 3) -> str:
    """The first few names within a sentence.

    >>> listed(["a", "b"]), listed(list("abcde"))
    ('“a” and “b”', '“a”, “b”, “c” and 2 more')
    """
    words = [quoted(name) for name in list(names)[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

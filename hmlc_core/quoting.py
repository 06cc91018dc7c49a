"""Users' text in messages and notes."""

from collections.abc import Sequence


def quoted(text: str) -> str:
    """A user's text for a message, cut short if long."""
    return repr(text if len(text) <= 60 else text[:57] + "…")


def examples(texts: Sequence[str]) -> str:
    """How many texts there are, and the first few, for a note."""
    more = ", …" if len(texts) > 5 else ""
    return f"{len(texts):,} ({', '.join(map(quoted, texts[:5]))}{more})"

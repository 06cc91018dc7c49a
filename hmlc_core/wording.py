"""Pieces of the sentences that the library and the pages write."""

__all__ = ["counted"]


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "row"), counted(1200, "miss", "misses")
    ('1 row', '1,200 misses')
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"

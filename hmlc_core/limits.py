"""The sizes past which input is refused."""

from hmlc_core.errors import InputError

LIMITS = {
    "bytes per upload": 200 * 2**20,
    "bytes after decompression": 2 * 2**30,
    "labels": 200_000,
    "rows": 5_000_000,
    "cells in a table": 150_000_000,
    "steps in a path": 10_000,  # every prefix is a label, so a path costs the square of its length
}


def check_limit(file: str, what: str, amount: float) -> None:
    """Refuse an amount past the limit on ``what``, naming the limit."""
    limit = LIMITS[what]
    if amount > limit:
        size = f"{limit / 2**30:g} GB" if limit >= 2**30 else f"{limit / 2**20:g} MB"
        stated = what.replace("bytes", size) if what.startswith("bytes") else f"{limit:,} {what}"
        raise InputError(f"{file} is past the limit of {stated}.")

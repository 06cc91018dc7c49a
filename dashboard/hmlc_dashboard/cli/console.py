"""What the subcommands share: progress on the terminal, and a check of the files that they will write."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress

__all__ = ["check_targets", "console_progress"]

_SECONDS_BETWEEN_LINES = 1.0


def console_progress() -> Progress:
    """Print how far long work has come, a line a second at most. Quick work prints nothing."""
    last = time.monotonic()

    def report(share: float, work: str) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{share:4.0%} {work}", file=sys.stderr, flush=True)

    return report


def check_targets(targets: Iterable[Path | None], sources: Iterable[Path | str | None]) -> None:
    """Refuse, before the work, a result that would overwrite an input or another result, or that has no folder."""
    taken = {Path(source).expanduser().resolve() for source in sources if source}
    for target in filter(None, targets):
        path = target.expanduser().resolve()
        if path in taken:
            raise InputError(f"{target} is named twice, and would be overwritten. Choose another name for the result.")
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{target} cannot be written: name a file in a folder that exists.")
        taken.add(path)

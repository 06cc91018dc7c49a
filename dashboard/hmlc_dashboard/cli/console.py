"""What the subcommands share: progress on the terminal, and a check of the files that they will write."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress, with_time

_SECONDS_BETWEEN_LINES = 1.5


@contextmanager
def console_progress(work: str = "Starting") -> Iterator[Progress]:
    """Print how far long work has come at a steady pace, however seldom it reports. Quick work prints nothing."""
    latest = (0.0, work)
    started = time.monotonic()
    ended = threading.Event()

    def report(share: float, work: str) -> None:
        nonlocal latest
        latest = share, work

    def print_lines() -> None:
        while not ended.wait(_SECONDS_BETWEEN_LINES):
            share, work = latest
            print(f"{share:4.0%} {with_time(work, time.monotonic() - started)}", file=sys.stderr, flush=True)

    printer = threading.Thread(target=print_lines, daemon=True)
    printer.start()
    try:
        yield report
    finally:
        ended.set()
        printer.join()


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

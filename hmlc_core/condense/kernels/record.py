"""What the kernels write: one number for each selected label and, for a trace, a log of events."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmlc_core.compiled import inner

# What to write for a selected label.
PSI, SCORE, BUDGET = range(3)

# A log row is (event, supernode, result, SNV); a supernode goes by the column of its first label.
SELECT, CONDENSE, MERGE, DISSOLVE, FREE = range(5)

# A kernel returns each row's number of condensations, or why the row must run again.
NEEDS_CANDIDATES = -1
NEEDS_ROOM = -2


class Record(NamedTuple):
    """``outcomes`` is shaped like the scores. The first cell of ``log`` counts the events, also those without room."""

    wanted: int
    outcomes: NDArray[np.float64]
    log: NDArray[np.float64]


@inner
def outcome(record: Record, L: int, assigned: int, size: int, score: float) -> float:
    """The number for the labels of a supernode that is selected when ``assigned`` labels already are."""
    if record.wanted == PSI:
        return min(1.0, (L - assigned) / size)
    return score if record.wanted == SCORE else assigned + 1.0


@inner
def log_event(record: Record, event: int, supernode: int, result: int, value: float) -> None:
    """Log an event, if a log is kept."""
    log = record.log
    if len(log):
        log[0, 0] += 1
        line = int(log[0, 0])
        if line < len(log):
            log[line, 0] = event
            log[line, 1] = supernode
            log[line, 2] = result
            log[line, 3] = value

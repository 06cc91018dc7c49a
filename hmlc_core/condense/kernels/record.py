"""What the kernels write: one number for each selected label and, for a trace, a log of events."""

from numpy.typing import NDArray

from hmlc_core.compiled import inner

# What to write for a selected label.
PSI, SCORE, BUDGET = range(3)

# A log row is (event, supernode, result, SNV); a supernode goes by the column of its first label.
SELECT, CONDENSE, MERGE, DISSOLVE, FREE = range(5)

# A kernel returns each row's number of condensations, or why the row must run again.
NEEDS_CANDIDATES, NEEDS_ROOM = -1, -2


@inner
def outcome(wanted: int, L: int, assigned: int, size: int, score: float) -> float:
    """The number for the labels of a supernode that is selected when ``assigned`` labels already are."""
    if wanted == PSI:
        return min(1.0, (L - assigned) / size)
    return score if wanted == SCORE else assigned + 1.0


@inner
def note(log: NDArray, logged: int, event: int, supernode: int, result: int, value: float) -> int:
    """Log an event if there is room, and count it either way."""
    if logged < len(log):
        log[logged, 0], log[logged, 1], log[logged, 2], log[logged, 3] = event, supernode, result, value
    return logged + 1

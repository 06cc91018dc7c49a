"""Is a difference more than luck in the choice of test rows?"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from hmlc_core.evaluation.measures import row_accuracy


def mcnemar(Y: Any, first: Any, second: Any) -> float:
    """McNemar's exact two-sided p for two predictions, a row being right when all its labels are."""
    return mcnemar_on_rows(row_accuracy(Y, first) == 1, row_accuracy(Y, second) == 1)


def mcnemar_on_rows(first_right: NDArray[np.bool_], second_right: NDArray[np.bool_]) -> float:
    """The same, from which rows each prediction got right.

    >>> mcnemar_on_rows(np.array([True] * 5), np.array([False] * 5))
    0.0625
    """
    wins = np.count_nonzero(first_right & ~second_right)
    losses = np.count_nonzero(second_right & ~first_right)
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))

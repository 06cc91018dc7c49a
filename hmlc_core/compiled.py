"""How the Numba kernels are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit


def kernel(function: Callable, **options: Any) -> Any:
    """Compile a function on its first call, and keep the result on disk if there is a place for it."""
    try:
        return njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:  # Numba found no folder that it may write to
        return njit(nogil=True, **options)(function)


def inner(function: Callable) -> Any:
    """Inline a function that allocates nothing. Calls and reference counts would outweigh its work."""
    return kernel(function, _nrt=False, forceinline=True, error_model="numpy")

"""How the kernels are compiled."""

from numba import njit

__all__ = ["inner", "kernel"]

kernel = njit(cache=True, nogil=True)
# For functions that allocate nothing. Counting references to their arrays would cost more than their work.
inner = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]

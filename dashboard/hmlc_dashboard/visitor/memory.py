"""How much memory a result takes, and giving free memory back to the system."""

import ctypes
import gc
import sys
from contextlib import suppress
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Footprint", "footprint", "release_free_memory"]

Footprint = dict[int, int]
"""Bytes by the identity of what holds them, so that an array which several results share counts once."""

_LARGE_BYTES = 50_000
_SAMPLE = 24
_MEASURED: WeakKeyDictionary[Dataset | Hierarchy, Footprint] = WeakKeyDictionary()


def footprint(value: object) -> Footprint:
    """Estimate the memory that a value keeps alive. Long lists are sampled, so this takes about a millisecond."""
    blocks: Footprint = {}
    rest = _small_bytes(value, blocks, set())
    blocks.setdefault(id(value), rest)
    return blocks


def release_free_memory() -> None:
    """Arrow and the C library hold on to freed memory until they are asked for it."""
    gc.collect()
    if "pyarrow" in sys.modules:
        sys.modules["pyarrow"].default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def _small_bytes(value: Any, blocks: Footprint, seen: set[int]) -> int:
    """Add the value's large parts to ``blocks``, and return the size of the rest."""
    if id(value) in seen or isinstance(value, type | ModuleType | FunctionType):
        return 0
    seen.add(id(value))
    if isinstance(value, Dataset | Hierarchy):
        if value not in _MEASURED:
            _MEASURED[value] = footprint(vars(value))
        blocks.update(_MEASURED[value])
        return 0
    if isinstance(value, np.ndarray):
        value = value.base if isinstance(value.base, np.ndarray) else value
        size = value.nbytes
    elif isinstance(value, str | bytes | int | float) or hasattr(value, "memory_usage"):
        size = sys.getsizeof(value)
    else:
        size = sys.getsizeof(value) + _contents(value, blocks, seen)
    if size < _LARGE_BYTES:
        return size
    blocks[id(value)] = size
    return 0


def _contents(value: Any, blocks: Footprint, seen: set[int]) -> int:
    if isinstance(value, dict):
        value = value.values()
    elif not isinstance(value, list | tuple | set | frozenset):
        return sum(_small_bytes(part, blocks, seen) for part in list(getattr(value, "__dict__", {}).values()))
    if len(value) <= 2 * _SAMPLE:
        return sum(_small_bytes(item, blocks, seen) for item in list(value))
    sample = list(islice(value, 0, None, len(value) // _SAMPLE))
    sampled: Footprint = {}
    size = sum(_small_bytes(item, sampled, seen) for item in sample) + sum(sampled.values())
    return size * len(value) // len(sample)

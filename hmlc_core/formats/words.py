"""Moved to hmlc_core.features.words."""

from hmlc_core.features.words import UNSPACED, count_words

__all__ = ["UNSPACED", "count_words"]

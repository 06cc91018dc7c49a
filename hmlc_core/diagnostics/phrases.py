"""Moved to ``hmlc_core.wording``."""

from hmlc_core.wording import listed as listed

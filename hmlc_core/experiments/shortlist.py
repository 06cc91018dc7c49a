"""Moved to ``fitted``."""

from hmlc_core.experiments.fitted import scores_and_budgets

__all__ = ["scores_and_budgets"]

"""Measures, comparisons and sweeps."""

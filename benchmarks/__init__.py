"""Timings and reproductions; see docs/."""

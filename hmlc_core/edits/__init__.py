"""Corrections to a data set, kept as a list and applied to a copy."""

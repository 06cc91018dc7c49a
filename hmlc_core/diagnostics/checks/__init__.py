"""The checks behind `diagnose`, grouped by what they look at.

A check is a function that yields a `Finding`, with its words, chart and fix, or says why it was `Skipped`. To add one,
write it in the module that fits and name it in that module's ``CHECKS``.
"""

"""Comparing methods, sweeping and tuning their settings, and training one."""

"""The checks behind `diagnose`, grouped by what they look at."""

"""The co-occurrence graph and what PPT makes of it."""

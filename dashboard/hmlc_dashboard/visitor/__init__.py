"""What belongs to a visitor, and what visitors share: the address, the open data, caches and jobs."""

"""What lasts between reruns: the address, kept work, caches and jobs."""

"""Read's PPT and the other transformations that make classes of labelsets."""

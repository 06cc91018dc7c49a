"""What is in a data set, and what will hurt a model."""

"""Labelling the rest: which rows a person should label next, and which ones a model can fill in."""

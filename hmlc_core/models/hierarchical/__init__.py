"""Bi and Kwok's classifier and the models that score labels for it."""

"""The one error that bad input raises."""

__all__ = ["InputError"]


class InputError(ValueError):
    """Input that cannot be used; the message names the place and the cause."""

"""The rows for a model that is to be used."""

from typing import Any


def rows_to_learn_from(data: Any) -> Any:
    """All but those that came marked as test rows."""
    return data.learning_rows

"""Labels in the shape that a column of JSON or Parquet gives them: numbers, records, paths or marks."""

from functools import cached_property
from typing import Any

from hmlc_core.formats.reading.label_lists import chosen_labels, entry_label


class TypedColumn:
    """The values that a column has, which are the models for new ones."""

    def __init__(self, values: list[Any]) -> None:
        self.values = values
        filled = [value for value in values if value not in (None, "", [], {})]
        self.model = next((value for value in filled if isinstance(value, list | dict)), filled[0] if filled else "")

    def cell(self, new: Any, old: Any) -> Any:
        """What replaces an old value. ``new`` is a list of names, a text or a mark."""
        model = old if old and isinstance(old, list | dict) else self.model
        if isinstance(new, list):
            # Label Studio writes a single choice as bare text.
            return new[0] if isinstance(old, str) and len(new) == 1 else self.shaped(new, model)
        return None if new == "" and not isinstance(model, str) else _like(new, model)

    def shaped(self, names: list[str], model: Any) -> Any:
        """Some names in the shape of a model. Entries that the model or the column has already are used as they are."""
        if isinstance(model, dict):
            if chosen_labels(model) is not None:
                key = "choices" if model.get("choices") is not None else "taxonomy"
                return model | {key: [name if key == "choices" else name.split(" > ") for name in names]}
            kind = next((type(mark) for mark in model.values() if mark is not None), int)
            flipped = {name for name, mark in model.items() if mark} ^ set(names)
            return model | {name: kind(name in names) for name in sorted(flipped)}
        if not isinstance(model, list):
            return names
        if isinstance(model[0], dict) and chosen_labels(model[0]) is not None:
            return [self.shaped(names, model[0])]
        own = {str(entry_label(entry)): entry for entry in model}
        return [own.get(name) or self._records.get(name) or _like(name, model[0]) for name in names]

    @cached_property
    def _records(self) -> dict[Any, Any]:
        lists = (value for value in self.values if isinstance(value, list))
        return {entry_label(entry): entry for entries in lists for entry in entries if isinstance(entry, dict)}


def _like(name: Any, model: Any) -> Any:
    """One label as a record, as the steps of a path or as a number, if the model is one."""
    match name, model:
        case str(), dict():
            return {"uri" if "uri" in model else "name": name}
        case str(), list():
            return name.split(" > ")
        case str(), int() | float() if name.isdecimal() and name == str(int(name)):
            return int(name)
    return name

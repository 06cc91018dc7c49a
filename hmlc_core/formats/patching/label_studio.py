"""Write labels into a task of Label Studio's full export, so that it can be imported again."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from hmlc_core.formats.patching.changes import Cells
from hmlc_core.formats.patching.typed_cells import TypedColumn
from hmlc_core.formats.reading.label_lists import chosen_labels
from hmlc_core.schema import NO_LABEL

Task = dict[str, Any]
# An export without any annotation does not name its question, so the first labels need a name for it.
FIRST_RESULT = {"from_name": "label", "to_name": "text", "type": "choices", "value": {"choices": []}}


def labelled_task(task: Task, cells: Cells, tasks: list[Task]) -> Task:
    """A copy with the new labels in every annotation that was not cancelled. Other cells go into its data."""
    task = deepcopy(task)
    task["data"] |= {name: cell for name, cell in cells.items() if name != "labels"}
    if "labels" not in cells:
        return task
    if not _annotations(task):
        task["annotations"] = [*(task.get("annotations") or []), {"result": []}]
    wanted = cells["labels"]
    if isinstance(wanted, str):  # without any annotation, nothing showed that the column holds lists
        wanted = [] if wanted == NO_LABEL else wanted.split(";")
    present = [label for _, labels in _results([task]) for label in labels]
    for label in wanted:
        if label not in present:
            # A project may have several questions, and a label belongs to the one that has it in other tasks.
            usual = next((result for result, _ in _results(tasks)), FIRST_RESULT)
            model = next((result for result, labels in _results(tasks) if label in labels), usual)
            _add(task, label, model)
    for result, labels in _results([task]):
        result["value"] = TypedColumn([]).shaped([label for label in labels if label in wanted], result["value"])
    return task


def _add(task: Task, label: str, model: dict[str, Any]) -> None:
    for annotation in _annotations(task):
        results = annotation["result"]
        result = next((result for result in results if result.get("from_name") == model.get("from_name")), None)
        if result is None:
            result = {key: model[key] for key in ("from_name", "to_name", "type") if key in model}
            results.append(result)
        value = result.get("value", {})
        result["value"] = TypedColumn([]).shaped([*(chosen_labels(value) or []), label], value or model["value"])


def _annotations(task: Task) -> list[dict[str, Any]]:
    return [annotation for annotation in task.get("annotations") or [] if not annotation.get("was_cancelled")]


def _results(tasks: list[Task]) -> Iterator[tuple[dict[str, Any], list[str]]]:
    """Each result that chooses labels, with these."""
    for task in tasks:
        for annotation in _annotations(task):
            for result in annotation["result"]:
                if (labels := chosen_labels(result.get("value", {}))) is not None:
                    yield result, labels

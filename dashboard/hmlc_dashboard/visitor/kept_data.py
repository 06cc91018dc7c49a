"""A visitor's own data sets, and their edits of any, on disk."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from hmlc_core.dataset import Dataset
from hmlc_core.datasets.saved import load_saved
from hmlc_core.edit import Edit, from_records, to_records
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.wording import counted
from hmlc_dashboard.visitor import storage
from hmlc_dashboard.visitor.caching import shared


def exists(name: str) -> bool:
    """Whether this visitor keeps a data set of that name."""
    return storage.is_name(name) and _path(name).exists()


def save(name: str, data: Dataset) -> None:
    """Keep a data set, under a title that none of the others has. One that replaces another takes its title."""
    title = storage.read(name, "title", data.name)
    number = 1
    while not exists(name) and title in titles().values():
        number += 1
        title = f"{data.name} ({number})"
    storage.write(name, "title", title)
    storage.write(name, "summary", f"{counted(len(data), 'row')} from {', '.join(map(str, data.source)) or 'Python'}")
    with storage.writing(_path(name)) as file:
        data.save(file)
        file.flush()
        storage.check_room(0)
    load(name, data)


def load(name: str, in_memory: Dataset | None = None) -> Dataset:
    """A data set that ``exists``. ``in_memory`` is what was just saved, which spares reading it."""
    return _read(_path(name), _path(name).stat().st_mtime_ns, in_memory)


def titles() -> dict[str, str]:
    """This visitor's data sets by name, the newest first."""
    names = sorted(filter(exists, storage.names()), key=lambda name: -_path(name).stat().st_mtime)
    return {name: storage.read(name, "title", name) for name in names}


def edits_text(name: str) -> str | None:
    """The stored edits of a data set, for ``parsed_edits``. None if there are none that can be read."""
    if (text := storage.read_text(name, "edits")) is not None:
        with suppress(InputError):
            parsed_edits(text)
            return text
    return None


@shared()
def parsed_edits(text: str) -> tuple[Edit, ...]:
    """The edits in what ``edits_text`` gave."""
    return tuple(from_records(storage.parse(text)))


def edits_problem(name: str) -> str:
    """What to tell a visitor whose stored edits cannot be read; empty if they can."""
    if edits_text(name) or storage.read_text(name, "edits") is None:
        return ""
    return (
        "The file of your edits is damaged, or a later release of hmlc wrote it, so this data set is shown without "
        "them. Your next edit starts a new list, and keeps that file beside it."
    )


def save_edits(name: str, edits: Sequence[Edit]) -> None:
    """Keep a new list of edits. One that cannot be read is set aside, since someone may yet mend it."""
    if edits_problem(name):
        folder = storage.folder(name)
        (folder / "edits.json").replace(folder / f"unreadable-edits-{time.time_ns()}.json")
    storage.write(name, "edits", to_records(edits))


def _path(name: str) -> Path:
    return storage.folder(name) / "data.hmlc"


@shared("Opening your data set…")
def _read(path: Path, saved_at: int, _in_memory: Dataset | None) -> Dataset:
    """``saved_at`` is there for the cache, since a data set is saved again when its texts are embedded."""
    if _in_memory is not None:
        return _in_memory
    try:
        # As an upload, so that no message can name the server's folder.
        return load_saved(Upload(path.name, path.read_bytes()))
    except OSError as error:
        raise InputError(f"Your data set could not be read: {error.strerror}.") from error

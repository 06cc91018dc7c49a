"""A visitor's own data sets on disk, and the list of all that they keep."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.wording import counted
from hmlc_dashboard.visitor import storage
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.visitor.kept_files import slots

__all__ = ["Work", "delete_drafts", "exists", "listing", "load", "new_name", "save", "titles"]


@dataclass(frozen=True)
class Work:
    """What is kept of one data set. For a sample or a benchmark that is only what the visitor added."""

    name: str
    title: str | None
    summary: str
    n_edits: int
    files: list[str]
    size: int
    changed: float


def new_name() -> str:
    """A name that no earlier data set had, so that an old link never shows other data."""
    return f"own-{secrets.token_hex(4)}"


def exists(name: str) -> bool:
    """Whether this visitor keeps a data set of that name."""
    return storage.is_name(name) and _path(name).exists()


def save(name: str, data: Dataset) -> None:
    """Keep a data set, under a title that none of the others has."""
    taken = set(titles().values())
    numbered = (f"{data.name} ({number})" if number > 1 else data.name for number in count(1))
    storage.write(name, "title", next(title for title in numbered if title not in taken))
    storage.write(name, "summary", f"{counted(len(data), 'row')} from {', '.join(map(str, data.source)) or 'Python'}")
    with storage.writing(_path(name)) as file:
        data.save(file)
        file.flush()
        storage.check_room(0)
    _read(_path(name), data)


def load(name: str) -> Dataset:
    """A data set that ``exists``."""
    return _read(_path(name))


def titles() -> dict[str, str]:
    """This visitor's data sets by name, the newest first."""
    names = sorted(filter(exists, storage.names()), key=lambda name: -_path(name).stat().st_mtime)
    return {name: storage.read(name, "title", name) for name in names}


def listing() -> list[Work]:
    """Everything that this visitor keeps besides settings, the last changed first."""
    own = titles()
    found = []
    for name in storage.names():
        files = [file.name for slot in slots(name) for file in slot.files()]
        n_edits = len(storage.read(name, "edits", []))
        if name in own or files or n_edits:
            summary = storage.read(name, "summary", "")
            changed = storage.folder(name).stat().st_mtime
            found.append(Work(name, own.get(name), summary, n_edits, files, storage.size(name), changed))
    return sorted(found, key=lambda work: -work.changed)


def delete_drafts() -> None:
    """Delete the files that were dropped but never opened."""
    for slot in slots(storage.DRAFTS):
        slot.keep_only([])


def _path(name: str) -> Path:
    return storage.folder(name) / "data.hmlc"


@shared("Opening your data set…")
def _read(path: Path, _in_memory: Dataset | None = None) -> Dataset:
    if _in_memory is not None:
        return _in_memory
    from hmlc_core.datasets.saved import load_saved

    try:
        # As an upload, so that no message can name the server's folder.
        return load_saved(Upload(path.name, path.read_bytes()))
    except OSError as error:
        raise InputError(f"Your data set could not be read: {error.strerror}.") from error

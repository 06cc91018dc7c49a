"""The data set that a visitor has open, with their edits. A session holds only its name."""

import secrets
from collections.abc import Sequence
from typing import Any

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.datasets import catalog
from hmlc_core.datasets.loading import load_named
from hmlc_core.datasets.samples import SAMPLES
from hmlc_core.edit import ROW_ACTIONS, Edit
from hmlc_core.edits.applying import apply_edits
from hmlc_core.errors import InputError
from hmlc_core.progress import Progress, silent
from hmlc_dashboard.visitor import address, history, kept_data, startup, storage
from hmlc_dashboard.visitor.caching import shared

_GIVEN = "given-"


def name() -> str:
    """The open data set's name in an address."""
    return st.session_state["data name"]


def current() -> Dataset:
    """The open data set, as edited."""
    return named(name())


def original() -> Dataset:
    """The open data set before any edit."""
    data = _unedited(name())
    return data.original or data


def edits() -> tuple[Edit, ...]:
    """The edits of the open data set, from whichever tab they were made in."""
    stored = kept_data.edits_text(name())
    return _unedited(name()).edits if stored is None else kept_data.parsed_edits(stored)


def set_edits(new: Sequence[Edit]) -> None:
    """Keep a new list of edits. They are applied when a page next asks for the data set."""
    if name().startswith(_GIVEN) and not kept_data.exists(name()):
        kept_data.save(name(), _unedited(name()))  # the next start of the command may be given other files
    if _of_structure(new) != _of_structure(edits()):
        address.forget()
    kept_data.save_edits(name(), new)


def remember(key: str, value: Any) -> None:
    """Keep a value that JSON can hold, for this browser and the open data set. None removes it."""
    storage.write(name(), key, value)


def recall(key: str, default: Any = None) -> Any:
    """What ``remember`` kept."""
    return storage.read(name(), key, default)


def choices() -> dict[str, str]:
    """The data sets at hand, by the name that ``named`` takes, with a title for each."""
    titles = {_given_name(): startup.given.name} if startup.given else {}
    titles |= kept_data.titles()
    visited = [*st.session_state.get("visited", ()), *storage.names()]
    titles |= {name: name for name in visited if name in catalog.CATALOG}
    return titles | {name: sample.title for name, sample in SAMPLES.items()}


def named(name: str, progress: Progress = silent) -> Dataset:
    """A sample, a benchmark, the command's files or a kept data set, as this visitor has edited it."""
    data = _unedited(name, progress)
    stored = kept_data.edits_text(name)
    return data if stored is None else _edited(data.original or data, stored)


def open_named(name: str, progress: Progress = silent) -> None:
    """Make a data set the open one. On an ``InputError`` the present one stays."""
    _unedited(name, progress)
    address.use_data(name)


def open_upload(data: Dataset) -> None:
    """Keep a visitor's own data set beside their earlier ones, and open it."""
    name = f"own-{secrets.token_hex(4)}"  # No earlier data set had it, so an old link never shows other data.
    try:
        with st.spinner("Saving…"):
            kept_data.save(name, data)
    except InputError:
        storage.delete(name)
        raise
    address.use_data(name)


def delete(unwanted: str) -> None:
    """Delete all that is kept of a data set. If it is the open one, no other takes its place."""
    storage.delete(unwanted)
    if storage.read(storage.DRAFTS, "last opened") == unwanted:
        storage.write(storage.DRAFTS, "last opened", None)
    if unwanted in (name(), storage.DRAFTS):
        del st.session_state["views"]
        address.use_data(name())


def restore(page: str) -> None:
    """Start a run: take up the browser's address, or else go on where the visitor left off."""
    link = history.enter(page)
    wanted = link.pop("data", None) if link else None
    if wanted is None and "data name" not in st.session_state:
        # A link's row and step are those of the default data set, whatever this visitor had open.
        resumes = startup.given is None and not (link and page in address.DATA_PAGES)
        last = storage.read(storage.DRAFTS, "last opened") if resumes else None
        wanted = last or (_given_name() if startup.given else next(iter(SAMPLES)))
    if wanted is not None and wanted != st.session_state.get("data name"):
        address.use_data(wanted)
    if link is not None:
        address.adopt(link)
    st.session_state.setdefault("visited", {})[name()] = None


def _unedited(name: str, progress: Progress = silent) -> Dataset:
    """The data set as it was opened. A name is never taken for a path."""
    if kept_data.exists(name):
        return kept_data.load(name)
    if startup.given and name == _given_name():
        return startup.given
    if name.startswith(("own-", "upload")):
        expired = "" if storage.limits is None else f", or it expired after {storage.limits.days} days without a visit"
        raise InputError(
            f"This data set is not kept for this browser. It was deleted{expired}, or it belongs to another browser: "
            "a link does not carry someone's own files."
        )
    if name.startswith("given"):
        raise InputError("This data set is gone: it came from files that the server was started with at another time.")
    return _public(name, progress)


def _given_name() -> str:
    """A public set keeps its name, so that its links work on any server."""
    data = startup.given
    assert data is not None
    public = data.source == [data.name] and (data.name in SAMPLES or data.name in catalog.CATALOG)
    return data.name if public else _GIVEN + data.fingerprint[:8]


def _of_structure(edits: Sequence[Edit]) -> list[Edit]:
    return [edit for edit in edits if edit.action not in ROW_ACTIONS]


@shared("Reading the data set…")
def _public(name: str, _progress: Progress) -> Dataset:
    return load_named(name, progress=_progress)


@shared("Applying your edits…")
def _edited(data: Dataset, stored: str) -> Dataset:
    return apply_edits(data, kept_data.parsed_edits(stored))

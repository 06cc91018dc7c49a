"""The data set that a visitor has open, and the models fitted on it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.datasets.samples import SAMPLES, load_sample
from hmlc_core.errors import InputError
from hmlc_core.progress import Progress, silent
from hmlc_dashboard.visitor import address, startup
from hmlc_dashboard.visitor.caching import shared

if TYPE_CHECKING:
    from hmlc_core.models.heldout import HeldOut

__all__ = ["UPLOAD", "choices", "current", "held_out", "named", "open_named", "open_upload", "restore"]

UPLOAD = "upload"
_GIVEN = "given"
_LIGHT_WIDTH = 6000  # labels and features; a ridge model of that many takes about 10 MB
_DEFAULT = next(iter(SAMPLES))


def current() -> Dataset:
    """The open data set."""
    return st.session_state["data"]


def choices() -> dict[str, str]:
    """The data sets at hand, by the name that ``named`` takes, with a title for each."""
    own = {name: data.name for name, data in _own().items()}
    samples = {name: sample.title for name, sample in SAMPLES.items()}
    return own | {name: name for name in st.session_state.get("opened", ())} | samples


def named(name: str, progress: Progress = silent) -> Dataset:
    """A sample, a catalog entry, the command's files or this visitor's upload. A name is never taken for a path."""
    if name in _own():
        return _own()[name]
    if name in (UPLOAD, _GIVEN):
        raise InputError(
            "This link is to someone's own files, which a link does not carry. Open them on the Data page."
        )
    if name not in SAMPLES:
        from hmlc_core.datasets import catalog

        if name in catalog.CATALOG and not catalog.is_local(name):
            catalog.fetch(catalog.CATALOG[name], progress)
    return _public(name)


def open_named(name: str, progress: Progress = silent) -> None:
    """Make a data set the open one. On an ``InputError`` the present one stays."""
    _open(name, progress)
    address.forget()
    address.put()


def open_upload(data: Dataset) -> None:
    """Make a visitor's own data set the open one. Only their session holds it."""
    st.session_state["upload"] = data
    open_named(UPLOAD)


def restore(name: str | None, progress: Progress) -> None:
    """Open what the address names, or else keep what is open, or else open the default."""
    try:
        if name is not None and name != st.session_state.get("data name"):
            _open(name, progress)
    except InputError:
        address.forget()
        raise
    finally:
        if "data" not in st.session_state:
            _open(next(iter(_own()), _DEFAULT), progress)


def held_out(data: Dataset, x: int = 0, regressor: str = "ridge", projection: str = "closed") -> HeldOut:
    """The dashboard's hierarchical models for these settings; each is fitted once for all visitors."""
    heavy = regressor == "strong" or len(data.labels) + len(data.feature_names) > _LIGHT_WIDTH
    return (_heavy_models if heavy else _light_models)(data, x, regressor, projection)


def _open(name: str, progress: Progress) -> None:
    st.session_state["data"] = named(name, progress)
    st.session_state["data name"] = name
    if name not in SAMPLES and name not in _own():
        st.session_state.setdefault("opened", {})[name] = None


def _own() -> dict[str, Dataset]:
    own = {}
    if startup.given is not None:
        own[_given_name(startup.given)] = startup.given
    if "upload" in st.session_state:
        own[UPLOAD] = st.session_state["upload"]
    return own


def _given_name(data: Dataset) -> str:
    """A public set keeps its name, so that its links work on any server."""
    from hmlc_core.datasets.catalog import CATALOG

    return data.name if data.source == [data.name] and data.name in SAMPLES.keys() | CATALOG.keys() else _GIVEN


@shared(8, "Reading the data set…")
def _public(name: str) -> Dataset:
    if name in SAMPLES:
        return load_sample(name)
    from hmlc_core.datasets.loading import load_named

    return load_named(name)


def _models(data: Dataset, x: int, regressor: str, projection: str) -> HeldOut:
    from hmlc_core.models.heldout import HeldOut

    return HeldOut(data, x=x, regressor=regressor, projection=projection)


@shared(32)
def _light_models(data: Dataset, x: int, regressor: str, projection: str) -> HeldOut:
    return _models(data, x, regressor, projection)


@shared(3)
def _heavy_models(data: Dataset, x: int, regressor: str, projection: str) -> HeldOut:
    return _models(data, x, regressor, projection)

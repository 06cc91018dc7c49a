"""Public benchmark data: found in ``HMLC_DATA`` or the cache, or downloaded and checked."""

from __future__ import annotations

import os
import tomllib
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import pooch

from hmlc_core.errors import InputError
from hmlc_core.progress import Progress, silent

__all__ = ["CATALOG", "Entry", "fetch", "is_local"]


@dataclass(frozen=True)
class Entry:
    """One data set. Each of ``files`` is a name under ``url``, a size in bytes and a SHA-256."""

    name: str
    description: str
    structure: str
    credit: str
    url: str
    files: list[tuple[str, int, str]]

    @property
    def size(self) -> int:
        """The bytes to download."""
        return sum(size for _, size, _ in self.files)


CATALOG = {
    name: Entry(name, **facts)
    for name, facts in tomllib.loads(resources.files(__package__).joinpath("catalog.toml").read_text("utf-8")).items()
}
FUNCAT_NAMES = CATALOG.pop("funcat_names")


def is_local(name: str) -> bool:
    """Whether a data set opens without a download."""
    return all(_find(CATALOG[name], file) for file, _, _ in CATALOG[name].files)


def fetch(entry: Entry, progress: Progress = silent) -> list[Path]:
    """The paths of an entry's files, each checked against its SHA-256."""
    meter = _Meter(entry, progress)
    paths = []
    for file, _, checksum in entry.files:
        path = _find(entry, file)
        if path is None or path.is_relative_to(_cache()):
            path = _download(entry, file, checksum, meter)
        elif pooch.file_hash(path) != checksum:
            raise InputError(f"{path} is not the published file: its SHA-256 differs. Replace or remove it.")
        paths.append(path)
    return paths


def _cache() -> Path:
    return Path(os.environ.get("HMLC_CACHE") or pooch.os_cache("hmlc"))


def _find(entry: Entry, file: str) -> Path | None:
    folders = [Path(folder).expanduser() for folder in (os.environ.get("HMLC_DATA"), _cache()) if folder]
    return next((path for folder in folders if (path := folder / entry.name / file).is_file()), None)


def _download(entry: Entry, file: str, checksum: str, meter: _Meter) -> Path:
    """Pooch keeps a cached file whose checksum is right, and never leaves a partial or wrong one."""
    folder = _cache() / entry.name
    downloader = pooch.HTTPDownloader(progressbar=meter, chunk_size=2**16, timeout=20)
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(entry.url + file, checksum, fname=file, path=folder, downloader=downloader))
    except (OSError, ValueError) as error:
        cause = "could not be downloaded" if isinstance(error, OSError) else "arrived with the wrong checksum"
        raise InputError(
            f"{file} {cause}. To work offline, get {', '.join(name for name, _, _ in entry.files)} from {entry.url} "
            f"and put them in {folder}, or in a folder named {entry.name} inside the one that HMLC_DATA names."
        ) from error


class _Meter:
    """The progress bar that Pooch expects, reporting the share of the whole entry."""

    def __init__(self, entry: Entry, progress: Progress) -> None:
        self.entry, self.progress = entry, progress
        self.received = 0
        self.finishing = False

    def update(self, count: int) -> None:
        if not self.finishing:
            self.received += count
            self.progress(min(self.received / self.entry.size, 1), f"Downloading {self.entry.name}")

    def reset(self) -> None:
        self.finishing = True  # Pooch ends each file by resetting the bar and counting all its bytes again

    def close(self) -> None:
        self.finishing = False

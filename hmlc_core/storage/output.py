"""Writing to a path that the user named, without destroying what is there."""

import os
import re
import shutil
import tempfile
import time
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from hmlc_core.errors import InputError

Target = str | os.PathLike[str] | IO[bytes]

PARTIAL_FILES = f".{'[0-9a-f]' * 32}.partial"
_STALE_SECONDS = 3600


@dataclass(frozen=True)
class Kind:
    """A kind of file: what a message calls it, and a regular expression for how such a file starts."""

    name: str
    start: bytes


WEB_PAGE = Kind("web page", b"<!doctype html>")


def stored_kind(name: str) -> Kind:
    """The kind of an .hmlc file that holds a "data set" or a "model"."""
    return Kind(f"saved {name}", b'{"kind": "%s", "version"' % name.encode())


@contextmanager
def writing(target: Target, kind: Kind, overwrite: bool = False, inputs: Iterable[Any] = ()) -> Iterator[IO[bytes]]:
    """A file to write a result to, if ``check_output`` allows it. An open file is used as it is."""
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    path = Path(target).expanduser()
    check_output(path, kind, overwrite, inputs)
    remove_stale(path.parent.glob(PARTIAL_FILES))
    try:
        with _sending(path) if _is_stream(path) else replacing(path.resolve()) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or error}.") from error


def check_output(path: Path, kind: Kind | None, overwrite: bool = False, inputs: Iterable[Any] = ()) -> None:
    """Refuse a path that has no folder and, unless ``overwrite``, one of the inputs or a file of another kind."""
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112 - Path.is_dir may raise
        raise InputError(f"{path} cannot be written: name a file in a folder that exists.")
    if overwrite or not os.path.exists(path) or _is_stream(path):  # noqa: PTH110
        return
    advice = "Choose another name, or force it with --force (in Python, overwrite=True)."
    for source in inputs:
        # A source may also be a sample's name, or a table in memory.
        with suppress(OSError, TypeError):
            if path.samefile(Path(source).expanduser()):
                raise InputError(f"{path} is an input, and would be overwritten. {advice}")
    if kind and path.stat().st_size and not re.match(kind.start, _start(path)):
        raise InputError(f"{path} is not a {kind.name}, and would be overwritten by one. {advice}")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of a path only once it is complete. This is for hmlc's own files: it asks nothing."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            if path.exists():
                partial.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove_stale(partial_files: Iterable[Path]) -> None:
    """Delete the partial files that a killed program left. A recent one may still be in use."""
    for path in partial_files:
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _STALE_SECONDS:
                path.unlink()


def _is_stream(path: Path) -> bool:
    """Whether a path is a device or a pipe. Standard output counts as one even where the shell sends it to a file."""
    return str(path).startswith(("/dev/std", "/dev/fd/")) or (path.exists() and not path.is_file())


@contextmanager
def _sending(path: Path) -> Iterator[IO[bytes]]:
    """The content is made whole first, because writers such as zip's go back in a file, which a device cannot."""
    with tempfile.TemporaryFile() as file, path.open("ab") as stream:
        yield file
        file.seek(0)
        shutil.copyfileobj(file, stream)


def _start(path: Path) -> bytes:
    """The first bytes of a file or, for an .hmlc file, of its document, which follows its name in the zip."""
    start = b""
    with suppress(OSError, zlib.error), path.open("rb") as file:
        start = file.read(4096)
        if start[30:39] == b"hmlc.json":
            return zlib.decompressobj(-zlib.MAX_WBITS).decompress(start[39:])
    return start

"""The .hmlc container: a zip of one JSON document and the arrays that it points to. Opening it runs no code."""

from __future__ import annotations

import io
import json
import math
import os
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.files import Source, Upload
from hmlc_core.formats.limits import check_limit
from hmlc_core.hierarchy import Hierarchy

__all__ = ["Target", "is_stored", "read_stored", "replacing", "write_stored"]

VERSION = 1
DOCUMENT = "hmlc.json"
OPENERS = {"data set": "hc.load or on the Data page", "model": "hc.load_model or hmlc predict"}
TAG = "\0type"  # marks what JSON has no type for; no name of a user's holds a NUL
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError, RuntimeError)

Target = str | os.PathLike[str] | IO[bytes]
Built = TypeVar("Built")


def write_stored(target: Target, kind: str, content: dict[str, Any]) -> None:
    """Write a "data set" or a "model" to a path, atomically, or to an open binary file.

    ``content`` is what JSON holds, with arrays of numbers or text, sparse matrices and hierarchies anywhere in it.
    Content too large to be opened again is refused.
    """
    arrays: list[np.ndarray] = []
    document = json.dumps({"kind": kind, "version": VERSION, "content": content}, default=lambda it: _pack(it, arrays))
    check_limit(f"The {kind}", "bytes after decompression", len(document) + sum(array.nbytes for array in arrays))
    with replacing(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, document)
        for number, array in enumerate(arrays):
            archive.compression = zipfile.ZIP_DEFLATED if _shrinks(array) else zipfile.ZIP_STORED
            with archive.open(f"{number}.bin", "w", force_zip64=True) as member:
                member.write(array.reshape(-1).view(np.uint8).data)


def read_stored(source: Source, kind: str, build: Callable[[dict[str, Any]], Built]) -> Built:
    """Open a stored file of one kind, and ``build`` an object from its content.

    Raises ``InputError`` if the file is of the other kind, newer than this release, too large or damaged.
    """
    name = source.name if isinstance(source, Upload) else Path(source).name
    try:
        with _open(source) as file:
            if not _starts_as_stored(file):
                raise InputError(f"{name} is not a {kind} that hmlc saved.")
            with zipfile.ZipFile(file) as archive:
                check_limit(name, "bytes after decompression", sum(entry.file_size for entry in archive.infolist()))
                unread = {entry.filename: entry for entry in archive.infolist()}
                document = json.loads(archive.read(DOCUMENT), object_hook=lambda it: _unpack(it, archive, unread))
        if document["version"] > VERSION:
            raise InputError(f"{name} was saved by a newer release of hmlc. Upgrade hmlc to open it.")
        if document["kind"] != kind:
            found = document["kind"]
            raise InputError(f"{name} holds a {found}, not a {kind}. Open it with {OPENERS[found]}.")
        return build(document["content"])
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}.") from error
    except DAMAGED as error:
        raise InputError(f"{name} is damaged or incomplete, and cannot be opened.") from error


def is_stored(source: object) -> bool:
    """Whether a source is a path or an upload that starts as an .hmlc file does, whatever its name."""
    if not isinstance(source, str | os.PathLike | Upload):
        return False
    if not isinstance(source, Upload) and not os.path.isfile(Path(source).expanduser()):  # noqa: PTH113 (never raises)
        return False
    try:
        with _open(source) as file:
            return _starts_as_stored(file)
    except OSError:
        return False


@contextmanager
def replacing(target: Target) -> Iterator[IO[bytes]]:
    """A file to write to, which takes the place of a path only once it is complete. An open file is used as it is."""
    if not isinstance(target, str | os.PathLike):
        yield target
        return
    path = Path(target).expanduser().resolve()
    draft = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{target} cannot be written: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def _open(source: Source) -> IO[bytes]:
    return io.BytesIO(source.content) if isinstance(source, Upload) else Path(source).expanduser().open("rb")


def _starts_as_stored(file: IO[bytes]) -> bool:
    """A zip names its first member from byte 30 on."""
    start = file.read(30 + len(DOCUMENT))
    return start.startswith(b"PK\x03\x04") and start[30:] == DOCUMENT.encode()


def _shrinks(array: np.ndarray) -> bool:
    """Measured numbers hardly compress, and trying would take most of the time."""
    raw = array.reshape(-1).view(np.uint8)
    sample = raw[len(raw) // 2 :][: 2**16].tobytes()
    return len(zlib.compress(sample, 1)) < 0.6 * len(sample)


def _pack(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
        arrays.append(np.ascontiguousarray(value))
        return {TAG: "array", "member": f"{len(arrays) - 1}.bin", "dtype": value.dtype.str, "shape": value.shape}
    if sparse.issparse(value):
        matrix = sparse.csr_matrix(value)
        return {TAG: "sparse", "arrays": [matrix.data, matrix.indices, matrix.indptr], "shape": matrix.shape}
    if isinstance(value, Hierarchy):
        return {TAG: "hierarchy", "labels": value.labels, "edges": value.edges}
    raise TypeError(f"A {type(value).__name__} cannot be stored in an .hmlc file.")


def _unpack(value: dict[str, Any], archive: zipfile.ZipFile, unread: dict[str, zipfile.ZipInfo]) -> Any:
    match value.get(TAG):
        case "array":
            # Each member is read once, so that the arrays together stay within the limit.
            entry = unread.pop(value["member"])
            dtype = np.dtype(value["dtype"])
            if dtype.kind not in "biufU" or math.prod(value["shape"]) * dtype.itemsize != entry.file_size:
                raise ValueError("An array is not what the document declares.")
            raw = np.empty(entry.file_size, np.uint8)
            with archive.open(entry) as member:
                for start in range(0, len(raw), 2**22):
                    raw[start : start + 2**22] = np.frombuffer(member.read(2**22), np.uint8)
            return raw.view(dtype).reshape(value["shape"])
        case "sparse":
            matrix = sparse.csr_matrix(tuple(value["arrays"]), shape=tuple(value["shape"]))
            matrix.check_format(full_check=True)  # compiled code trusts the indices
            return matrix
        case "hierarchy":
            return Hierarchy(value["labels"], value["edges"])
    return value

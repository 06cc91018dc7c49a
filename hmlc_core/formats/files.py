"""From paths and uploads, compressed or not, to named bytes."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import os
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

import charset_normalizer

from hmlc_core.errors import InputError
from hmlc_core.formats.limits import LIMITS, check_limit

__all__ = ["BLOCK", "File", "Source", "Upload", "unpack"]

DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
BLOCK = 2**22
OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f": gzip.open, b"B": bz2.open, b"\xfd": lzma.open}


@dataclass(frozen=True)
class Upload:
    """A file in memory, which ``load`` takes in place of a path."""

    name: str
    content: bytes = field(repr=False)


Source = str | os.PathLike[str] | Upload


@dataclass(eq=False)
class File:
    """One decompressed file."""

    name: str
    content: bytes = field(repr=False)

    @cached_property
    def text(self) -> str:
        """The content decoded, each line ending in a line feed."""
        matches = charset_normalizer.from_bytes(
            self.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
        )
        # Not best(), which prefers Windows-1252 for valid UTF-8 that reads unlike prose.
        match = min(matches, key=lambda found: found.encoding == "cp1252", default=None)
        text = str(match)
        if match is None or "\0" in text:
            cause = "is in no known encoding" if match is None else "holds NUL characters"
            raise InputError(f"{self.name} is not text, an Excel workbook (.xlsx) or a Parquet file: it {cause}.")
        return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))

    @property
    def words(self) -> list[str]:
        """The lower-case words of the name, which hint at the file's role."""
        return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", self.name)]

    def blocks(self, start: int = 0) -> Iterator[tuple[int, str]]:
        """Whole lines from a position on, a few megabytes at a time, each block with its first line's number."""
        text = self.text
        line = text.count("\n", 0, start) + 1
        while start < len(text):
            end = text.find("\n", start + BLOCK) + 1 or len(text)
            yield line, text[start:end]
            line += text.count("\n", start, end)
            start = end

    def error(self, line: int, cause: str) -> InputError:
        """The error for something wrong on a line."""
        return InputError(f"{self.name}, line {line}: {cause}")


LineCheck = Callable[[File, int], None]
"""Gets the top of a large compressed file and its number of lines, and may refuse it."""


def unpack(sources: Iterable[Source], check_lines: LineCheck) -> list[File]:
    """Read every source, opening gz, bz2, xz and zip files."""
    files: list[File] = []
    for source in chain.from_iterable(map(_files_in, sources)):
        name, content = _read(source)
        spent = sum(len(file.content) for file in files)
        try:
            for member, data in _members(name, content, spent, check_lines):
                files.append(File(member, _decompress(member, data, spent, check_lines)))
                spent += len(files[-1].content)
        except InputError:
            raise
        except DAMAGED as error:
            raise InputError(f"{name} cannot be decompressed: {error}.") from error
    for file in files:
        if not file.content or file.content.isspace():
            raise InputError(f"{file.name} is empty.")
    for name, count in Counter(file.name for file in files).items():
        if count > 1:
            raise InputError(f"{count} files are named {name}. Give each once, under a name of its own.")
    return files


def _files_in(source: Source) -> Iterable[Source]:
    """A folder stands for the files in it."""
    if isinstance(source, str | os.PathLike) and source and (folder := Path(source).expanduser()).is_dir():
        return sorted(path for path in folder.glob("[!.]*") if path.is_file())
    return [source]


def _read(source: Source) -> tuple[str, bytes]:
    if isinstance(source, Upload):
        check_limit(source.name, "bytes per upload", len(source.content))
        return source.name, source.content
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Pass each file as a path or an Upload, not as a {type(source).__name__}.")
    path = Path(source).expanduser()
    try:
        check_limit(path.name, "bytes after decompression", path.stat().st_size)
        return path.name, path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _members(name: str, content: bytes, spent: int, check_lines: LineCheck) -> Iterator[tuple[str, bytes]]:
    """The files in a zip; anything else, a workbook included, is its own only member."""
    if not content.startswith(b"PK\x03\x04"):
        yield name, content
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_limit(name, "bytes after decompression", spent + sum(entry.file_size for entry in archive.infolist()))
        if "xl/workbook.xml" in archive.namelist():
            yield name, content
            return
        paths = {entry: PurePosixPath(entry.filename) for entry in archive.infolist() if not entry.is_dir()}
        paths = {entry: path for entry, path in paths.items() if not path.name.startswith(".")}
        if not paths:
            raise InputError(f"{name} is empty.")
        uses = Counter(path.name for path in paths.values())
        for entry, path in paths.items():
            member = path.name if uses[path.name] == 1 else str(path)
            with archive.open(entry) as stream:
                yield member, _inflate(member, stream, spent, check_lines)


def _decompress(name: str, content: bytes, spent: int, check_lines: LineCheck) -> bytes:
    if not re.match(rb"\x1f\x8b|BZh[1-9](1AY|\x17rE)|\xfd7zXZ", content):
        return content
    with OPENERS[content[:1]](io.BytesIO(content)) as stream:
        return _inflate(name, stream, spent, check_lines)


def _inflate(name: str, stream: Any, spent: int, check_lines: LineCheck) -> bytes:
    """Read a stream. A large one is measured first, so that a bomb is refused without taking its size in memory."""
    start = stream.read(16 * BLOCK)
    size, lines = len(start), start.count(b"\n")
    while block := stream.read(BLOCK):
        size, lines = size + len(block), lines + block.count(b"\n")
        check_limit(name, "bytes after decompression", spent + size)
    if size == len(start):
        return start
    if lines > LIMITS["rows"] and b"\0" not in start[:BLOCK]:
        check_lines(File(name, start[: start.rfind(b"\n", 0, BLOCK) + 1]), lines)
    stream.seek(0)
    return stream.read()

"""Uploaded files on disk. A slot is one of the places where a page takes files."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_dashboard.visitor import storage


@dataclass(frozen=True)
class KeptFile:
    """``fingerprint`` is a digest of the name and the content."""

    name: str
    size: int
    fingerprint: str
    path: Path

    def upload(self) -> Upload:
        """The file in memory."""
        try:
            return Upload(self.name, self.path.read_bytes())
        except OSError:
            raise InputError(f"{self.name} is gone from the server. Remove it here, and drop it again.") from None


@dataclass(frozen=True)
class Slot:
    """The files under one name, in the folder of a data set or in that of drafts."""

    folder: str
    name: str

    def files(self) -> list[KeptFile]:
        """The files, in the order in which they came."""
        listed = storage.read(self.folder, f"files {self.name}", [])
        return [self._file(**file) for file in listed]

    def free_name(self, name: str) -> str:
        """The name, numbered if another file here has it."""
        taken = [file.name for file in self.files()]
        stem, dot, endings = name.partition(".")
        number = 1
        while name in taken:
            number += 1
            name = f"{stem} ({number}){dot}{endings}"
        return name

    def add(self, name: str, content: bytes) -> None:
        """Keep a file. It replaces one of the same name, as a corrected copy should."""
        storage.check_room(len(content))
        digest = hashlib.sha256(name.encode(errors="replace") + b"\0")
        digest.update(content)
        file = self._file(name, len(content), digest.hexdigest()[:32])
        with storage.writing(file.path) as target:
            target.write(content)
        self.keep_only([*(other for other in self.files() if other.name != name), file])

    def keep_only(self, files: list[KeptFile]) -> None:
        """List these files, and delete the others. Corrections to how they are read go when any name goes."""
        before = self.files()
        if not before or {file.name for file in before} - {file.name for file in files}:
            storage.write(self.folder, f"corrections {self.name}", None)
        listed = [{"name": file.name, "size": file.size, "fingerprint": file.fingerprint} for file in files]
        storage.write(self.folder, f"files {self.name}", listed or None)
        for file in set(before) - set(files):
            file.path.unlink(missing_ok=True)

    def _file(self, name: str, size: int, fingerprint: str) -> KeptFile:
        return KeptFile(name, size, fingerprint, storage.folder(self.folder) / self.name / fingerprint)


def slots(folder: str) -> list[Slot]:
    """The slots of a folder that hold files."""
    return [Slot(folder, path.stem.removeprefix("files ")) for path in storage.folder(folder).glob("files *.json")]

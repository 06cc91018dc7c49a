"""One visitor's uploaded files, their corrections, and what reading them gave. Only their session holds it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.formats.joining import Reading
from hmlc_core.formats.options import Options
from hmlc_core.progress import Progress

__all__ = ["Attempt"]


@dataclass
class Attempt:
    """``options`` are the corrections, as arguments of ``load``; ``files`` gives each file's format and role."""

    identity: object
    options: dict[str, Any] = field(default_factory=dict)
    is_stale: bool = True
    files: dict[str, tuple[str, str]] = field(default_factory=dict)
    columns: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    evidence: dict[str, int] = field(default_factory=dict)
    data: Dataset | None = None
    error: str = ""
    revision: int = 0

    def read(self, uploads: list[Upload], base: Dataset | None, progress: Progress) -> None:
        """Read the files under the present corrections."""
        options: dict[str, Any] = {"rule": base.rule if base else "and"} | self.options
        reading = Reading(Options(**options))
        self.data, self.error = None, ""
        try:
            self.data = reading.read(uploads, base, progress)
        except InputError as error:
            self.error = str(error)
        self.files = {item.name: (str(item.__dict__.get('kind', '')), item.role) for item in reading.inputs}
        self.columns, self.evidence = reading.seen, dict(reading.evidence_seen.most_common())
        self.is_stale = False

    def correct(self, **options: Any) -> None:
        """Replace some options."""
        self.options |= options
        self.is_stale = True

    def set_file_role(self, name: str, role: str) -> None:
        """The columns' corrections go, since the file's columns may now mean something else."""
        self.correct(roles=self.options.get("roles", {}) | {name: role}, columns={})
        self.revision += 1

    def set_column_roles(self, roles: dict[str, str]) -> None:
        self.correct(columns=self.options.get("columns", {}) | roles)

    def reset(self) -> None:
        """Go back to what the files alone suggest."""
        self.options, self.is_stale = {}, True
        self.revision += 1

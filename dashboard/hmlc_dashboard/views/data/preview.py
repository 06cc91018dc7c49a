"""What reading some uploaded files gives: a data set or an error, and in both cases what was understood."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from hmlc_core.dataset import Dataset
from hmlc_core.datasets.loading import read_sources
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Upload
from hmlc_core.formats.joining.reading import Reading
from hmlc_core.formats.options import Options, UnclearInputError
from hmlc_core.formats.recognition.inputs import Input
from hmlc_core.formats.recognition.kinds import Kind
from hmlc_core.formats.tables.excel import sheet_names
from hmlc_core.progress import Progress, silent

__all__ = ["FileFacts", "Preview", "read_preview"]


@dataclass
class FileFacts:
    """What was found out about one file. Whatever does not apply to its kind is empty."""

    name: str
    role: str
    kind: str = "not readable"
    encoding: str = ""
    delimiter: str | None = None
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)


@dataclass
class Preview:
    """``unclear`` names the option that would settle the ``error``, if one would.

    Attributes
    ----------
    columns : each column's role, and a few of its values
    evidence : how many annotations have each evidence code
    """

    data: Dataset | None = None
    error: str = ""
    unclear: str = ""
    files: list[FileFacts] = field(default_factory=list)
    columns: dict[str, tuple[str, list[str]]] = field(default_factory=dict)
    evidence: dict[str, int] = field(default_factory=dict)


def read_preview(base: Dataset | None, *uploads: Upload, progress: Progress = silent, **options: Any) -> Preview:
    """Read the files under the options of ``load``, adding them to ``base`` if there is one."""
    preview = Preview()
    reading = Reading(Options(**options))
    try:
        preview.data = read_sources(reading, [*([] if base is None else [base]), *uploads], progress)
    except UnclearInputError as error:
        preview.error = error.cause
        preview.unclear = error.option
    except InputError as error:
        preview.error = str(error)
    except MemoryError:
        return Preview(error="These files need more memory than the server has free.")
    preview.files = list(map(_facts, reading.inputs))
    preview.columns = reading.seen
    preview.evidence = dict(reading.evidence_seen.most_common())
    return preview


def _facts(item: Input) -> FileFacts:
    facts = FileFacts(item.name, item.role)
    with suppress(InputError):
        facts.kind = str(item.kind)
        if item.kind is Kind.EXCEL:
            facts.sheets = list(sheet_names(item.file))
            facts.sheet = item.table.layout.sheet
        elif item.kind is not Kind.PARQUET:
            facts.encoding = item.file.encoding
        if item.kind is Kind.DELIMITED and item.role != "ignore":
            facts.delimiter = ""  # stays if the table cannot be read
            facts.delimiter = item.table.layout.delimiter
    return facts

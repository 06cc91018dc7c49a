"""The user's own files with some changes written into them."""

import re
from pathlib import PurePath

from hmlc_core.formats.files import Upload
from hmlc_core.formats.patching.changes import Changes, file_changes
from hmlc_core.formats.patching.excel import patch_excel
from hmlc_core.formats.patching.parquet import patch_parquet
from hmlc_core.formats.patching.records import patch_json
from hmlc_core.formats.patching.text import patch_delimited, patch_fasttext
from hmlc_core.formats.reading.parts import Parts
from hmlc_core.formats.writers.text_blocks import packed
from hmlc_core.schema import Kind

WRITERS = {
    Kind.DELIMITED: patch_delimited,
    Kind.FASTTEXT: patch_fasttext,
    Kind.JSON: patch_json,
    Kind.JSON_LINES: patch_json,
    Kind.EXCEL: patch_excel,
    Kind.PARQUET: patch_parquet,
}


def patched(stem: str, parts: Parts, changes: Changes) -> Upload:
    """The parts of a table, after the changes. Several come as a zip, under the names that tell their roles."""
    name = stem + (".zip" if len(parts.inputs) > 1 else PurePath(_unpacked(parts.inputs[0].name)).suffix)
    files = {}
    for item, own in zip(parts.inputs, file_changes(parts, changes), strict=True):
        content = WRITERS[item.kind](item, own) if own.lines or own.renamed else item.file.content
        files[_unpacked(item.name) if len(parts.inputs) > 1 else name] = [content]
    return packed(name, files)


def _unpacked(name: str) -> str:
    return re.sub(r"(?i)(\.(gz|bz2|xz|zip))+$", "", name)

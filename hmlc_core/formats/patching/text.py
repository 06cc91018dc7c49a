"""Write changed cells into the lines of a CSV, TSV or fastText file."""

import codecs
import re
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

from hmlc_core.formats.patching.changes import Cells, FileChanges
from hmlc_core.formats.reading.delimited import NO_DELIMITER
from hmlc_core.formats.reading.inputs import Input
from hmlc_core.formats.reading.records import QUOTED_LINE
from hmlc_core.formats.writers.safe_csv import SIGNED_NUMBER, inert

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|\Z)")
FASTTEXT_LABELS = re.compile(r"(?<!\S)__label__\S+(?:\s+__label__\S+)*")


def decoded(item: Input) -> str:
    """The text of a file, with its own line ends and accents."""
    return item.file.content.decode(item.file.encoding, "replace")


def encoded(text: str, encoding: str, original: bytes = b"") -> bytes:
    """Text in the encoding of the original, or in UTF-8 if a new name has letters which that lacks."""
    if original.startswith(codecs.BOM_UTF16_BE):
        return codecs.BOM_UTF16_BE + text.encode("utf-16-be")
    try:
        return text.encode(encoding or "utf-8")
    except UnicodeEncodeError:
        return text.encode("utf-8-sig")


def patch_lines(item: Input, changes: FileChanges, rewrite: Callable[[str, Cells], str]) -> bytes:
    """Rewrite records that each take one line. Blank lines do not count."""
    lines = LINE.findall(decoded(item))
    places = [place for place, line in enumerate(lines) if line.strip()]
    for number, copies in changes.lines.items():
        line = lines[places[number - 1]]
        record = line.rstrip("\r\n")
        lines[places[number - 1]] = _joined([rewrite(record, cells) for cells in copies], line[len(record) :], item)
    return encoded("".join(lines), item.file.encoding, item.file.content)


def patch_fasttext(item: Input, changes: FileChanges) -> bytes:
    """The labels stand where the first of the old ones did, and inside the quotes that doccano puts around a line."""

    def rewrite(line: str, cells: Cells) -> str:
        quote = '"' if QUOTED_LINE.fullmatch(line) else ""
        before, *after = FASTTEXT_LABELS.split(line.rstrip()[1:-1] if quote else line)
        labels = " ".join(f"__label__{label}" for label in cells["labels"])
        text = before + labels + "".join(after) if after else f"{labels} {before}"
        return quote + text.lstrip() + quote

    return patch_lines(item, changes, rewrite)


def patch_delimited(item: Input, changes: FileChanges) -> bytes:
    """Only the rows that change are split into their cells."""
    schema = item.schema
    text = decoded(item)
    delimiter = schema.delimiter or NO_DELIMITER
    sign = re.escape(delimiter)
    quoted = "" if schema.quoting == "none" else r'(?:"(?:[^"]++|"")*+")?'
    cell = rf" *+{quoted}[^{sign}\r\n]*+"
    row_pattern = re.compile(rf"({cell}(?:{sign}{cell})*+)(\r?\n?)")
    cell_pattern = re.compile(f"{sign}({cell})")
    starts = [0, *accumulate(map(len, LINE.findall(text)))]
    names = schema.names or item.table.names
    names_after = list(names)
    for name, place in changes.added.items():
        names_after.insert(place, name)
    # The last comes first, so that deleting a cell does not move the others.
    removed = sorted((names_after.index(name) for name, new in changes.renamed.items() if not new), reverse=True)
    quotes_all_text = text.startswith('"', starts[schema.first_line - 1])
    # A file of one column becomes a CSV when it gains another.
    gains_commas = bool(changes.added) and not schema.delimiter
    special = re.compile('[,"\r\n]' if gains_commas else f"[{sign}\r\n" + ('"]' if quoted else "]"))

    @cache
    def spelt(new: str, old: str) -> str:
        """A value with the spaces of an old cell, and in quotes if it needs them or the old one had them by choice."""
        new = new if re.match(SIGNED_NUMBER, new) else inert(new)
        inside = old.strip(" ")
        likes_quotes = quoted and inside.startswith('"') and (quotes_all_text or not special.search(inside[1:-1]))
        if likes_quotes or special.search(new) or (not new and delimiter in (" ", NO_DELIMITER)):
            new = _in_quotes(new)
        return old.replace(inside, new, 1) if inside else old + new

    def rewrite(row: str, cells: Cells, start: int) -> str:
        """``start`` is the place of the table's first column in the row."""
        texts = cell_pattern.findall(delimiter + row) if '"' in row or delimiter == " " else row.split(delimiter)
        texts += [""] * (start + len(names) - len(texts))
        if gains_commas and special.search(row) and not (quoted and row.startswith('"') and row.endswith('"')):
            texts[0] = _in_quotes(row)
        for name, place in changes.added.items():
            place += start
            texts.insert(place, spelt(_text(cells.get(name)), texts[max(place - 1, 0)]))
        for name in cells.keys() - changes.added.keys():
            place = start + names_after.index(name)
            texts[place] = spelt(_text(cells[name]), texts[place])
        for place in removed:
            del texts[start + place]
        return ("," if gains_commas else delimiter).join(texts)

    if changes.added or removed:  # a line of totals must stay as wide as the others
        changes.include_all(item.table.lines.tolist())
    header = None if schema.names else schema.first_line
    if header:
        changes.lines[header] = [changes.renamed | {name: name for name in changes.added}]
    pieces: list[str] = []
    end = 0
    for line, copies in sorted(changes.lines.items()):
        row: Any = row_pattern.match(text, starts[line - 1])
        start = item.table.margin - (line == header and schema.has_row_names)
        pieces += text[end : row.start()], _joined([rewrite(row[1], cells, start) for cells in copies], row[2], item)
        end = row.end()
    return encoded("".join(pieces) + text[end:], schema.encoding, item.file.content)


def _joined(lines: list[str], line_end: str, item: Input) -> str:
    """The lines that replace one. The last line of a file may have no end."""
    return (line_end or item.schema.newline).join(lines) + line_end if lines else ""


def _in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _text(value: Any) -> str:
    return "" if value is None else str(value)

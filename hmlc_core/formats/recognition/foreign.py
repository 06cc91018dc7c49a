"""Kinds of file that people mistake for data, so that a refusal can name the true cause."""

from __future__ import annotations

import re

__all__ = ["foreign_binary", "foreign_text"]

BINARY_SIGNS = {
    "a Word document": rb"(?s)PK\x03\x04.*word/document",
    "a PowerPoint presentation": rb"(?s)PK\x03\x04.*ppt/presentation",
    "an OpenDocument file (save a spreadsheet as .xlsx or CSV)": rb"(?s)PK\x03\x04.{0,99}opendocument",
    "a document, and no .xlsx workbook": rb"PK\x03\x04",
    "an old or password-protected Office file (save a workbook as .xlsx)": rb"\xd0\xcf\x11\xe0",
    "a PDF document": rb"%PDF-",
    "an image, which is not text": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a Python pickle, which could run code": rb"\x80[\x02-\x05]",
    "a NumPy array": rb"\x93NUMPY",
    "an HDF5 file": rb"\x89HDF",
    "an SQLite database": rb"SQLite format 3",
    "an archive other than zip": rb"(?s)7z\xbc\xaf|Rar!|.{257}ustar",
    "text in UTF-16 without a byte-order mark (save it as UTF-8)": rb"(?:[\t -~]\0){4}|(?:\0[\t -~]){4}",
    "not text": rb"(?s)(?!\xff\xfe|\xfe\xff|\0\0\xfe\xff).{0,8000}?\0",
}
OPENING_SIGNS = {
    "an HTML page": r"(?is)\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*+<(!doctype html|(html|head|body|div|p|table|h1)\b.*</)",
    "XML, but not Mulan's list of labels": r"(?s)\s*<(\?xml|!|\w[^>]*>.*</)",
    "JSON below a comment or a Markdown fence (remove that line)": r"\s*(```|//|#).*\n\s*[{\[]\s*[{\"]",
    "a Git LFS pointer, which stands in for a file that was not downloaded": r"version https://git-lfs",
    "a FASTA file of sequences": r">\S.*\n[A-Z*-]{3,}\n",
    "source code": r"#!/",
}
# A file is one of these if most of its first lines are.
LINE_SIGNS = {
    "a log": r"[^,;\t]{0,30}(\d\d:\d\d:\d\d([.,]\d+)?Z?\]? |\b(DEBUG|INFO|WARN(ING)?|ERROR)[\]: ])",
    "YAML or a list of settings": r"\s*(- |---$|[\w.\"'-]+:( |$)|[\w.-]+ ?= ?\S|\[[\w .-]+\]$)",
    "source code": r"\s*((def|class|import|from|return|if|for|var|let|const|function|public|package|SELECT) .*[:;{(.=]"
    r"|import \w+$|//|/\*|#include|[})\]];?$|.*(\{|\);)$|[\w.\[\]]+ [-+:]?= |[\w.]+\(.*\)$)",
    "running text": r"(?!.*\D,\S)(?=(?:[^\s,;|\"]+,? ){6})[^\t|\"]*$(?<![,;])",
}


def foreign_binary(content: bytes) -> str | None:
    """What a file is, if its first bytes show it to be no text."""
    return next((what for what, sign in BINARY_SIGNS.items() if re.match(sign, content)), None)


def foreign_text(start: str) -> str | None:
    """What a text is, if its start shows it to be no table."""
    if what := next((what for what, sign in OPENING_SIGNS.items() if re.match(sign, start[:10_000])), None):
        return what
    lines = [line[:500].rstrip() for line in start.split("\n", 60)[:60] if line.strip() and not line.startswith("# ")]
    if any(_is_header(line) for line in lines[:5]):
        return None
    lines = [line for line in lines if " > " not in line]
    return next((what for what, sign in LINE_SIGNS.items() if _share(sign, lines) > 0.5), None)


def _is_header(line: str) -> bool:
    """Whether a line is short names between delimiters, or the heading of a column of labels."""
    names = [name.strip(' "') for name in re.split("[,;\t|]", line)]
    if len(names) == 1:
        return names[0].lower() in ("label", "labels", "tags", "path", "paths")
    is_short = all(len(name.split()) <= 4 and not re.search(r"[={}]|: |\d:\d|\w\(", name) for name in names)
    return is_short and sum(map(bool, names)) > 1 and not line.startswith((" ", "- ")) and not line.endswith(".")


def _share(sign: str, lines: list[str]) -> float:
    return sum(re.match(sign, line) is not None for line in lines) / max(len(lines), 1)

"""Tell a file's kind from its content: recognise it, or say what else it is.

To add a format, give it a ``Kind`` and a line in ``TEXT_SIGNS``. The first sign that a file shows decides.
"""

from __future__ import annotations

import re
from enum import StrEnum

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import NUMBER
from hmlc_core.formats.files import File
from hmlc_core.formats.recognition.foreign import foreign_binary, foreign_text

__all__ = ["Kind", "UnreadKindError", "recognise"]


class Kind(StrEnum):
    """The formats that are read. The value names one for a reader."""

    DELIMITED = "table"
    EXCEL = "Excel"
    PARQUET = "Parquet"
    FRAME = "DataFrame"
    JSON = "JSON"
    JSON_LINES = "JSON Lines"
    FASTTEXT = "fastText"
    ARFF = "ARFF"
    LIBSVM = "LIBSVM"
    MULAN = "Mulan XML"
    OBO = "OBO"
    GAF = "GAF"
    GPAD = "GPAD"
    GENE2GO = "gene2go"
    QUICKGO = "QuickGO"
    FUNCAT = "FunCat scheme"
    OUTLINE = "outline"
    GRAPH = "hierarchy"


class UnreadKindError(InputError):
    """A file of a kind that is not read."""

    def __init__(self, name: str, what: str) -> None:
        super().__init__(name, what)
        self.name = name
        self.what = what

    def __str__(self) -> str:
        return (
            f"{self.name} is {self.what}, and files of this type are not read. hmlc reads tables (CSV, TSV, .xlsx, "
            "Parquet, JSON), ARFF, LIBSVM, fastText, OBO and GO annotations."
        )


COMMENTS = r"\A(?:[ \t]*+(?:[%!].*)?\n)*+"
OUTLINE_NAME = r"[^\W_][\w&'/+.-]*+(?:,? [\w&'/+.()-]++){0,7}+ *"
TEXT_SIGNS = {
    Kind.ARFF: rf"(?i){COMMENTS}(?:.*\n)?\s*@(relation|attribute)\s",
    Kind.MULAN: r"(?s)\A\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
    r"<(?:!DOCTYPE\s[^>]*<!ENTITY|(?:!DOCTYPE\s+)?(?:\w+:)?labels\b)",
    Kind.OBO: r"(?m)^[ \t]*(\[Term\][ \t]*$|format-version: *\d\.\d)",
    Kind.QUICKGO: r"(?mi)^(?=.*GENE PRODUCT ID)(?=.*GO TERM)(?=.*QUALIFIER)(?=.*GO EVIDENCE CODE)",
    Kind.GAF: r"(?m)^(!gaf-version|(?:[^\t\n]*\t){4}GO:\d{7}(?:\t[^\t\n]*){10}"
    r"|(?:[^,;\n]*[,;]){4}\"?GO:\d{7}\"?[,;][^,;\n]*[,;]\"?[A-Z]{2,3}\"?(?:[,;][^,;\n]*){8})",
    Kind.GPAD: r"(?m)^(!gpad?-version|(?:[^\t\n]*\t){3}GO:\d{7}\t[^\t\n]*\tECO:\d{7}(?:\t[^\t\n]*){4})",
    Kind.GENE2GO: r"(?m)\A(?=.*\bGeneID\b)(?=.*\bGO_ID\b)(?=.*\b(tax_id|Qualifier)\b)"
    r"|^\d+\t\d+\tGO:\d{7}\t[A-Z]{2,3}(?:\t[^\t\n]*){4}$",
    Kind.JSON_LINES: r"\A\s*\{\s*\".*\}[ \t]*\n\s*\{",
    Kind.JSON: r"\A\s*(\{\s*\"(?:[^\"\\\n]|\\.)*+\"\s*:|\[\s*(\{\s*\"|\[\s*[\"\d]))",
    Kind.FASTTEXT: r"\A\s*(?:.*\n){0,3}?(?:[^\n,;\t]*[ \t]|[^\n]*[ .?!] )??__label__[^\s,;]+(?:[ \t]|\n|\Z)",
    Kind.LIBSVM: rf"\A(?:[\d, \t]*+(?:#.*)?\n)*+[ \t]*(?!\d\d?:\d\d +\D)"
    rf"(?:[\w.-]++(?:, ?[\w.-]++)*+[ \t]++)?\d++:{NUMBER}(?:[ \t]+(?:\d+:|#)|[ \t]*(?:\n|\Z))",
    Kind.FUNCAT: r"\A(?=(?:.*\n){0,50}?\d\d\.\d\d)(?:[ \t]*(?:#.*)?\n)*+(?:\d\d(?:\.\d\d)* +.*[A-Za-z].*+(?:\n+|\Z))"
    r"(?:(?:\d\d(?:\.\d\d)* +.*[A-Za-z].*+\n+){30}|(?:\d\d(?:\.\d\d)* +.*[A-Za-z].*+\n*)*+\Z)",
    # One name a line, of which two or more are indented, under a first line that is no header.
    Kind.OUTLINE: rf"\A(?!.*(?i:label|tag|,))(?=(?:(?:.*\n)+?(?:\t|  )){{2}})"
    rf"{OUTLINE_NAME}(?:\n[ \t]*+(?:{OUTLINE_NAME})?)*+\Z",
}


def recognise(file: File) -> Kind:
    """The kind of a file. Text with no other sign is offered to the table reader, which has signs of its own."""
    if not file.content or file.content.isspace():
        raise InputError(f"{file.name} is empty.")
    if file.content.startswith(b"PAR1\x15"):
        return Kind.PARQUET
    if file.content.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in file.content:
        return Kind.EXCEL
    if what := foreign_binary(file.content):
        raise UnreadKindError(file.name, what)
    start = file.top
    if re.match(COMMENTS + r"\Z", start):  # ARFF and GAF may open with pages of comments
        start = file.text[: 100 * len(start)]
    for kind, sign in TEXT_SIGNS.items():
        if re.search(sign, start):
            return kind
    if what := foreign_text(start):
        raise UnreadKindError(file.name, what)
    return Kind.DELIMITED

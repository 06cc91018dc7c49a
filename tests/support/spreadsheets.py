"""Checks on what a spreadsheet would make of an exported file."""

import csv
import io
import re
import unicodedata

from hypothesis import strategies as st

ORDINARY = ["id", "split", "labels", "class", "root", "Total", "NA", "01", "1.10", "parent", "score", "label:x", "a/b"]
awkward = st.one_of(
    st.sampled_from([*ORDINARY, "=1+1", "'=x", "@a", "-", "![i](x)", "<b>", "END", "# a"]),
    st.text("ab1 é漢,;|\t\n\"'\\%{}=+@/#:?", min_size=1, max_size=6)
    .map(str.strip)
    .filter(lambda text: text not in ("", "?")),
).map(lambda text: unicodedata.normalize("NFC", text))


def distinct(size):
    return st.lists(awkward, min_size=size, max_size=size, unique=True)


def assert_inert(content, delimiter=","):
    for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter):
        for cell in row:
            assert not re.match(r"\s*[=+@-]", cell) or re.fullmatch(r"-[\d.e+-]+", cell), cell

"""Cells that list several names: between separators, or as Python, R and SQL print a list."""

from __future__ import annotations

import re
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.formats.cells import FLAGS, canonical

__all__ = ["are_spaced", "split_labels", "split_names"]

QUOTED = r"""'([^']*)'|"([^"]*)\""""
INSIDE = r"""(?:'[^']*'|"[^"]*"|[^][(){};|])*+"""
PRINTED = re.compile(rf"\[{INSIDE}\]|\{{{INSIDE}\}}|(?:c|set|(?=.*,|\(\)))\({INSIDE}\)")
NUMPY_SCALAR = re.compile(r"np\.\w+\(([^)]*)\)")
TAGS = re.compile(r"(<[^<>]+> ?)+")  # as Stack Exchange writes them
LISTS = pa.list_(pa.string())


def split_names(cells: list[str], known: Collection[str]) -> list[list[str]]:
    """The names in each of a few cells."""
    return [[canonical(name.strip()) for name in names if name.strip()] for names in _split(cells, known).to_pylist()]


def split_labels(cells: list[str], known: Collection[str], separator: str | None) -> pa.ListArray:
    """The names in all the distinct cells of a column that is known to hold labels."""
    lists = _split(cells, known) if separator is None else _split_at(cells, known, separator)
    if separator in (None, " ") and set(lists.flatten().unique().slice(0, 6).to_pylist()) <= {"", *FLAGS}:
        vectors = [[FLAGS[mark] for mark in marks if mark] for marks in lists.to_pylist()]
        # Vectors of 0 and 1 mark the labels by position. A list of the names 0 and 1 would never repeat one.
        if len(set(map(len, filter(None, vectors)))) == 1 and any(len(set(marks)) < len(marks) for marks in vectors):
            return pa.array([[str(place) for place, mark in enumerate(marks) if mark] for marks in vectors], LISTS)
    return lists


def are_spaced(cells: list[str]) -> bool:
    """Whether spaces separate the labels: the words are codes, or each also stands alone, or a few make up all."""
    joined = "\n".join(cells)
    if " " not in joined or re.search(r"[|;,[({<]", joined):
        return False
    words = set(joined.split())
    are_codes = all(re.fullmatch(r"\d+|GO:\d+", word) for word in words)
    return are_codes or words <= set(cells) or 4 * len(words) <= len(cells)


def _split(cells: list[str], known: Collection[str]) -> pa.ListArray:
    unknown = [text for text in cells if text and text not in known]
    if 2 * len(tagged := set(filter(TAGS.fullmatch, unknown))) > len(unknown):
        return pa.array([re.findall("<([^<>]+)>", text) if text in tagged else [text] for text in cells], LISTS)
    is_printed = all(PRINTED.fullmatch(NUMPY_SCALAR.sub(r"\1", text)) and text not in known for text in cells if text)
    if is_printed or any(text.startswith('c("') for text in unknown):
        return pa.array([_printed_names(NUMPY_SCALAR.sub(r"\1", text)) for text in cells], LISTS)
    return _split_at(cells, known, _separator(unknown, known))


def _split_at(cells: list[str], known: Collection[str], separator: str) -> pa.ListArray:
    """Split every cell but those that are a known label as they stand."""
    texts = pa.array(cells, pa.string())
    is_label = pc.is_in(texts, pa.array([label for label in known if separator in label], pa.string()))
    return pc.split_pattern(pc.if_else(is_label, texts, pc.replace_substring(texts, separator, "\0")), "\0")


def _printed_names(text: str) -> list[str]:
    if not PRINTED.fullmatch(text):
        return [] if text == "character(0)" else [text]  # R prints one name bare
    inside = text.lstrip("cset")[1:-1]
    if re.fullmatch(r"[\d\s.,]*", inside):
        return re.findall(r"[\d.]+", inside)
    return ["".join(name) for name in re.findall(rf"{QUOTED}|([^,\s][^,]*)", inside)]


def _separator(cells: list[str], known: Collection[str]) -> str:
    """The sign that leaves only known labels; failing that the commonest, with commas counting little."""
    for sign in "|;,@ ":
        if known and all(canonical(name.strip()) in known for text in cells[:100] for name in text.split(sign)):
            return sign
    joined = "".join(cells)
    uses = {sign: joined.count(sign) / (10 if sign == "," else 1) for sign in "|;,"}
    return max(uses, key=uses.__getitem__)

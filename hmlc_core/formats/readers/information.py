"""A label and its information accretion on each line, as in the IA.txt of a CAFA round."""

from __future__ import annotations

import re

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import quoted
from hmlc_core.formats.files import Source, unpack

__all__ = ["read_information"]

LINE = re.compile(
    r'(?i)"?(?P<label>.+?)"?(?:\s*[;,]\s*|\s+)"?(?P<bits>[-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?|inf)"?[\s;,]*'
)


def read_information(source: Source) -> tuple[str, dict[str, float]]:
    """The file's name, and the bits of each label in it. The first line may be a header."""
    file, *others = unpack([source], lambda *_: None)
    if others:
        raise InputError(f"Give one file of information accretion, not both {file.name} and {others[0].name}.")
    lines = [(number, line.strip()) for number, line in enumerate(file.text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line.strip(";,") and not line.startswith(("#", "!"))]
    bits: dict[str, float] = {}
    for number, line in lines:
        if found := LINE.fullmatch(line):
            label, value = found["label"], float(found["bits"].replace(",", "."))
            if bits.setdefault(label, value) != value:
                raise file.error(number, f"{quoted(label)} has a second, different value.")
        elif number != lines[0][0] or re.search(r"\d", line):
            raise file.error(number, "a line of information accretion is a label and then a number.")
    return file.name, bits

"""Small scored hierarchies, typed as a line for each label: ``D = 0.9 under A, B``."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from importlib import resources
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmlc_core.errors import InputError
from hmlc_core.hierarchy import Hierarchy

__all__ = ["MOST_CHARACTERS", "Example", "Line", "random_example", "read_example", "read_lines", "teaching_example"]

MOST_LABELS, MOST_CHARACTERS = 60, 4000
_NUMBER = r"[-+−]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?"
_UNDER = re.compile(r"\s+under\b\s*", re.IGNORECASE)
_SCORED = re.compile(rf"(.*?[^\s=:])(?:\s*[=:]\s*|\s+)({_NUMBER})[,;]?", re.IGNORECASE)


class Line(NamedTuple):
    """One label as it was typed. ``label`` may end in a display name in brackets."""

    label: str
    score: str
    parents: str

    def __str__(self) -> str:
        return f"{self.label} = {self.score}" + f" under {self.parents}" * bool(self.parents)


@dataclass(frozen=True, eq=False)
class Example:
    """A hierarchy with a name and a score for each label."""

    hierarchy: Hierarchy
    names: list[str]
    scores: NDArray[np.float64]


def read_lines(text: str) -> dict[int, Line]:
    """Split a text into its lines' parts, by line number. Blank lines and ``#`` comments are skipped."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"An example holds at most {MOST_CHARACTERS:,} characters, so that it fits in a link.")
    lines = {}
    for number, typed in enumerate(text.removeprefix("\ufeff").splitlines(), start=1):
        if line := re.sub(r"(^| )#.*", "", " ".join(typed.split())):
            head, *parents = _UNDER.split(line, maxsplit=1)
            scored = _SCORED.fullmatch(head)
            if not scored or parents == [""] or "=" in scored[1]:
                raise InputError(f"Line {number}, “{line}”, should read like “A = 0.4” or “D = 0.9 under A, B”.")
            lines[number] = Line(scored[1], scored[2], "".join(parents))
    return lines


def read_example(text: str) -> Example:
    """Read an example. An error names the line.

    >>> example = read_example("A = 0.4\\nD (daughter) = 0.9 under A")
    >>> example.hierarchy.labels, example.names, example.scores.tolist()
    (['A', 'D'], ['A', 'daughter'], [0.4, 0.9])
    """
    lines = read_lines(text)
    if not 0 < len(lines) <= MOST_LABELS:
        raise InputError(f"An example needs between 1 and {MOST_LABELS} labels, one on each line.")
    names: dict[str, str] = {}
    scores = []
    for number, line in lines.items():
        named = re.fullmatch(r"(.+?) \((.+)\)", line.label)
        label, name = named.groups() if named else (line.label, line.label)
        if label in names:
            raise InputError(f"Line {number} gives “{label}” a second score. List all its parents on one line.")
        names[label] = name
        scores.append(float(line.score.replace(",", ".").replace("−", "-")))
        if not math.isfinite(scores[-1]) or abs(scores[-1]) > 1e15:
            raise InputError(f"Line {number}: the score {line.score} is too large.")
    edges = []
    for label, (number, line) in zip(names, lines.items(), strict=True):
        for parent in [line.parents] if line.parents in names else re.split(r" ?[,;] ?| and | or ", line.parents):
            if parent and parent not in names:
                raise InputError(f"Line {number} puts “{label}” under “{parent}”, which has no line of its own.")
            edges += [(parent, label)] * bool(parent)
    return Example(Hierarchy.from_edges(edges, list(names)), list(names.values()), np.array(scores))


def teaching_example(name: str) -> str:
    """The text of a made-up example that ships with the product."""
    return resources.files("hmlc_samples").joinpath("teaching", f"{name}.txt").read_text("utf-8")


def random_example(seed: int, size: int = 8, *, tree: bool = False) -> str:
    """The text of a random tree or DAG of up to 26 labels, with distinct scores."""
    rng = np.random.default_rng(seed)
    scores = rng.choice(np.arange(5, 96), size, replace=False) / 100
    lines = [f"# A random {'tree' if tree else 'DAG'}, from seed {seed}"]
    for place, score in enumerate(scores):
        count = 0 if place < 2 + size // 8 else 1 if tree else 2 if place == size - 1 else rng.integers(1, 3)
        parents = ", ".join(ascii_uppercase[parent] for parent in sorted(rng.permutation(place)[:count]))
        lines.append(str(Line(ascii_uppercase[place], f"{score:g}", parents)))
    return "\n".join(lines)

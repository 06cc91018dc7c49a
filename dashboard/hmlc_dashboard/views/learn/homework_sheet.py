"""Exercises as a sheet to print, or as its key."""

from collections.abc import Sequence
from pathlib import Path

from hmlc_dashboard.views.learn.exercises import Exercise

_STYLE = f"<style>{Path(__file__).with_name('homework.css').read_text('utf-8')}</style>"
_RULES = {
    "CSSAG": (
        "Each label starts as a supernode of its own. A supernode's value (SNV) is the mean score of its labels. Pick "
        "the waiting supernode with the largest SNV. If it has the parents that it needs, select it; if it is larger "
        "than what is left of L, its labels share that equally. Otherwise condense it with its waiting parent: under "
        "AND with the one of smallest SNV, under OR a replica with each. Selecting a replica dissolves the supernodes "
        "that share a label with it, and their other labels wait alone again."
    ),
    "PPT": (
        "A labelset seen more than x times is a class. From each other labelset, split off the largest class that "
        "fits (of two as large, the commoner), and repeat on what is left. Each class split off gains that labelset's "
        "rows. A label is predicted if the confidences of the classes that hold it add up to more than t."
    ),
}


def question_sheet(exercises: Sequence[Exercise], code: str) -> str:
    """The rules, and each exercise with room for its answers."""
    methods = [method for method in _RULES if any(exercise.title.startswith(method) for exercise in exercises)]
    rules = "".join(f'<p class="hw-rules"><b>{method}.</b> {_RULES[method]}</p>' for method in methods)
    heading = f'<header><h2>Exercises</h2><span>Sheet {code}</span><span class="hw-name">Name</span></header>{rules}'
    return _paper(heading, exercises, [exercise.tasks for exercise in exercises])


def answer_key(exercises: Sequence[Exercise], code: str, seed: int) -> str:
    """Each exercise with its worked answers."""
    heading = f"<header><h2>Answer key</h2><span>Sheet {code}, from seed {seed}</span></header>"
    return _paper(heading, exercises, [exercise.answers for exercise in exercises])


def printable(paper: str, title: str) -> str:
    """A sheet or key as one HTML file."""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<title>{title}</title><link rel="icon" href="data:,"></head><body>{paper}</body></html>'
    )


def _paper(heading: str, exercises: Sequence[Exercise], bodies: Sequence[str]) -> str:
    sections = (
        f'<section><h3>{place}. {exercise.title}</h3><div class="hw-given">{exercise.given}</div>{body}</section>'
        for place, (exercise, body) in enumerate(zip(exercises, bodies, strict=True), start=1)
    )
    return f'{_STYLE}<div class="hw-paper">{heading}{"".join(sections)}</div>'

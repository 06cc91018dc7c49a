"""Figures that are measured once and kept in the user's cache folder, so that the results page is cheap to rewrite."""

import json
from collections.abc import Callable
from functools import wraps

import platformdirs

from hmlc_core.storage.output import replacing

Figures = dict[str, float]
FILE = platformdirs.user_cache_path("hmlc") / "results.json"


def kept(measure: Callable[..., Figures]) -> Callable[..., Figures]:
    """Keep a function's figures under its name and its arguments, which are text."""

    @wraps(measure)
    def measure_once(*arguments: str) -> Figures:
        key = ", ".join([measure.__name__, *arguments])
        if key not in _read():
            figures = {name: float(value) for name, value in measure(*arguments).items()}
            print(key, {name: round(value, 4) for name, value in figures.items()}, flush=True)
            _write(_read() | {key: figures})
        return _read()[key]

    return measure_once


def forget(words: list[str]) -> None:
    """Drop the figures whose key holds one of the words, or with "all" every figure."""
    _write({key: figures for key, figures in _read().items() if not any(w == "all" or w in key for w in words)})


def _read() -> dict[str, Figures]:
    return json.loads(FILE.read_text("utf-8")) if FILE.exists() else {}


def _write(figures: dict[str, Figures]) -> None:
    FILE.parent.mkdir(parents=True, exist_ok=True)
    with replacing(FILE) as file:
        file.write(json.dumps(figures, indent=1).encode())

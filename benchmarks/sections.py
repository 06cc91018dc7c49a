"""Run one area's benchmarks, and write them as a table."""

import os
import platform
from datetime import date
from importlib import import_module

from benchmarks.markdown import table
from benchmarks.timing import Result


def measure(area: str) -> str:
    """The Markdown for an area. Each line is printed as it arrives."""
    lines = []
    for result in import_module(f"benchmarks.{area}").run():
        lines.append(_cells(result))
        print(" | ".join(lines[-1]), flush=True)
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    heading = ["Work", "hmlc", "Baseline", "Ratio", "Note"]
    return f"{table(heading, lines)}\n\n`python -m benchmarks {area}` on {date.today()}; {machine}."


def _cells(result: Result) -> list[str]:
    baseline = f"{result.against}: {_amount(result.baseline, result.unit)}"
    return [result.work, _amount(result.ours, result.unit), baseline, f"{result.ratio:.3g}", result.note]


def _amount(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = (value * 1e3, "ms") if value >= 1e-3 else (value * 1e6, "µs")
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"

"""Write api.md from the docstrings: ``python -m docs.build_api``."""

import inspect
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import hmlc_core as hc

PAGE = Path(__file__).with_name("api.md")
INTRODUCTION = """# API reference

Generated from the docstrings by `python -m docs.build_api`. The examples assume `import hmlc_core as hc`.
The [glossary](glossary.md) defines the terms.
"""
# A public name goes under the first title whose packages hold it.
SECTIONS = {
    "Data": ("dataset", "datasets", "formats", "hierarchy", "stratify", "errors"),
    "Selecting labels": ("condense", "propagation"),
    "Diagnosing and mending": ("diagnostics", "edit", "edits"),
    "Training, comparing and evaluating": ("experiments", "evaluation"),
    "Labelling the rest": ("labelling",),
    "Predictions": ("predictions",),
    "Estimators": ("models",),
}


def page() -> str:
    """The whole reference, with an index first."""
    from hmlc_dashboard import notebook

    sections: dict[str, dict[str, Any]] = {title: {} for title in SECTIONS}
    for name in sorted(hc.__all__, key=str.lower):
        thing = getattr(hc, name)
        if callable(thing):
            package = thing.__module__.split(".")[1]
            title = next(title for title, packages in SECTIONS.items() if package in packages)
            sections[title][f"hc.{name}"] = thing
    sections["Notebooks"] = {f"notebook.{name}": getattr(notebook, name) for name in notebook.__all__}

    index = []
    entries = []
    for title, things in sections.items():
        links = [f"[`{name.split('.')[1]}`](#{name.replace('.', '').lower()})" for name in things]
        index.append(f"- **{title}:** {', '.join(links)}")
        entries.append(f"## {title}")
        entries.extend(_entry(name, thing) for name, thing in things.items())
    return "\n\n".join([INTRODUCTION.rstrip(), "\n".join(index), *entries]) + "\n"


def _entry(name: str, thing: Any) -> str:
    parts = [f"### {name}", f"`{name}{_signature(thing)}`", _markdown(inspect.getdoc(thing) or "")]
    if inspect.isclass(thing) and (members := _members(thing)):
        parts += ["**Methods and properties**", "\n".join(members)]
    return "\n\n".join(parts)


def _signature(thing: Any) -> str:
    """The parameters and their defaults. The types are left to the docstring's words."""
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return ""
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(thing).parameters.values()
        if parameter.name != "self"
    ]
    return re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters))).replace("<factory>", "…")


def _members(cls: type) -> list[str]:
    """A line for each public method and property that hmlc defines."""
    lines = []
    for name, member in inspect.getmembers(cls):
        owner = next((base for base in cls.__mro__ if name in vars(base)), object)
        is_property = isinstance(member, property | cached_property)
        if name.startswith("_") or not owner.__module__.startswith("hmlc_core"):
            continue
        if is_property or inspect.isfunction(member) or inspect.ismethod(member):
            summary = " ".join((inspect.getdoc(member) or "").split("\n\n")[0].split()).replace("``", "`")
            if not name.endswith("_request"):  # scikit-learn adds these for its metadata routing
                lines.append(f"- `{name}{'' if is_property else _signature(member)}`: {summary}")
    return lines


def _markdown(docstring: str) -> str:
    """A numpydoc docstring, with its lists of names as bullets and its examples as code."""
    description, *sections = re.split(r"\n(\w[\w ]*)\n-{4,}\n", docstring.replace("``", "`"))
    parts = [description.strip()]
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        body = body.strip()
        if title == "Examples":
            parts.append(f"```pycon\n{body}\n```")
        elif title in ("Notes", "References"):
            parts.append(body)
        else:
            items = [
                re.sub(r"^([\w*, ]+) : ", r"`\1`: ", " ".join(item.split())) for item in re.split(r"\n(?=\S)", body)
            ]
            parts += [f"**{title}**", "\n".join(f"- {item}" for item in items)]
    return "\n\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

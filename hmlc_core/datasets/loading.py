"""Open a data set by name or from its files."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from hmlc_core.dataset import Dataset
from hmlc_core.datasets import catalog
from hmlc_core.datasets.samples import SAMPLES, load_sample
from hmlc_core.errors import InputError
from hmlc_core.formats.files import Source
from hmlc_core.formats.joining import Reading
from hmlc_core.hierarchy import check_rule
from hmlc_core.progress import Progress, silent

__all__ = ["load", "load_call", "load_named"]


def load(
    *sources: Source,
    rule: str = "and",
    roles: Mapping[str, str] | None = None,
    columns: Mapping[str, str] | None = None,
    labels: Sequence[str] | int | None = None,
    evidence: Collection[str] | None = None,
    progress: Progress = silent,
) -> Dataset:
    """Open a sample or a catalog entry by name, or all the files of one data set, in any order.

    Files that come with a name add a hierarchy, names or scores to that data set.

    Parameters
    ----------
    sources : names, paths of files or folders, or ``Upload`` objects
    rule : "and" gives each row all the ancestors of its labels; "or" adds no parent to a label that has one
    roles : by file name: "data", "train", "valid", "test", "annotations", "hierarchy", "labels", "scores" or "ignore"
    columns : by column name: "number", "category", "text", "label", "label list", "id", "split" or "ignore"
    labels : all the label columns, by name, or the first n of them (the last, if negative)
    evidence : the evidence codes to keep from a GAF; all by default

    Raises
    ------
    InputError
        Naming the file, the place and the cause.

    Examples
    --------
    >>> from hmlc_core import Upload
    >>> pets = Upload("pets.csv", b"id,weight,labels\\nRex,30,dog\\nTom,4,cat")
    >>> data = load(pets, Upload("kinds.csv", b"parent,child\\nanimal,dog\\nanimal,cat"))
    >>> data.labels, data.Y.toarray().astype(int).tolist()
    (['animal', 'dog', 'cat'], [[1, 1, 0], [1, 0, 1]])
    """
    names = [source for source in sources if isinstance(source, str) and _is_name(source)]
    files = [source for source in sources if source not in names]
    if len(names) > 1:
        raise InputError(f"Open one data set at a time, not both {names[0]} and {names[1]}.")
    base = load_named(names[0], rule=rule, progress=progress) if names else None
    if base is not None and not files:
        if roles or columns or labels:
            raise InputError(f"roles, columns and labels say how to read your own files, and {names[0]} needs none.")
        return base
    return Reading(rule, roles or {}, columns or {}, labels, evidence).read(files, base, progress)


def load_named(name: str, *, rule: str = "and", progress: Progress = silent) -> Dataset:
    """Open a sample or a catalog entry. No name is ever taken for a path."""
    check_rule(rule)
    if name in SAMPLES:
        data = load_sample(name)
        return data if rule == data.rule else replace(data, Y=data.given, rule=rule)
    if name not in catalog.CATALOG:
        close = difflib.get_close_matches(name, [*SAMPLES, *catalog.CATALOG], n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise InputError(f"There is no sample, catalog entry or file named {name!r}.{hint}")
    entry = catalog.CATALOG[name]
    paths, notes = catalog.fetch(entry, progress), []
    if name.endswith("_FUN"):
        try:
            paths += catalog.fetch(catalog.FUNCAT_NAMES)
        except InputError as error:
            notes.append(f"The classes show their codes, without names: {error}")
    data = Reading(rule).read(paths)
    data.name, data.credit, data.source, data.notes = name, entry.credit, [name], data.notes + notes
    return data


def load_call(data: Dataset) -> str:
    """The Python call that opens a data set again."""
    options = data.options | ({"rule": data.rule} if data.rule != "and" else {})
    return f"hc.load({', '.join([*map(repr, data.source), *(f'{key}={value!r}' for key, value in options.items())])})"


def _is_name(source: str) -> bool:
    """A bare word that is no file is taken for a name, so that a misspelt one gets a hint."""
    return source in SAMPLES or source in catalog.CATALOG or (source.isidentifier() and not Path(source).exists())

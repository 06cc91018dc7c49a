"""Open a data set by name or from its files."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import numpy as np

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats import catalog, samples
from hmlc_core.formats.arff import read_arff
from hmlc_core.formats.cells import PARTS
from hmlc_core.formats.features import Encoder
from hmlc_core.formats.labels import sheet_labels
from hmlc_core.formats.mulan import read_mulan
from hmlc_core.formats.sheet import Hints
from hmlc_core.formats.sources import Source, unpack
from hmlc_core.progress import Progress, silent

__all__ = ["load", "load_call", "load_named"]


def load(*sources: Source, rule: str = "and", progress: Progress = silent, **options: Any) -> Dataset:
    """Open a sample, a catalog entry or ARFF files."""
    if len(sources) == 1 and (sources[0] in samples.SAMPLES or sources[0] in catalog.CATALOG):
        return load_named(str(sources[0]), rule=rule, progress=progress)
    files = unpack(sources)
    listed = next((read_mulan(file) for file in files if file.name.endswith(".xml")), None)
    part = {file: next((PARTS[word] for word in file.words & PARTS.keys()), "train") for file in files}
    parts = sorted((f for f in files if not f.name.endswith(".xml")), key=lambda f: "trvate".index(part[f][:2]))
    sheet = read_arff(parts, Hints(labels=listed.labels if listed else None))
    entries = sheet_labels(sheet, ())
    if entries is None:
        raise InputError("No labels.")
    labels = sheet.hierarchy.labels if sheet.hierarchy else entries.labels
    encoder = Encoder.fit(sheet, np.ones(len(sheet), dtype=bool))
    go_names = samples.go_names() if labels[0].startswith("GO:") else {}
    return Dataset(
        Y=entries.under(labels, {}),
        labels=labels,
        names=[go_names.get(label, label) for label in labels],
        X=encoder.encode(sheet),
        feature_names=encoder.feature_names,
        hierarchy=sheet.hierarchy,
        split=np.array([part[file] for file in parts])[sheet.places.file_of_row] if len(parts) > 1 else None,
        rule=rule,
        source=[file.name for file in files],
    )


def load_named(name: str, *, rule: str = "and", progress: Progress = silent) -> Dataset:
    """Open a sample or a catalog entry. No name is ever taken for a path."""
    if name in samples.SAMPLES:
        return samples.load_sample(name)
    if name not in catalog.CATALOG:
        raise InputError(f"There is no sample or catalog entry named {name!r}.")
    entry = catalog.CATALOG[name]
    data = load(*catalog.fetch(entry, progress), rule=rule)
    data.name, data.credit, data.source = name, entry.credit, [name]
    if name.endswith("_FUN"):
        scheme = Path(catalog.fetch(catalog.FUNCAT_NAMES)[0]).read_text()
        names = {code.replace(".", "/"): text for code, text in re.findall(r"(?m)^([\d.]+)\s+(.*\S)", scheme)}
        data.names = [names.get(label, label) for label in data.labels]
    return data


def load_call(data: Dataset) -> str:
    """The Python call that opens a data set again."""
    return f"hc.load({', '.join(map(repr, data.source))})"

"""A check on labels that are probably one, spelt in two ways."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import Finding
from hmlc_core.diagnostics.phrases import listed
from hmlc_core.diagnostics.statistics import named_labels

__all__ = ["similar_labels"]

WORD = re.compile(r"[^\W\d_]+")
SPACING = re.compile(r"(?<![\d\s_-])[\s_-]+(?=[^\s_-])|(?<=[^\s_-])[\s_-]+(?![\d\s_-])")  # 1-11 is not 11-1
NO_PLURALS = {"news", "https", "windows", "canvas", "pandas", "rails", "aids", "means", "series", "species"}


def similar_labels(data: Dataset) -> Iterator[Finding]:
    """Labels that differ only in case, spacing or a plural ending."""
    keys = pd.Series([_key(data, column) for column in range(len(data.labels))])
    columns = np.flatnonzero(keys.duplicated(keep=False))
    table = named_labels(data, columns).assign(group=pd.factorize(keys[columns])[0], rows=data.counts[columns])
    if not len(table):
        return
    table = table.sort_values("rows", ascending=False, kind="stable")
    table = table.assign(group=pd.factorize(table["group"])[0] + 1).sort_values("group", kind="stable")
    first = table[table["group"] == 1]
    yield Finding(
        kind="similar_labels",
        severity="warning",
        reach=len(table) / len(data.labels),
        title=f"{len(table):,} labels differ only in case, spacing or plural",
        evidence=f"{listed(first['name' if first['name'].is_unique else 'label'])} look like one label."
        + (f" There are {table['group'].max():,} such groups." if len(first) < len(table) else ""),
        advice="Merge the labels that mean the same. Until then, each spelling's rows count against the other.",
        table=table,
        labels=table.index,
    )


def _key(data: Dataset, column: int) -> str:
    """A label known by a code is compared by its name, and only with its siblings: many branches have an "other"."""
    label = data.labels[column]
    name = data.names[column]
    if name in label:
        return _plain(label)
    return f"{[] if data.hierarchy is None else data.hierarchy.parents(column).tolist()} {_plain(name)}"


def _plain(text: str) -> str:
    """
    >>> {_plain(text) for text in ("Pet Stories", "pet-story", "PetStory ")}, _plain("class") == _plain("classes")
    ({'petstory'}, True)
    """
    lower = unicodedata.normalize("NFKC", text).casefold().strip()
    return SPACING.sub("", WORD.sub(lambda word: _stem(word[0]), lower))


def _stem(word: str) -> str:
    """What an English noun shares with its regular plural."""
    if len(word) > 3 and word not in NO_PLURALS and not word.endswith(("ss", "us", "is", "ics")):
        word = word.removesuffix("s")
    return re.sub(r"(?<=..)ie$", "y", re.sub(r"(?<=ss|sh|ch|us|.x|to)e$", "", word))

"""Checks on rows that have the same features."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import pdtrc

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import ALPHA, Finding, Skipped
from hmlc_core.diagnostics.checks.scan import Scan
from hmlc_core.diagnostics.phrases import listed, percent
from hmlc_core.diagnostics.statistics import part_rows
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.wording import counted

__all__ = ["copied_rows", "duplicate_rows", "row_words", "told_apart_by_text"]


def duplicate_rows(data: Dataset, scan: Scan) -> Iterator[Finding | Skipped]:
    """Copies that leak across the parts or disagree on labels. Rows too plain to match but by chance are no copies."""
    rows = copied_rows(scan)
    plain = pd.Series(scan.row_keys).duplicated(keep=False).sum() - len(rows)
    if not len(rows):
        if plain:
            yield Skipped(f"{plain:,} rows match another, but are too few or too plain to rule out chance", partly=True)
        return
    copies = pd.DataFrame({"group": scan.row_keys[rows], "row": [data.row_titles[row] for row in rows]}, index=rows)
    copies["labelset"] = distinct_labelsets(data.Y[rows]).of_row
    copies["labelset"] = copies.groupby("group")["labelset"].rank(method="dense").astype(int)
    if part_rows(data):
        copies["part"] = np.asarray(data.split)[rows]
        found = _leaking(data, _groups_that_differ(copies, "part"))
    else:
        found = _repeated(data, _numbered(copies))
    aside = f" Not counted: {plain:,} rows so plain that they may match by chance." if plain else ""
    for finding in (*found, *_conflicting(data, _groups_that_differ(copies, "labelset"))):
        yield replace(finding, evidence=finding.evidence + aside)


def copied_rows(scan: Scan) -> NDArray[np.intp]:
    """The rows that have a copy.

    This goes from the most unusual rows to the plainest, for as long as chance explains few of the matches so far.
    """
    order = np.lexsort((scan.row_keys, -scan.row_surprise))
    keys = pd.Series(scan.row_keys[order])
    repeats = keys.duplicated().to_numpy()
    found = np.cumsum(repeats)
    expected = np.cumsum(len(keys) / 2 * np.exp(-scan.row_surprise[order]))
    beyond_chance = repeats & (expected <= found / 20) & (pdtrc(found - 1, expected) < ALPHA)
    return np.flatnonzero(np.isin(scan.row_keys, keys[repeats & np.logical_or.accumulate(beyond_chance[::-1])[::-1]]))


def told_apart_by_text(data: Dataset, scan: Scan) -> Scan:
    """The scan, with other keys for rows whose texts differ: a rare word is no feature, but such a row is no copy."""
    if data.table is None or data.encoder is None or not data.encoder.vocabularies:
        return scan
    keys = scan.row_keys.copy()
    rows = np.flatnonzero(pd.Series(scan.row_keys).duplicated(keep=False))
    keys[rows] += pd.util.hash_array(np.array([" ".join(words) for words in row_words(data, rows)], dtype=object))
    return replace(scan, row_keys=keys)


def row_words(data: Dataset, rows: NDArray[np.intp]) -> list[list[str]]:
    """The words of some rows' texts, in lower case. The data set has a table and an encoder."""
    is_text = [data.encoder.roles.get(str(name)) == "text" for name in data.table.columns]
    cells = data.table.iloc[rows, is_text].fillna("").to_numpy()
    return [re.findall(r"\w+", " ".join(map(str, line)).lower()) for line in cells]


def _leaking(data: Dataset, table: pd.DataFrame) -> Iterator[Finding]:
    if not len(table):
        return
    part = "test" if (table["part"] == "test").any() else "valid"
    table = _numbered(table[(table["part"] == part).groupby(table["group"]).transform("any")])
    held_out = table["part"] == part
    answered = (held_out & (~held_out).groupby([table["group"], table["labelset"]]).transform("any")).sum()
    leaked = held_out.sum()
    share = leaked / len(part_rows(data)[part])
    yield Finding(
        kind="leaking_rows",
        severity="serious" if share >= 0.01 and answered >= leaked / 2 else "warning",
        reach=share,
        title=f"{counted(leaked, f'{part} row has', f'{part} rows have')} a copy in another part",
        evidence=f"{percent(share).capitalize()} of the {part} rows have exactly the features of a row that a model "
        f"learns from, and {percent(answered / leaked)} of those its labels too. One group is {_first_group(table)}.",
        advice="Keep each group within one part, or keep one row of it. Until then, the scores reward memory and "
        "overstate how a model does on anything new.",
        table=table,
        rows=table.index,
    )


def _repeated(data: Dataset, table: pd.DataFrame) -> Iterator[Finding]:
    repeats = len(table) - table["group"].max()
    yield Finding(
        kind="repeated_rows",
        severity="warning" if repeats >= len(data) / 100 else "note",
        reach=repeats / len(data),
        title=f"{counted(repeats, 'row repeats', 'rows repeat')} the features of another",
        evidence=f"That is {percent(repeats / len(data))} of rows. For example, {_first_group(table)} are the same.",
        advice="Keep one row of each group, or it counts several times. hmlc keeps copies in one part, but a split "
        "made elsewhere would put them on both sides, and its scores would reward memory.",
        table=table,
        rows=table.index,
    )


def _conflicting(data: Dataset, table: pd.DataFrame) -> Iterator[Finding]:
    if not len(table):
        return
    lost = len(table) - table.value_counts(["group", "labelset"]).groupby("group").max().sum()
    yield Finding(
        kind="conflicting_rows",
        severity="warning" if len(table) >= len(data) / 100 else "note",
        reach=len(table) / len(data),
        title=f"{len(table):,} rows match in features but disagree on labels",
        evidence=f"They form {counted(table['group'].max(), 'group')}, such as {_first_group(table)}. Any model must "
        f"get at least {counted(lost, 'row')} ({percent(lost / len(data))}) wrong.",
        advice="If a group is one item annotated twice, merge its labels or settle which are right. If the items "
        "differ, the features miss what tells them apart.",
        table=table,
        rows=table.index,
    )


def _groups_that_differ(copies: pd.DataFrame, column: str) -> pd.DataFrame:
    return _numbered(copies[copies.groupby("group")[column].transform("nunique") > 1])


def _numbered(copies: pd.DataFrame) -> pd.DataFrame:
    """Number the groups from 1, the largest first."""
    sizes = copies["group"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    return copies.assign(group=sizes.index.get_indexer(copies["group"]) + 1).sort_values("group", kind="stable")


def _first_group(table: pd.DataFrame) -> str:
    return listed(table["row"][table["group"] == 1], 2)

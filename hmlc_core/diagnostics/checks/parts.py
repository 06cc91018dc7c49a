"""Checks that set the labels of the held-out parts against those of the training rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtrc, rel_entr

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks.finding import ALPHA, Finding, Skipped
from hmlc_core.diagnostics.overlap import labelset_names
from hmlc_core.diagnostics.phrases import listed, percent, quoted
from hmlc_core.diagnostics.statistics import named_labels, part_rows
from hmlc_core.models.labelsets.classes import distinct_labelsets
from hmlc_core.wording import counted

__all__ = ["NO_PARTS", "label_drift", "unseen_labels", "unseen_labelsets"]

NO_PARTS = Skipped("hmlc chose the test rows itself, at random")


def unseen_labels(data: Dataset) -> Iterator[Finding | Skipped]:
    """Labels that test rows hold and no training row does."""
    if "test" not in part_rows(data):
        yield NO_PARTS
        return
    test = data.Y[data.test_rows]
    counts = test.getnnz(axis=0)
    unseen = np.flatnonzero((counts > 0) & (counts == data.counts))
    if not len(unseen):
        return
    table = named_labels(data, unseen).assign(test=counts[unseen]).sort_values("test", ascending=False, kind="stable")
    share = np.count_nonzero(test[:, unseen].getnnz(axis=1)) / test.shape[0]
    yield Finding(
        kind="unseen_labels",
        severity="warning",
        reach=share,
        title=f"{counted(len(unseen), 'label occurs', 'labels occur')} only in the test rows",
        evidence=f"No model can learn {listed(table['name'])}, so {percent(share)} of the test rows cannot be fully "
        f"right, and recall cannot pass {1 - counts[unseen].sum() / test.nnz:.2%}.",
        advice="Split again with stratification, or leave such labels out of the scores. Keep the split only to "
        "compare with published results.",
        table=table,
        labels=unseen,
    )


def unseen_labelsets(data: Dataset) -> Iterator[Finding | Skipped]:
    """Combinations that only test rows have, if they are many or more than a random split would leave."""
    if "test" not in part_rows(data):
        yield NO_PARTS
        return
    labelsets = distinct_labelsets(data.Y)
    n_test = len(data.test_rows)
    counts = np.bincount(labelsets.of_row[data.test_rows], minlength=len(labelsets))
    unseen = np.flatnonzero(counts == labelsets.counts)
    if not len(unseen):
        return
    share = counts[unseen].sum() / n_test
    test_share = n_test / len(data)
    # A random split puts all k rows of a labelset in the test part with a chance of at most test_share ** k.
    chances = test_share ** labelsets.counts.astype(float)
    largest = counts[unseen[0]]
    one_stands_out = chances[unseen[0]] * np.count_nonzero(labelsets.counts >= largest) < ALPHA
    small = chances[labelsets.counts <= largest]
    too_many = bdtrc(len(unseen) - 1, len(small), small.mean()) < ALPHA
    if not (one_stands_out or too_many or share >= 0.1):
        return
    by_chance = percent(min((chances * labelsets.counts).sum() / n_test, 1))
    yield Finding(
        kind="unseen_labelsets",
        severity="warning" if one_stands_out or too_many else "note",
        reach=share,
        title=f"{percent(share).capitalize()} of test rows have a labelset unseen in training",
        evidence=f"{counted(len(unseen), 'combination of labels occurs', 'combinations of labels occur')} only in the "
        f"test part, in {counts[unseen].sum():,} of its {n_test:,} rows. A random split would give about {by_chance}.",
        advice=("Check how the parts were made, or split again. " if one_stands_out or too_many else "")
        + "A method that predicts whole labelsets (PT3, or PPT without t) cannot get these rows right. Use PPT with a "
        "threshold t, or a model that scores each label.",
        table=pd.DataFrame({"labelset": labelset_names(data, labelsets.sets[unseen]), "test": counts[unseen]}),
        rows=np.flatnonzero(np.isin(labelsets.of_row, unseen)),
    )


def label_drift(data: Dataset) -> Iterator[Finding | Skipped]:
    """Labels whose share differs between the training part and another, by much and beyond chance."""
    parts = part_rows(data)
    if "train" not in parts:
        yield NO_PARTS
        return
    train = parts.pop("train")
    in_train = data.Y[train].getnnz(axis=0)
    tables = []
    tests = max(int(np.count_nonzero(data.counts)) * len(parts), 1)
    for part, rows in parts.items():
        if _surprise(len(train), len(train), 0, len(rows)) <= np.log(2 * tests / ALPHA):
            yield Skipped(f"the train and {part} parts have too few rows", partly=len(parts) > 1)
        in_part = data.Y[rows].getnnz(axis=0)
        before = in_train / len(train)
        after = in_part / len(rows)
        surprise = _surprise(in_train, len(train), in_part, len(rows))
        large = (np.abs(after - before) >= 0.1) | (np.maximum(before, after) >= 1.5 * np.minimum(before, after))
        columns = np.flatnonzero(large & (surprise > np.log(2 * tests / ALPHA)))
        shares = {"train_share": before[columns], "part": part, "part_share": after[columns]}
        tables.append(named_labels(data, columns).assign(**shares, surprise=surprise[columns]))
    table = pd.concat(tables).sort_values("surprise", ascending=False, kind="stable").drop(columns="surprise")
    if not len(table):
        return
    first = table.iloc[0]
    n_labels = table.index.nunique()
    yield Finding(
        kind="label_drift",
        severity="serious" if (table["part_share"] - table["train_share"]).abs().max() >= 0.2 else "warning",
        reach=n_labels / len(data.labels),
        title=f"{counted(n_labels, 'label drifts', 'labels drift')} between the parts",
        evidence=f"{quoted(first['name'])} is in {percent(first['train_share'])} of the train rows and "
        f"{percent(first['part_share'])} of the {first['part']} rows, a far wider gap than a random split leaves.",
        advice="If the parts should be alike, shuffle and split again with stratification. If the shift is real (a "
        "later period, another source), expect cross-validation to be too hopeful, and L and t to need tuning anew.",
        table=table,
        labels=table.index,
    )


def _surprise(first: ArrayLike, n_first: int, second: ArrayLike, n_second: int) -> NDArray[np.float64]:
    """The log likelihood ratio of two rates against one, which is about minus the log of the p-value."""
    pooled = np.add(first, second) / (n_first + n_second)
    groups = ((first, n_first), (second, n_second))
    terms = [rel_entr(hits, n * pooled) + rel_entr(np.subtract(n, hits), n * (1 - pooled)) for hits, n in groups]
    return terms[0] + terms[1]

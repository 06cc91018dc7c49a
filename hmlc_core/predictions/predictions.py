"""Consistent labels and scores for many rows, made a chunk at a time and written as CSV or in CAFA's format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.condense.selection import consistent_scores, select
from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.formats.writers.dataset_export import label_heading
from hmlc_core.formats.writers.safe_csv import BOM, cell, csv_line
from hmlc_core.formats.writers.text_blocks import WIDE_CELLS, beside, dense, number_rows, numbers, to_bytes
from hmlc_core.hierarchy import Hierarchy
from hmlc_core.models.base import MultiLabelClassifier
from hmlc_core.predictions.new_rows import NewRows
from hmlc_core.progress import Progress, silent

__all__ = ["CAFA_TERMS", "Predictions", "predict_rows", "repair_scores", "score_span"]

CAFA_TERMS = 1500


@dataclass
class Predictions:
    """Nothing is computed until it is asked for, so that the whole matrix of scores is never in memory.

    Attributes
    ----------
    scores : gives the consistent scores of a slice of the rows, dense
    selected : gives their labels, as a dense or sparse 0/1 matrix
    selected_scores : like ``scores``, but quicker, and right only for the selected labels
    span : the scores that CAFA's format writes as 0 and as 1
    floor : scores nearer to 0 than this are left out where scores are listed one a line
    """

    row_names: list[str]
    labels: list[str]
    names: list[str]
    scores: Callable[[slice], np.ndarray]
    selected: Callable[[slice], Any]
    selected_scores: Callable[[slice], np.ndarray]
    span: tuple[float, float] = (0, 1)
    floor: float = 0

    @property
    def is_wide(self) -> bool:
        """Whether the "scores" form has a column for each label, or is too large and lists them one a line."""
        return len(self.row_names) * len(self.labels) <= WIDE_CELLS

    def table(self, rows: slice = slice(None)) -> pd.DataFrame:
        """One line for each selected label of the rows, best first. A row without any gets one empty line."""
        picked = range(len(self.row_names))[rows]
        parts = []
        for chunk in row_chunks(len(picked), len(self.labels)):
            own = picked[chunk]
            items, columns, values = self._selected_entries(slice(own.start, own.stop, own.step))
            texts = {"label": self.labels, "name": self.names}
            named = {key: np.array([*listed, ""], dtype=object)[columns] for key, listed in texts.items()}
            parts.append(pd.DataFrame({"id": [self.row_names[own[item]] for item in items], **named, "score": values}))
        return pd.concat(parts, ignore_index=True)

    def stream(self, form: str, progress: Progress = silent) -> Iterator[bytes]:
        """The chunks of a file: "labels" or "scores" as CSV, or "cafa"."""
        headers = {
            "labels": BOM + csv_line(["id", "label", "name", "score"]),
            "scores": BOM
            + csv_line(["id", *map(label_heading, self.labels)] if self.is_wide else ["id", "label", "score"]),
            "cafa": b"",
        }
        if form not in headers:
            raise InputError(f'form must be "labels", "scores" or "cafa", not {form!r}.')
        return self._chunks(form, headers[form], progress)

    def save(self, path: str | PathLike[str], form: str = "labels", progress: Progress = silent) -> None:
        """Write one of the forms of ``stream`` to a file."""
        chunks = self.stream(form, progress)
        with Path(path).open("wb") as file:
            file.writelines(chunks)

    def _chunks(self, form: str, header: bytes, progress: Progress) -> Iterator[bytes]:
        yield header
        labels, names = (pa.array([*map(cell, texts), ""]) for texts in (self.labels, self.names))
        for rows in row_chunks(len(self.row_names), 2 * len(self.labels)):
            progress(rows.start / len(self.row_names), f"Row {rows.start + 1:,} of {len(self.row_names):,}")
            ids = pa.array(map(cell, self.row_names[rows]))
            if form == "labels":
                items, columns, values = self._selected_entries(rows)
                yield to_bytes(beside([ids.take(items), labels.take(columns), names.take(columns), numbers(values)]))
            elif form == "scores" and self.is_wide:
                yield to_bytes(beside([ids, number_rows(self.scores(rows))]))
            else:
                scores = self.scores(rows)
                scores = (
                    _for_cafa(scores, self.span) if form == "cafa" else np.where(np.abs(scores) < self.floor, 0, scores)
                )
                items, columns = np.nonzero(scores)
                values = numbers(scores[items, columns])
                values = pc.if_else(pc.equal(values, "1"), "1.0", values)
                yield to_bytes(beside([ids.take(items), labels.take(columns), values], "\t" if form == "cafa" else ","))

    def _selected_entries(self, rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Row, column and score of each selected label. One column past the last stands for "none"."""
        chosen, scores = sparse.csr_matrix(self.selected(rows)), self.selected_scores(rows)
        items, columns = chosen.nonzero()
        bare = np.flatnonzero(chosen.getnnz(axis=1) == 0)
        values = np.append(scores[items, columns], np.full(len(bare), np.nan))
        items, columns = np.append(items, bare), np.append(columns, np.full(len(bare), len(self.labels)))
        order = np.lexsort((-values, items))
        return items[order], columns[order], values[order]


def repair_scores(data: Dataset, L: int | None = None, t: float | None = None, rule: str | None = None) -> Predictions:
    """Make the scores that came with a data set consistent, and select labels until L or t stops it.

    The last supernode is taken whole, so a row may get more than L labels. With neither L nor t, t is 0.5.

    >>> from hmlc_core import Upload, load
    >>> data = load(Upload("tree.csv", b"parent,child\\nanimal,cat"), Upload("s.csv", b"id,animal,cat\\nTom,0.3,0.9"))
    >>> repair_scores(data).table().round(2).to_numpy().tolist()
    [['Tom', 'animal', 'animal', 0.6], ['Tom', 'cat', 'cat', 0.6]]
    """
    if data.scores is None:
        raise InputError(f"{data.name} came without scores.")
    hierarchy, rule = data.hierarchy or Hierarchy(data.labels), rule or data.rule
    t = 0.5 if L is None and t is None else t
    return Predictions(
        data.row_names,
        data.labels,
        data.names,
        scores=lambda rows: consistent_scores(dense(data.scores[rows]), hierarchy, rule),
        selected=lambda rows: select(dense(data.scores[rows]), hierarchy, L, t, rule) > 0,
        selected_scores=lambda rows: consistent_scores(dense(data.scores[rows]), hierarchy, rule, L=L, t=t),
        span=score_span(data),
    )


def score_span(data: Dataset) -> tuple[float, float]:
    """The range from 0 to 1, widened to hold the scores that came with a data set."""
    return min(float(data.scores.min()), 0), max(float(data.scores.max()), 1)


def predict_rows(model: MultiLabelClassifier, data: Dataset, new: NewRows | None = None) -> Predictions:
    """Apply one of our classifiers, fitted on ``data``, to rows from ``read_new_rows``, or else to the test rows."""
    if new is None:
        new = NewRows(data.X[data.test_rows], [data.row_names[row] for row in data.test_rows], [])
    return Predictions(
        new.row_names,
        data.labels,
        data.names,
        scores=lambda rows: model.predict_proba(new.X[rows]),
        selected=lambda rows: model.predict_sparse(new.X[rows]),
        selected_scores=lambda rows: model.selected_scores(new.X[rows]),
        floor=0.01,  # a regression gives nearly every label a tiny score
    )


def _for_cafa(scores: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    """Scores from 0 to 1 with three decimals, for a limited number of terms a row. Each step keeps their order."""
    scores = np.round((scores - span[0]) / (span[1] - span[0]), 3)
    for row in np.flatnonzero(np.count_nonzero(scores, axis=1) > CAFA_TERMS):
        scores[row, scores[row] <= np.partition(scores[row], -CAFA_TERMS - 1)[-CAFA_TERMS - 1]] = 0
    return scores

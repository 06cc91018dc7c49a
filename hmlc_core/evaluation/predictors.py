"""The scores of the user's own predictors, measured as CAFA measures them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.edits.applying import for_scoring
from hmlc_core.errors import InputError
from hmlc_core.evaluation import cafa
from hmlc_core.evaluation.evaluation import Evaluation
from hmlc_core.evaluation.information import given_information
from hmlc_core.evaluation.ranking import information_accretion
from hmlc_core.evaluation.rules import Rules, named_rules
from hmlc_core.evaluation.thresholds import scaled_thresholds
from hmlc_core.formats.files import Upload
from hmlc_core.formats.predictor_scores import PredictorScores, read_predictor_scores
from hmlc_core.progress import Progress, silent, within
from hmlc_core.wording import counted

LOADED_SCORES = "loaded scores"


def evaluate(
    data: Dataset,
    predictors: Any = None,
    *,
    information: Any = None,
    rows: ArrayLike | None = None,
    rules: str = "default",
    keep_roots: bool | None = None,
    propagate: bool = True,
    progress: Progress = silent,
) -> Evaluation:
    """Measure the scores of your own predictors against the true labels, for each namespace. No features are needed.

    The measures are CAFA's. A namespace is one of an ontology's separate parts; other labels make up one, "all".

    Parameters
    ----------
    data : the true labels, and their hierarchy if they have one. Edits that a model suggested do not count
    predictors : a dict from each predictor's name to its scores: a file, a DataFrame, an array of shape
        (n_rows, n_labels), or a model from ``train``. Or one of those, or a list of files. By default, the
        scores that were loaded with ``data``
    information : each label's information accretion, in bits, for Smin and weighted Fmax: a file with a label and a
        number on each line, a dict or Series, or an array of shape (n_labels,). By default it is computed from ``data``
    rows : the positions of the rows to judge, such as ``data.test_rows``. By default all count, scored or not,
        unless every predictor is an array with a row for each test row
    rules : "default", whose thresholds follow the scale of each predictor's scores; "cafaeval" for the defaults of
        CAFA-evaluator; or "cafa5" for the options that CAFA 5 gave it
    keep_roots : whether the root of each namespace counts. By default it does under "cafaeval" and "cafa5"
    propagate : whether scores first pass up the hierarchy, in the way that the rules say

    Returns
    -------
    Evaluation
        Its ``table`` has a line for each predictor and namespace. ``lead()`` says whether the best one's lead is real,
        ``figure()`` draws the curves, ``report`` has a line for each label, ``mistakes(name)`` shows where one goes
        wrong, and ``notes`` names the rules and what was left out.

    Examples
    --------
    >>> truth = Dataset(Y=[[1, 0], [0, 1]], labels=["cat", "dog"])
    >>> table = evaluate(truth, {"mine": np.array([[0.9, 0.2], [0.6, 0.7]])}).table
    >>> table[["predictor", "namespace", "fmax", "threshold", "coverage"]].to_numpy().tolist()
    [['mine', 'all', 1.0, 0.61, 1.0]]
    """
    chosen = named_rules(rules, keep_roots)
    if not propagate:
        chosen = replace(chosen, propagation="")
    sources = _named(data, predictors)
    scores: dict[str, PredictorScores] = {}
    for name, source in sources.items():
        progress(0.5 * len(scores) / len(sources), f"Reading {name}")
        try:
            scores[name] = (
                loaded_scores(data)
                if source is data.scores
                else read_predictor_scores(data, source, max_terms=chosen.max_terms)
            )
        except InputError as error:
            raise InputError(str(error) if name in str(error) else f"{name}: {error}") from error
    if rows is None and all(_is_array(source) and np.shape(source)[0] < len(data) for source in sources.values()):
        rows = data.test_rows  # the only other length that an array may have
    measuring = within(progress, 0.5, 1)
    return evaluate_scores(data, scores, information=information, rows=rows, rules=chosen, progress=measuring)


def evaluate_scores(
    data: Dataset,
    predictors: Mapping[str, PredictorScores],
    *,
    information: Any = None,
    rows: ArrayLike | None = None,
    rules: Rules,
    progress: Progress = silent,
) -> Evaluation:
    """``evaluate``, for scores that have been read."""
    judged = _judged_rows(data, rows)
    data = for_scoring(data, judged)
    Y = data.Y[judged]
    if not data.has_truth or not Y.nnz:
        raise InputError(f"Scores are measured against true labels, and these rows of {data.name} have none.")
    namespaces = cafa.find_namespaces(data.labels, data.hierarchy, data.namespaces)
    namespaces = [namespace for namespace in namespaces if len(namespace.rows(Y))]
    bits, notes = _information(data, namespaces, information)
    if rules.keep_roots:
        namespaces = [replace(namespace, judged=np.ones_like(namespace.judged)) for namespace in namespaces]
    if len(judged) < len(data):
        notes.append(f"Rows that were judged: {len(judged):,} of {len(data):,}.")
    if unlabelled := np.count_nonzero(Y.getnnz(axis=1) == 0):
        notes.append(f"Rows without a true label, which Fmax, Smin and coverage leave out: {unlabelled:,}.")
    scores: dict[str, Any] = {}
    thresholds = {}
    selected = {}
    for name, read in predictors.items():
        progress(0.3 * len(scores) / len(predictors), f"Passing the scores of {name} up the hierarchy")
        if not np.isin(read.rows, judged).any():
            raise InputError(f"{name} has scores for none of the {counted(len(judged), 'row')} to be judged.")
        given = _on_rows(read, judged)
        scores[name] = rules.passed_up(given, data.hierarchy)
        thresholds[name] = scaled_thresholds(given) if rules.thresholds is None else rules.thresholds
        selected[name] = None if read.selected is None else read.selected[judged]
        notes += [f"{name}: {note}" for note in _notes(read, judged, thresholds[name])]
    measuring = within(progress, 0.3, 1)
    return Evaluation(data, judged, namespaces, bits, scores, rules, thresholds, selected, notes, measuring)


def loaded_scores(data: Dataset) -> PredictorScores:
    """The scores that came with a data set."""
    rows = scored_rows(data)
    return PredictorScores(rows, data.scores[rows], [])


def scored_rows(data: Dataset) -> NDArray[np.intp]:
    """The positions of the rows that came with any score."""
    if data.scores is None:
        raise InputError(f"{data.name} came without scores.")
    return np.flatnonzero(data.scores.getnnz(axis=1)) if sparse.issparse(data.scores) else np.arange(len(data))


def predictor_names(files: Sequence[str]) -> list[str]:
    """A name for the predictor in each file: the shortest of its stem, name and path that no other file shares."""
    stems = [PurePath(re.sub(r"\.(gz|bz2|xz|zip)$", "", file)).stem for file in files]
    for names in (stems, [PurePath(file).name for file in files], list(files)):
        if len(set(names)) == len(names):
            return names
    return [f"{stem} ({number})" for number, stem in enumerate(stems, 1)]


def _named(data: Dataset, predictors: Any) -> dict[str, Any]:
    if predictors is None:
        (name,) = predictor_names([data.scores_file or LOADED_SCORES])
        sources = {} if data.scores is None else {name: data.scores}
    elif isinstance(predictors, Mapping):
        sources = {str(name): source for name, source in predictors.items()}
    else:
        files = list(predictors) if isinstance(predictors, list | tuple) else [predictors]
        if all(isinstance(file, str | PathLike | Upload) for file in files):
            paths = [file.name if isinstance(file, Upload) else fspath(file) for file in files]
            sources = dict(zip(predictor_names(paths), files, strict=True))
        else:
            sources = {"scores": predictors}
    if not sources:
        raise InputError("There are no scores to measure. Give a file, a DataFrame or an array for each predictor.")
    return sources


def _is_array(source: Any) -> bool:
    return isinstance(source, np.ndarray | list) or sparse.issparse(source)


def _judged_rows(data: Dataset, rows: ArrayLike | None) -> NDArray[np.intp]:
    try:
        chosen = np.arange(len(data))[slice(None) if rows is None else np.asarray(rows)]
        return np.intersect1d(chosen, data.labelled_rows)
    except IndexError as error:
        raise InputError(f"rows must be positions among the {counted(len(data), 'row')} of {data.name}.") from error


def _information(data: Dataset, namespaces: list[cafa.Namespace], given: Any) -> tuple[NDArray, list[str]]:
    if given is not None:
        return given_information(data, given)
    bits = information_accretion(data.labelled.Y, data.hierarchy)
    for namespace in namespaces:
        bits[namespace.columns[~namespace.judged]] = 0
    return bits, []


def _on_rows(read: PredictorScores, judged: NDArray[np.intp]) -> Any:
    """The scores of the judged rows. In a row that has none, no label reaches any threshold."""
    is_scored = np.isin(judged, read.rows)
    is_judged = np.isin(read.rows, judged)
    values = read.values if is_judged.all() else read.values[is_judged]
    if sparse.issparse(values):
        ends = values.indptr[np.append(0, is_scored.cumsum())]
        return sparse.csr_matrix((values.data, values.indices, ends), shape=(len(judged), values.shape[1]))
    scores = np.full((len(judged), values.shape[1]), values.min(initial=0), dtype=float)
    scores[is_scored] = values
    return scores


def _notes(read: PredictorScores, judged: NDArray[np.intp], thresholds: NDArray) -> list[str]:
    notes = list(read.notes)
    if unscored := np.count_nonzero(~np.isin(judged, read.rows)):
        notes.append(f"Rows without scores, whose labels all count as missed: {unscored:,} of {len(judged):,}.")
    if (highest := read.values.max()) > 0 and not thresholds[-1] / 10 < highest < 2 * thresholds[-1]:
        notes.append(f"The highest score is {highest:.3g}, which these thresholds do not suit. Try the default rules.")
    return notes

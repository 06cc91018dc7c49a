"""Why an edit is suggested, in counts that a reader can check."""

from __future__ import annotations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.phrases import quoted
from hmlc_core.diagnostics.wrong_labels.features import Features
from hmlc_core.diagnostics.wrong_labels.specific_labels import SpecificLabels
from hmlc_core.edits.sentences import label_titles
from hmlc_core.formats.encoder import FeatureKind
from hmlc_core.predictions.new_rows import encoder_of

__all__ = ["reasons"]

AT_ONCE = 20_000


def reasons(data: Dataset, features: Features, labels: SpecificLabels, issues: pd.DataFrame) -> list[str]:
    """Some sentences for each line of ``issues``: its row, action, column (of Y), feature_lift and own_score."""
    titles = label_titles(data)
    by_word = _counts(data, features.words, _word_names(data, features), issues)
    label_names = [f"the label {quoted(titles[column])}" for column in labels.columns]
    by_label = _counts(data, labels.held, label_names, issues, labels)
    is_empty = np.diff(data.Y.indptr) == 0
    texts = []
    for issue, word, label in zip(issues.itertuples(), by_word, by_label, strict=True):
        name = quoted(titles[issue.column])
        is_removal = issue.action == "remove"
        sentences = ["The row has no label." if is_empty[issue.row] else "", word, label]
        if not word and data.X is not None and (issue.feature_lift < 0.5 if is_removal else issue.feature_lift > 1.5):
            sentences.append(f"Its features are {'unlike' if is_removal else 'like'} those of rows with {name}.")
        if issue.own_score < 0.1 if is_removal else issue.own_score > 0.5:
            sentences.append(f"Your model scores {name} {'low' if is_removal else 'high'}.")
        general = f"Rows with labels like this one's more often {'lack' if is_removal else 'have'} {name}."
        texts.append(" ".join(filter(None, sentences)) or general)
    return texts


def _word_names(data: Dataset, features: Features) -> list[str]:
    if data.X is None:
        return []
    encoder = encoder_of(data)
    kinds = encoder.kinds
    origins = encoder.origins
    names = data.feature_names
    return [
        f"the word {quoted(names[column].removeprefix(f'{origins[column]}: '))}"
        if kinds[column] == FeatureKind.WORD
        else quoted(names[column])
        for column in features.word_columns
    ]


def _counts(
    data: Dataset,
    clues: sparse.csr_matrix,
    names: list[str],
    issues: pd.DataFrame,
    labels: SpecificLabels | None = None,
) -> list[str]:
    """For each issue, a sentence on the row's most telling clue, or "". With ``labels``, the clues are those."""
    together = (clues.T @ data.Y.astype(np.float32)).tocsr()
    totals = clues.getnnz(axis=0)
    together.sort_indices()
    sentences = [""] * len(issues)
    titles = label_titles(data)
    for start in range(0, len(issues), AT_ONCE):
        some = issues.iloc[start : start + AT_ONCE]
        issue, clue = clues[some["row"].to_numpy()].nonzero()
        column = some["column"].to_numpy()[issue]
        is_removal = (some["action"] == "remove").to_numpy()[issue]
        if not len(issue):
            continue
        others = totals[clue] - 1
        holding = np.ravel(together[clue, column]).astype(int) - is_removal
        strength = _strength(others, holding, data.counts[column] / len(data), is_removal)
        if labels is not None:
            strength[labels.columns[clue] == column] = 0
        telling = np.flatnonzero(strength > 0)
        for best in pd.Series(strength[telling], index=telling).groupby(issue[telling]).idxmax().tolist():
            sentences[start + issue[best]] = _sentence(
                others[best], holding[best], names[clue[best]], quoted(titles[column[best]]), is_removal[best]
            )
    return sentences


def _strength(others: NDArray, holding: NDArray, usual: NDArray, is_removal: NDArray) -> NDArray[np.float64]:
    """Above 0 where the other rows with a clue clearly have, or clearly lack, the label."""
    share = holding / (others + 3)
    for_it = np.where((holding > 1) & (share > 0.25) & (share > np.minimum(1.5 * usual, 0.8)), share, 0)
    against = np.where((others * usual > 2) & (holding < others * usual / 3), others * usual / (holding + 1), 0)
    return np.where(is_removal, against, for_it)


def _sentence(others: int, holding: int, clue: str, label: str, is_removal: bool) -> str:
    if holding == 0:
        return f"None of the {others:,} other rows with {clue} has {label}."
    if holding == others:
        return f"{'Both' if others == 2 else f'All {others:,}'} other rows with {clue} have {label}."
    count = f"Only {holding:,}" if is_removal else f"{holding:,}"
    return f"{count} of the {others:,} other rows with {clue} {'has' if holding == 1 else 'have'} {label}."

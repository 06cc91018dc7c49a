"""Why an edit is suggested, in counts that a reader can check."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.chunks import row_chunks
from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.wrong_labels.inputs import Features, SpecificLabels
from hmlc_core.edits.sentences import label_titles
from hmlc_core.wording import quoted

CLUES_PER_ROW = 200


def reasons(data: Dataset, features: Features, labels: SpecificLabels, issues: pd.DataFrame) -> Iterator[str]:
    """Some sentences for each line of ``issues``: its row, action, column (of Y), feature_lift and own_score."""
    titles = [quoted(title) for title in label_titles(data)]
    label_names = [f"the label {titles[column]}" for column in labels.columns]
    by_word = _best_clues(data, issues, features.words, features.word_names)
    by_label = _best_clues(data, issues, labels.given, label_names, labels.columns)
    sizes = data.Y.getnnz(axis=1)
    for issue, word, label in zip(issues.itertuples(), by_word, by_label, strict=True):
        name = titles[issue.column]
        is_removal = issue.action == "remove"
        sentences = [] if sizes[issue.row] else ["The row has no label."]
        sentences += [_sentence(name, is_removal, *clue) for clue in (word, label) if clue]
        features_agree = issue.feature_lift < 0.5 if is_removal else issue.feature_lift > 1.5
        if features_agree and not word and data.X is not None:
            sentences.append(f"Its features are {'unlike' if is_removal else 'like'} those of rows with {name}.")
        if issue.own_score < 0.1 if is_removal else issue.own_score > 0.5:
            sentences.append(f"Your model scores {name} {'low' if is_removal else 'high'}.")
        general = f"Rows with labels like this one's more often {'lack' if is_removal else 'have'} {name}."
        yield " ".join(sentences) or general


def _best_clues(
    data: Dataset, issues: pd.DataFrame, clues: sparse.csr_matrix, names: list[str], own_columns: NDArray | None = None
) -> list[tuple]:
    """For each issue, its row's most telling clue: its name, its other rows, and those that hold the label; or ().

    ``clues`` marks each row's clues. If they are labels, ``own_columns`` are their columns in Y.
    """
    together = (clues.T @ data.Y).tocsr().sorted_indices()
    totals = clues.getnnz(axis=0)
    found: list[tuple] = [()] * len(issues)
    for chunk in row_chunks(len(issues), CLUES_PER_ROW):
        some = issues[chunk]
        issue, clue = clues[some["row"]].nonzero()
        if not len(issue):
            continue
        column = some["column"].to_numpy()[issue]
        is_removal = (some["action"] == "remove").to_numpy()[issue]
        others = totals[clue] - 1
        holding = np.ravel(together[clue, column]).astype(int) - is_removal
        # A clue has strength where its other rows clearly have the label or, for a removal, clearly lack it.
        usual = data.counts[column] / len(data)
        share = holding / (others + 3)
        expected = others * usual
        for_it = share * ((holding > 1) & (share > np.clip(1.5 * usual, 0.25, 0.8)))
        against = expected / (holding + 1) * ((expected > 2) & (holding < expected / 3))
        strength = pd.Series(np.where(is_removal, against, for_it))
        if own_columns is not None:
            strength[own_columns[clue] == column] = 0
        for best in strength[strength > 0].groupby(issue[strength > 0]).idxmax():
            found[chunk.start + issue[best]] = (names[clue[best]], others[best], holding[best])
    return found


def _sentence(label: str, is_removal: bool, clue: str, others: int, holding: int) -> str:
    if holding == 0:
        return f"None of the {others:,} other rows with {clue} has {label}."
    if holding == others:
        return f"{'Both' if others == 2 else f'All {others:,}'} other rows with {clue} have {label}."
    count = f"Only {holding:,}" if is_removal else f"{holding:,}"
    return f"{count} of the {others:,} other rows with {clue} {'has' if holding == 1 else 'have'} {label}."

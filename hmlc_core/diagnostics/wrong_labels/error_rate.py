"""How many rows are wrong: first from the data alone, and then with the reviewer's decisions.

Models that learn from wrong labels come to expect them, so the dirtier the data, the less suspect each wrong row looks.
Slips that are made on purpose show how suspect a wrong row looks in this data, and so set the scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit, softmax

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.statistics import hierarchy_of
from hmlc_core.diagnostics.wrong_labels.chances import KINDS_OF_SLIP
from hmlc_core.edit import Edit
from hmlc_core.edits.row_index import row_index

SLOPE = 1.25
"""The log odds of being wrong are this multiple of the log of the suspicion, plus a shift that the data decides."""
SHIFTS = np.linspace(-8, 8, 81)
USUAL_SHIFT = 2
QUANTILES = np.linspace(0.1, 0.7, 8)
ACCEPTED_SHARE = 0.98
"""Even a wrong row's suggestion may be rejected, so one rejection of a sure suggestion says little of the rest."""


def chance_of(suspicion: pd.Series, shift: float | NDArray) -> NDArray:
    """The chance of each suspicion, under one shift of the log odds or, with a line for each, several."""
    return expit(np.add.outer(shift, SLOPE * np.log(suspicion.to_numpy())))


def fit_shift(found: pd.DataFrame, planted: pd.DataFrame) -> float:
    """The shift under which the rows that ``chance_of`` calls wrong are spread as some mixture of planted slips is.

    Both tables have the likeliest edit of each row. Their edits are counted in cells, by action and by suspicion. A
    cell's count is taken to be Poisson, with the mean Σ(rows with a kind of slip × that kind's share there) / chance.
    """
    edges = np.quantile(planted["suspicion"], QUANTILES)

    def cells(edits: pd.DataFrame) -> NDArray:
        return edits["action"].to_numpy() * len(edges) + edges.searchsorted(edits["suspicion"]) - 1

    # Below the first edge nearly all rows are right, and their number says nothing.
    suspects = found[found["suspicion"] > edges[0]]
    in_cell = np.eye(3 * len(edges))[cells(suspects)]
    counts = in_cell.sum(axis=0)
    # A cell's chance is the mean of its rows and of its lower edge, which is all that an empty cell has.
    lower_edges = pd.Series(np.tile(edges, 3))
    chances = (chance_of(suspects["suspicion"], SHIFTS) @ in_cell + chance_of(lower_edges, SHIFTS)) / (counts + 1)
    planted_in_cell = np.eye(len(counts))[cells(planted)] * (planted[["suspicion"]].to_numpy() > edges[0])
    of_kind = np.eye(KINDS_OF_SLIP)[planted["kind"]].T
    before_planting = found.set_index("row")["suspicion"].reindex(planted["row"], fill_value=1e-9)
    shift = SHIFTS[0]
    for _ in range(3):
        # A slip in a row that was wrong already makes two, which is no fair example.
        weighted = of_kind * (1 - chance_of(before_planting, shift))
        shares = (weighted @ planted_in_cell + 0.1) / (weighted.sum(axis=1, keepdims=True) + 1)
        slips = np.ones((len(SHIFTS), KINDS_OF_SLIP))
        for _ in range(50):  # Expectation-maximisation, for all shifts at once.
            slips *= ((counts + 1e-9) / (slips @ shares)) @ shares.T / (1 / chances @ shares.T)
        means = slips @ shares / chances
        shift = _mean_shift(np.log(means) @ counts - means.sum(axis=1), expected=USUAL_SHIFT, spread=2)
    return shift


def _mean_shift(log_likelihoods: NDArray, expected: float, spread: float) -> float:
    """The posterior mean of SHIFTS, under a normal prior."""
    return softmax(log_likelihoods - ((SHIFTS - expected) / spread) ** 2 / 2) @ SHIFTS


@dataclass(frozen=True, eq=False)
class ErrorEstimate:
    """How much is still wrong, as ``estimate_errors`` finds it.

    Attributes
    ----------
    data : the data set that was searched
    issues : the lines of ``label_issues``, with each ``probability`` refined by the decisions; 0 for a decided line
    """

    data: Dataset
    issues: pd.DataFrame

    def wrong_rows(self, lines: slice | NDArray = slice(None)) -> float:
        """About how many rows are wrong: of all, or among some positions in ``issues``."""
        return self._total(lines, power=1)

    def likely_range(self, lines: slice | NDArray = slice(None)) -> list[float]:
        """The fewest and the most that ``wrong_rows`` may well be. They lie far apart if labels are hard to predict."""
        # A right but surprising label gets a middling chance too, so the lower end counts little but the sure rows.
        return [self._total(lines, power) for power in (4, 1 / 2)]

    def _total(self, lines: slice | NDArray, power: float) -> float:
        return self.issues[["row", "probability"]].iloc[lines].groupby("row").max().pow(power).sum().item()

    def in_next(self, count: int = 50) -> float:
        """About how many wrong rows the first ``count`` undecided lines hold."""
        return self.wrong_rows(np.flatnonzero(self.issues["probability"])[:count])

    def by_label(self) -> pd.DataFrame:
        """A line for each label, the most errors first.

        The columns are ``label``, ``name``, the ``rows`` in which it is among the most specific, about how many of
        those are ``wrong``, about how many other rows it is ``missing`` from, and the ``error_rate``: the wrong and the
        missing, as a share of the rows that have the label or should.
        """
        issues = self.issues
        is_removal = issues["action"] == "remove"
        lost = issues["replaces"].mask(is_removal, issues["label"])
        table = pd.DataFrame({"label": self.data.labels, "name": self.data.names}, index=self.data.labels)
        table["rows"] = hierarchy_of(self.data).most_specific(self.data.Y).getnnz(axis=0)
        table["wrong"] = issues["probability"].groupby(lost).sum()
        table["missing"] = issues["probability"][~is_removal].groupby(issues["label"]).sum()
        table = table[table["rows"] > 0].fillna(0)
        errors = table["wrong"] + table["missing"]
        table["error_rate"] = errors / (table["rows"] + table["missing"])
        return table.iloc[np.argsort(-errors, kind="stable")].reset_index(drop=True)


def estimate_errors(data: Dataset, issues: pd.DataFrame, edits: Sequence[Edit] = ()) -> ErrorEstimate:
    """Estimate how many rows are wrong, how many of them the next suggestions hold, and each label's error rate.

    Parameters
    ----------
    data : the data set
    issues : its ``label_issues``
    edits : the decisions since. If fewer suggestions were accepted than their chances promised, the other chances
        fall; if more, they rise. A rejection is an ``Edit`` with the action "reject"

    Examples
    --------
    >>> import hmlc_core as hc
    >>> data = Dataset(Y=[[1, 1, 0]] * 60 + [[0, 0, 1]] * 60 + [[1, 0, 0]] * 2, labels=["bread", "butter", "soap"])
    >>> estimate = estimate_errors(data, hc.label_issues(data))
    >>> round(estimate.wrong_rows()), estimate.by_label().loc[0, "name"]
    (2, 'butter')
    """
    find = row_index(data).find
    labels = set(data.labels)

    def decided_lines(edits: Sequence[Edit]) -> pd.DataFrame:
        # A label may have had another name when it was decided.
        keys = {
            (find(edit.row), edit.label if edit.label in labels else data.aliases.get(edit.label)) for edit in edits
        }
        lines = issues[issues["row"].isin({row for row, _ in keys})]
        return lines.loc[[key in keys for key in zip(lines["row"], lines["label"], strict=True)]]

    decided = decided_lines(edits)
    promised = decided.groupby("row")["probability"].max()
    was_wrong = promised.index.isin({find(edit.row) for edit in edits if edit.action != "reject"})
    chances = ACCEPTED_SHARE * expit(np.add.outer(SHIFTS, logit(promised.to_numpy())))
    shift = _mean_shift(np.log(np.where(was_wrong, chances, 1 - chances)).sum(axis=1), expected=0, spread=1)
    probability = expit(logit(issues["probability"]) + shift)
    probability[decided.index.union(decided_lines(data.edits).index)] = 0
    return ErrorEstimate(data, issues.assign(probability=probability))

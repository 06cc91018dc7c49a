"""What is wrong with a data set, the worst first."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks import duplicates, features, labels, parts, relations, structure
from hmlc_core.diagnostics.checks.finding import SEVERITIES, Finding, Skipped
from hmlc_core.diagnostics.checks.near_copies import near_copies
from hmlc_core.diagnostics.checks.scan import scan_features
from hmlc_core.diagnostics.checks.spelling import similar_labels
from hmlc_core.display import summary_html
from hmlc_core.progress import Progress, silent, within
from hmlc_core.wording import counted

__all__ = ["Finding", "Findings", "diagnose", "finding_rows", "findings_table"]

NAME_CHECKS = {"spellings of labels": similar_labels, "redundant edges": structure.redundant_edges}
LABEL_CHECKS = {
    "rare labels": labels.rare_labels,
    "unused labels": labels.unused_labels,
    "labels in every row": labels.universal_labels,
    "rows without labels": labels.empty_rows,
    "labels unseen in training": parts.unseen_labels,
    "labelsets unseen in training": parts.unseen_labelsets,
    "drift of labels": parts.label_drift,
    "identical labels": relations.identical_labels,
    "implied labels": relations.implied_labels,
    "rows that break the hierarchy": structure.broken_rows,
}
FEATURE_CHECKS = {
    "copies of rows": duplicates.duplicate_rows,
    "near-copies of text": near_copies,
    "constant features": features.constant_features,
    "missing features": features.missing_features,
    "identifier features": features.identifier_features,
    "giveaway features": features.giveaway_features,
    "drift of features": features.feature_drift,
}


class Findings(list[Finding]):
    """A list of findings that also knows what was looked at, so that silence is not taken for more than it is.

    Attributes
    ----------
    checked : the checks that ran in full
    skipped : for each other check, why the data could not show its fault
    """

    def __init__(self, findings: Iterable[Finding] = ()) -> None:
        super().__init__(findings)
        self.checked: list[str] = []
        self.skipped: dict[str, Skipped] = {}

    def scope(self) -> list[str]:
        """Sentences on what was checked, and on what was not and why."""
        sentences = [f"Checked: {', '.join(self.checked) or 'nothing'}."]
        for skip in sorted(dict.fromkeys(self.skipped.values()), key=lambda skip: skip.partly):
            names = ", ".join(name for name, own in self.skipped.items() if own == skip)
            sentences.append(f"{'Checked in part' if skip.partly else 'Not checked'}, as {skip.reason}: {names}.")
        return sentences

    def _repr_html_(self) -> str:
        return summary_html(counted(len(self), "finding"), findings_table(self), self.scope())


def diagnose(data: Dataset, *, progress: Progress = silent) -> Findings:
    """Run every check that the data allows, and list what they find, the worst first.

    Returns
    -------
    list of Finding
        Its ``skipped`` names the checks that could not run, each with its reason.

    Examples
    --------
    >>> findings = diagnose(Dataset(Y=[[1, 0]] * 20 + [[0, 1]], labels=["common", "odd"]))
    >>> [finding.title for finding in findings], findings.skipped["giveaway features"].reason
    (['1 label is too rare to learn'], 'there are no features')
    """
    findings = Findings()
    for name, outcomes in _run_checks(data, progress):
        for outcome in outcomes:
            if isinstance(outcome, Skipped):
                findings.skipped[name] = outcome
            else:
                findings.append(outcome)
        if name not in findings.skipped:
            findings.checked.append(name)
    findings.sort(key=lambda finding: (SEVERITIES.index(finding.severity), -finding.reach))
    return findings


def findings_table(findings: list[Finding]) -> pd.DataFrame:
    """One line per finding."""
    columns = ["severity", "kind", "title", "evidence", "advice"]
    return pd.DataFrame([[getattr(finding, column) for column in columns] for finding in findings], columns=columns)


def finding_rows(data: Dataset, finding: Finding) -> NDArray[np.intp]:
    """The rows that a finding concerns: those that it names, or those with one of its labels."""
    holders = np.flatnonzero(data.Y[:, np.asarray(finding.labels, dtype=np.intp)].getnnz(axis=1))
    return np.append(np.asarray(finding.rows, dtype=np.intp), holders)


def _run_checks(data: Dataset, progress: Progress) -> Iterator[tuple[str, Iterable[Finding | Skipped]]]:
    for name, name_check in NAME_CHECKS.items():
        yield name, name_check(data)
    has_labels = data.has_truth and all(data.Y.shape)
    for done, (name, label_check) in enumerate(LABEL_CHECKS.items()):
        progress(0.3 * done / len(LABEL_CHECKS), f"Checking for {name}")
        yield name, label_check(data) if has_labels else [Skipped("there are no true labels")]
    scan = None
    if data.X is not None and all(data.X.shape):
        scan = duplicates.told_apart_by_text(data, scan_features(data, within(progress, 0.3, 0.8)))
    for done, (name, feature_check) in enumerate(FEATURE_CHECKS.items()):
        progress(0.8 + 0.2 * done / len(FEATURE_CHECKS), f"Checking for {name}")
        yield name, [Skipped("there are no features")] if scan is None else feature_check(data, scan)

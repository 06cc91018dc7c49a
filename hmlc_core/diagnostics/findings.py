"""What is wrong with a data set, the worst first."""

import pandas as pd

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.checks import duplicates, features, labels, parts, relations, structure
from hmlc_core.diagnostics.checks.finding import SEVERITIES, Finding
from hmlc_core.diagnostics.checks.scan import scan_features

__all__ = ["Finding", "diagnose", "findings_table"]

LABEL_CHECKS = (
    labels.rare_labels,
    labels.unused_labels,
    labels.universal_labels,
    labels.empty_rows,
    parts.unseen_labels,
    parts.unseen_labelsets,
    parts.label_drift,
    relations.identical_labels,
    relations.implied_labels,
    structure.broken_rows,
)
FEATURE_CHECKS = (
    duplicates.duplicate_rows,
    features.constant_features,
    features.missing_features,
    features.identifier_features,
    features.giveaway_features,
    features.feature_drift,
)


def diagnose(data: Dataset) -> list[Finding]:
    """Run every check that the data allows, and rank what they find by severity and then by reach.

    >>> data = Dataset(Y=[[1, 0]] * 20 + [[0, 1]], labels=["common", "odd"])
    >>> [finding.title for finding in diagnose(data)]
    ['1 label is too rare to learn']
    """
    found = list(structure.redundant_edges(data))
    if data.has_truth and data.Y.shape[0] and data.Y.shape[1]:
        for check in LABEL_CHECKS:
            found += check(data)
    if data.X is not None and data.X.shape[0] and data.X.shape[1]:
        scan = scan_features(data)
        for feature_check in FEATURE_CHECKS:
            found += feature_check(data, scan)
    return sorted(found, key=lambda finding: (SEVERITIES.index(finding.severity), -finding.reach))


def findings_table(findings: list[Finding]) -> pd.DataFrame:
    """One line per finding."""
    columns = ["severity", "kind", "title", "evidence", "advice"]
    return pd.DataFrame([[getattr(finding, column) for column in columns] for finding in findings], columns=columns)

"""What each column of a comparison's table is called, and what it means."""

from typing import NamedTuple

ALL_LABELS = "all"
"""The one namespace of labels that come from no ontology."""


class Measure(NamedTuple):
    """``digits`` is a format specification."""

    title: str
    meaning: str
    lower_is_better: bool = False
    digits: str = ".3f"


MEASURES = {
    "average_precision": Measure(
        "Average precision", "How well the scores rank true labels above false ones, over all thresholds."
    ),
    "auprc": Measure("AUPRC", "Bi and Kwok's area under precision against recall, as each row gets more labels."),
    "accuracy": Measure("Accuracy", "Per row, the labels both true and predicted over those that are either."),
    "f1": Measure("F1", "Per row, the harmonic mean of precision and recall."),
    "exact_match": Measure("Exact match", "The share of rows with every label right."),
    "inconsistent_rows": Measure(
        "Inconsistent rows", "The share of rows predicted a label without its parent.", True, ".1%"
    ),
    "build_seconds": Measure("Build time, s", "CPU seconds to fit, on one thread.", True, ".2f"),
    "hamming_loss": Measure("Hamming loss", "The share of all row and label pairs that are wrong.", True, ".4f"),
    "micro_f1": Measure("Micro F1", "F1 with all rows and labels pooled, so common labels weigh most."),
    "macro_f1": Measure("Macro F1", "F1 averaged over labels, so rare labels weigh as much as common ones."),
    "hierarchical_precision": Measure(
        "Hierarchical precision", "Pooled precision once predictions hold their ancestors."
    ),
    "hierarchical_recall": Measure("Hierarchical recall", "Pooled recall once predictions hold their ancestors."),
    "hierarchical_f1": Measure("Hierarchical F1", "The harmonic mean of hierarchical precision and recall."),
    "fmax": Measure("Fmax", "CAFA's measure: the harmonic mean of precision and recall at the best threshold."),
    "weighted_fmax": Measure(
        "Weighted Fmax", "Fmax in which a label counts for its information, so rare ones weigh most."
    ),
    "smin": Measure("Smin", "CAFA's measure: bits of missed and false information at the best threshold.", True, ".2f"),
    "coverage": Measure(
        "Coverage", "The share of rows with any label that reaches the lowest threshold.", False, ".1%"
    ),
}


def measure_named(column: str) -> Measure:
    """The measure in a column, which may be one namespace's.

    >>> measure_named("smin/molecular_function").title
    'Smin, molecular function'
    """
    name, _, namespace = column.partition("/")
    measure = MEASURES[name]
    return measure._replace(title=f"{measure.title}, {namespace_heading(namespace).lower()}") if namespace else measure


def namespace_heading(namespace: str) -> str:
    """A namespace's name as words."""
    return "All labels" if namespace == ALL_LABELS else namespace.replace("_", " ").capitalize()

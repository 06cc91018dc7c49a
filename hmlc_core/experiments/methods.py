"""Every method that can be compared, and the settings that they share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import hmlc_core
from hmlc_core.errors import InputError

if TYPE_CHECKING:
    from hmlc_core.hierarchy import Hierarchy
    from hmlc_core.models.base import MultiLabelClassifier

__all__ = ["BASELINE", "METHODS", "Method", "Settings", "default_methods", "method_named", "suitable_methods"]


@dataclass(frozen=True)
class Settings:
    """The four parameters. With neither L nor t, each method stops where it does by default."""

    L: int | None = None
    m: int = 50
    x: int = 0
    t: float | None = None


@dataclass(frozen=True)
class Method:
    """An estimator under a name.

    Attributes
    ----------
    estimator : its public name in ``hmlc_core``, so that listing the methods imports none of them
    uses : which of L, m, x and t it follows
    fixed : its other arguments; a t here holds unless the method follows t and one is set
    takes : which of the data's hierarchy and rule it is given
    needs : "hierarchy" or "tree", if flat labels or a DAG do not suit it
    """

    title: str
    summary: str
    estimator: str
    uses: str = ""
    fixed: dict[str, Any] = field(default_factory=dict)
    takes: tuple[str, ...] = ()
    needs: str = ""

    def relevant(self, settings: Settings) -> Settings:
        """The settings with those that it ignores at their defaults, so that equal work looks equal."""
        return Settings(**{name: getattr(settings, name) for name in self.uses})

    def arguments(self, settings: Settings) -> dict[str, Any]:
        """The estimator's arguments, but for those that come from the data."""
        followed = {name: getattr(settings, name) for name in self.uses}
        return self.fixed | {name: value for name, value in followed.items() if value is not None}

    def build(self, settings: Settings, hierarchy: Hierarchy | None = None, rule: str = "and") -> MultiLabelClassifier:
        """The unfitted estimator."""
        from_data = {"hierarchy": hierarchy, "rule": rule}
        estimator = getattr(hmlc_core, self.estimator)
        return estimator(**self.arguments(settings), **{name: from_data[name] for name in self.takes})


BASELINE = "frequencies"
_HIERARCHY, _BOTH = ("hierarchy",), ("hierarchy", "rule")

METHODS = {
    BASELINE: Method(
        "Frequencies alone", "Ignores the features and picks the commonest labels: the floor.",
        "FrequencyClassifier", "Lt", takes=_BOTH,
    ),
    "cssag": Method(
        "CSSAG, ridge", "Projects the labels to m dimensions, predicts those by ridge regression, then selects.",
        "HierarchicalClassifier", "Lmxt", takes=_BOTH,
    ),
    "strong": Method(
        "CSSAG, strong", "The same with our slower, non-linear regressor.",
        "HierarchicalClassifier", "Lmxt", {"regressor": "strong"}, _BOTH,
    ),
    "top-l": Method(
        "Top L, ridge", "Ridge's L highest scores, with no regard for the hierarchy.",
        "TopLClassifier", "Lmxt", takes=_BOTH, needs="hierarchy",
    ),
    "h-svm": Method(
        "H-SVM", "A linear SVM per label, asked only where its parent said yes.",
        "HierarchicalSVM", takes=_HIERARCHY, needs="tree",
    ),
    "clus": Method(
        "CLUS-HMC (ours)", "Our implementation of one decision tree for all labels.",
        "ClusHMC", "t", {"t": 0.5}, _HIERARCHY,
    ),
    "clus-forest": Method(
        "CLUS-HMC forest (ours)", "Fifty such trees, averaged.",
        "ClusHMCForest", "t", {"t": 0.5}, _HIERARCHY,
    ),
    "hierarchical-ppt": Method(
        "Hierarchical PPT", "PPT-n-c on each row's most specific labels; it cannot break the hierarchy.",
        "PPTClassifier", "xt", {"t": 0.21}, _HIERARCHY, needs="hierarchy",
    ),
    "ppt": Method(
        "PPT", "A class per labelset seen more than x times; the other rows are dropped.",
        "PPTClassifier", "x", {"split": False},
    ),
    "ppt-n": Method(
        "PPT-n", "PPT that splits rare labelsets into frequent ones, and so keeps their rows.",
        "PPTClassifier", "x",
    ),
    "ppt-c": Method(
        "PPT-c", "PPT that sums the classes' confidences per label and keeps the sums above t.",
        "PPTClassifier", "xt", {"split": False, "t": 0.21},
    ),
    "ppt-n-c": Method(
        "PPT-n-c", "PPT with both splitting and summed confidences.",
        "PPTClassifier", "xt", {"t": 0.21},
    ),
    "pt1": Method(
        "PT1, binary relevance", "A yes-or-no classifier per label.",
        "PT1Classifier", fixed={"t": 0.5},
    ),
    "pt2": Method(
        "PT2, ranking", "One classifier with a class per label.",
        "PT2Classifier", fixed={"t": 0.1},
    ),
    "pt3": Method(
        "PT3, label powerset", "A class per labelset, with nothing pruned.",
        "PT3Classifier",
    ),
    "rakel": Method(
        "RAKEL", "Twenty label powersets, each on a random half of the labels, that vote.",
        "RAKELClassifier", fixed={"t": 0.5},
    ),
}  # fmt: skip


def method_named(name: str) -> Method:
    """Look a method up."""
    if name not in METHODS:
        raise InputError(f"There is no method called {name!r}. The methods are {', '.join(METHODS)}.")
    return METHODS[name]


def suitable_methods(hierarchy: Hierarchy | None) -> list[str]:
    """The methods that make sense for labels of this shape."""
    met = {""} if hierarchy is None else {"", "hierarchy", "tree" if hierarchy.is_tree else ""}
    return [name for name, method in METHODS.items() if method.needs in met]


def default_methods(hierarchy: Hierarchy | None) -> list[str]:
    """A quick first comparison."""
    if hierarchy is None:
        return ["ppt", "ppt-n", "ppt-n-c", "pt2", "cssag"]
    return ["cssag", "top-l", "clus", "hierarchical-ppt"]

"""The result of ``evaluate``: tables, verdicts and figures."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.dataset import Dataset
from hmlc_core.display import summary_html
from hmlc_core.errors import InputError
from hmlc_core.evaluation import cafa
from hmlc_core.evaluation.lead_interval import Estimate, Lead, Resampling, find_lead
from hmlc_core.evaluation.measure_names import ALL_LABELS, MEASURES, namespace_heading
from hmlc_core.evaluation.mistakes import Mistakes, label_report
from hmlc_core.evaluation.namespace_scores import EVALUATED, NamespaceScores
from hmlc_core.evaluation.rules import Rules
from hmlc_core.progress import Progress
from hmlc_core.wording import counted


class Evaluation:
    """What ``evaluate`` found.

    Attributes
    ----------
    table : a line for each predictor and namespace, with the number of ``rows`` that have a true label there,
        ``fmax`` with its ``threshold``, ``precision`` and ``recall``, ``weighted_fmax``, ``smin``,
        ``coverage`` and ``average_precision``, and the ``rules`` and ``thresholds`` that were used
    curves : a line for each predictor, namespace and threshold at which anything is predicted
    report : a line for each predictor and label, the worst first: ``rows``, ``precision``, ``recall``, ``f1`` and
        ``taken_for``, for the labels of ``mistakes``
    notes : the rules and thresholds, and a sentence for each thing that was left out or assumed, with its count
    rows : the positions of the rows that were judged
    scores : each predictor's scores for those rows, as they were measured
    """

    def __init__(
        self,
        data: Dataset,
        rows: NDArray[np.intp],
        namespaces: list[cafa.Namespace],
        information: NDArray[np.float64],
        scores: dict[str, Any],
        rules: Rules,
        thresholds: dict[str, NDArray],
        selected: dict[str, Any],
        notes: list[str],
        progress: Progress,
    ) -> None:
        self.rows = rows
        self.scores = scores
        self.rules = rules
        self.thresholds = thresholds
        self.selected = selected
        tried = {name: f"{len(each)} from {each[0]:.3g} to {each[-1]:.3g}" for name, each in thresholds.items()}
        spans = set(tried.values())
        listed = spans if len(spans) == 1 else [f"{span} for {name}" for name, span in tried.items()]
        self.conventions = f"{rules.sentence()} Thresholds: {'; '.join(listed)}."
        self.notes = [self.conventions, *notes]
        self.information = information
        self.Y = data.Y[rows]
        self.labels = data.labels
        self.hierarchy = data.hierarchy
        self.rule = data.rule
        self.groups = rows if data.groups is None else data.groups[rows]
        self.namespaces = {namespace.name: namespace for namespace in namespaces}
        lines: list[dict[str, Any]] = []
        curves = []
        for namespace in self.namespaces:
            for predictor in scores:
                progress(len(lines) / (len(scores) * len(namespaces)), f"Measuring {predictor}")
                part = self._part(predictor, namespace)
                named = {"predictor": predictor, "namespace": namespace}
                curve = part.curve()
                summary = part.summary(curve)
                summary["average_precision"] = self._part(predictor, namespace, "average_precision").average_precision
                lines.append(named | summary | {"rules": rules.title, "thresholds": tried[predictor]})
                curves.append(pd.DataFrame(named | dict(curve[curve.coverage > 0]) | {"rules": rules.title}))
        self.table = pd.DataFrame(lines)
        self.curves = pd.concat(curves, ignore_index=True)

    @cached_property
    def report(self) -> pd.DataFrame:
        """Made when it is first asked for, since it takes a while on a large ontology."""
        reports = [label_report(self.mistakes(name)).assign(predictor=name) for name in self.scores]
        return pd.concat(reports).assign(rules=self.rules.title)

    def __repr__(self) -> str:
        figures = self.table.drop(columns=["rules", "thresholds"])
        text = figures.to_string(index=False, float_format="{:.3f}".format, formatters={"threshold": "{:.3g}".format})
        return f"{text}\n{self.conventions}"

    def _repr_html_(self) -> str:
        leads = {name: self.lead("fmax", name) for name in self.namespaces}
        verdicts = [f"{namespace_heading(name)}, Fmax. {lead.sentence()}" for name, lead in leads.items() if lead]
        return summary_html(f"Evaluation on {counted(len(self.rows), 'row')}", self.table, [*verdicts, *self.notes])

    def estimates(self, measure: str = "fmax", namespace: str | None = None) -> dict[str, Estimate]:
        """Each predictor's measure with its bootstrap spread. ``namespace`` may be left out if there is only one."""
        if measure not in EVALUATED:
            raise InputError(f"measure must be one of {', '.join(EVALUATED)}; not {measure!r}.")
        if namespace is None and len(self.namespaces) == 1:
            (namespace,) = self.namespaces
        if namespace not in self.namespaces:
            raise InputError(f"namespace must be one of {', '.join(self.namespaces)}; not {namespace!r}.")
        resampling = Resampling(self.groups[self._rows(namespace, measure)])
        parts = {name: self._part(name, namespace, measure) for name in self.scores}
        return {name: part.statistic(measure).estimate(resampling) for name, part in parts.items()}

    def lead(self, measure: str = "fmax", namespace: str | None = None) -> Lead | None:
        """Whether the best predictor's lead over the runner-up is real; None with only one predictor."""
        return find_lead(self.estimates(measure, namespace), MEASURES[measure])

    def mistakes(self, predictor: str) -> Mistakes:
        """A predictor's labels at each namespace's threshold for Fmax, beside the truth, where that is known.

        A model's labels are those that it selects itself.
        """
        if predictor not in self.scores:
            raise InputError(f"predictor must be one of {', '.join(self.scores)}; not {predictor!r}.")
        predicted = self.selected[predictor]
        if predicted is None:
            predicted = self._at_fmax(predictor)
        return Mistakes(
            self.Y, predicted, self.rows, self.labels, self.hierarchy, self.rule, [*self.namespaces.values()]
        )

    def figure(self, kind: str = "precision-recall") -> Any:
        """A Matplotlib figure for a paper, with a panel for each namespace. Its ``savefig`` writes PDF, SVG or PNG.

        ``kind`` is "precision-recall", "weighted" for the same weighted by information, or "information" for
        misinformation against remaining uncertainty.
        """
        from hmlc_core.evaluation.paper_figure import paper_figure

        return paper_figure(self.table, self.curves, kind, self.conventions)

    def _at_fmax(self, predictor: str) -> sparse.csr_matrix:
        predicted = sparse.csr_matrix(self.Y.shape, dtype=bool)
        for line in self.table[self.table.predictor == predictor].dropna(subset="threshold").itertuples():
            items, columns = self._part(predictor, line.namespace).reaching(line.threshold)
            places = self._rows(line.namespace)[items], self.namespaces[line.namespace].columns[columns]
            predicted += sparse.csr_matrix((np.ones(len(items), bool), places), self.Y.shape)
        return predicted

    def _rows(self, namespace: str, measure: str = "fmax") -> NDArray[np.intp]:
        """CAFA's measures need a true label in each row. Outside an ontology, average precision does not."""
        if measure == "average_precision" and namespace == ALL_LABELS:
            return np.arange(len(self.rows))
        return self.namespaces[namespace].rows(self.Y)

    def _part(self, predictor: str, name: str, measure: str = "fmax") -> NamespaceScores:
        namespace = self.namespaces[name]
        rows = self._rows(name, measure)
        Y, scores = (namespace.part(matrix, rows) for matrix in (self.Y, self.scores[predictor]))
        return NamespaceScores(
            Y, scores, namespace.judged, self.information[namespace.columns], self.thresholds[predictor]
        )

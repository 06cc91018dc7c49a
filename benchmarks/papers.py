"""Measure every method against the published figures, and write docs/results.md: ``python -m benchmarks.papers``."""

import platform
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.markdown import table, verdict
from benchmarks.read_tables import hierarchical_ppt_table, read_table
from hmlc_core.evaluation.published import published_figure
from hmlc_core.evaluation.ranking import auprc, average_precision, scored_columns
from hmlc_core.experiments.shortlist import scores_and_budgets

PAGE = Path(__file__).parents[1] / "docs" / "results.md"

# AUPRC and average precision of an independent implementation of the ridge pipeline.
REFERENCE_RIDGE = {
    "cellcycle_FUN": (0.200, 0.214),
    "church_FUN": (0.170, 0.175),
    "derisi_FUN": (0.177, 0.183),
    "eisen_FUN": (0.229, 0.254),
    "pheno_FUN": (0.164, 0.171),
    "seq_FUN": (0.233, 0.258),
    "cellcycle_GO": (0.457, 0.381),
    "derisi_GO": (0.445, 0.362),
    "eisen_GO": (0.483, 0.420),
    "pheno_GO": (0.432, 0.346),
    "seq_GO": (0.483, 0.415),
}
YEAST, OTHERS = list(REFERENCE_RIDGE), ["enron_tree", "imclef07a"]
METHODS: dict[str, Callable[..., Any]] = {
    "frequencies": hc.FrequencyClassifier,
    "ridge": hc.HierarchicalClassifier,
    "strong": lambda hierarchy: hc.HierarchicalClassifier(hierarchy, regressor="strong"),
    "CLUS-HMC": hc.ClusHMC,
    "forest": hc.ClusHMCForest,
}


@dataclass(frozen=True)
class Figures:
    """One method on one data set's test rows."""

    auprc: float
    average_precision: float
    seconds: float


@cache
def measure(name: str, method: str) -> Figures:
    """Fit with the default settings on the train and valid rows, and score the test rows."""
    data = hc.load(name)
    X, Y = data.X[data.test_rows], data.Y[data.test_rows]
    started = time.process_time()
    model = METHODS[method](data.hierarchy).fit(data.X[data.train_rows], data.Y[data.train_rows])
    scores, budgets = scores_and_budgets(model, X)
    taken = time.process_time() - started
    swept = scores if budgets is None else -budgets
    figures = Figures(auprc(Y, swept), average_precision(Y, scores, scored_columns(data.labels)), taken)
    print(name, method, figures, flush=True)
    return figures


def published(name: str, method: str, kind: str) -> float:
    """A figure that the literature is known to have."""
    figure = published_figure(name, method, kind)
    assert figure is not None
    return figure


def beside(ours: float, theirs: float, least: float, most: float = 1) -> str:
    """Our figure with its distance from theirs, which should lie between ``least`` and ``most``."""
    gap = round(round(ours, 3) - theirs, 3)
    return verdict(f"{ours:.3f} ({gap + 0:+.3f})", least <= gap <= most)


def bi_kwok_tables() -> str:
    """Their Tables 2 and 3, in their measure."""
    rows = []
    for name in YEAST:
        cssa, clus = (published(name, method, "auprc") for method in ("CSSA(G)", "CLUS-HMC"))
        reference = REFERENCE_RIDGE[name][0]
        rows.append(
            [
                name,
                f"{measure(name, 'frequencies').auprc:.3f}",
                f"{clus:.3f}",
                beside(measure(name, "CLUS-HMC").auprc, clus, -0.015, 0.015),
                f"{reference:.3f}",
                beside(measure(name, "ridge").auprc, reference, -0.005),
                f"{cssa:.3f}",
                beside(measure(name, "strong").auprc, cssa, 0),
            ]
        )
    header = ["Data set", "Frequencies", "CLUS-HMC, published", "Our CLUS-HMC", "Reference ridge", "Ridge"]
    return f"""## Bi and Kwok's Tables 2 and 3

The paper's AUPRC: L runs from 1 to the number of labels, and CLUS-HMC sweeps its threshold. Brackets hold the distance
from the column to the left. The aims are our CLUS-HMC within .015 of the published one, ridge at most .005 below the
reference (an independent implementation of the same pipeline), and strong at or above the paper's CSSA(G).

{table([*header, "CSSA(G), published", "Strong"], rows)}
"""


def c_hmcnn_table() -> str:
    """The strong regressor against the state of the art."""
    rows, gaps = [], []
    for name in YEAST + OTHERS:
        if (theirs := published_figure(name, "C-HMCNN", "average_precision")) is None:
            continue
        ours, yeast = measure(name, "strong"), name in YEAST
        gaps += [ours.average_precision - theirs] * yeast
        quality = beside(ours.average_precision, theirs, -0.002 if yeast else -1)
        rows.append([name, f"{theirs:.3f}", quality, verdict(f"{ours.seconds:.1f}", ours.seconds <= 25 or not yeast)])
    return f"""## Strong against C-HMCNN

Average precision, beside the figures of Giunchiglia and Lukasiewicz (NeurIPS 2020). On the {len(gaps)} yeast sets the
aims are a mean lead of .012, no set more than .002 behind, and at most 25 CPU seconds to fit and score each.
The mean lead is {verdict(f"{fmean(gaps):+.3f}", fmean(gaps) >= 0.012)}.

{table(["Data set", "C-HMCNN, published", "Strong", "CPU s"], rows)}

Strong has one configuration, which was developed on training and validation rows. Its figures come from one seed.
The seq sets lift the mean: there, many test genes closely resemble a training gene, whose labels strong borrows.
"""


def all_methods_table() -> str:
    """Every method in today's measure."""
    rows = []
    for name in YEAST + OTHERS:
        cells = {method: f"{measure(name, method).average_precision:.3f}" for method in METHODS}
        if name in YEAST:
            cells["ridge"] = beside(measure(name, "ridge").average_precision, REFERENCE_RIDGE[name][1], -0.005)
        rows.append([name, *cells.values(), " / ".join(f"{measure(name, method).seconds:.1f}" for method in METHODS)])
    return f"""## Every hierarchical method

Average precision. Ridge's distance from the reference ridge is in brackets, and should be −.005 or more.

{table(["Data set", "Frequencies", "Ridge", "Strong", "Our CLUS-HMC", "Its forest", "CPU s, in that order"], rows)}
"""


def main() -> None:
    """Regenerate the page."""
    with threadpool_limits(1):
        # Importing and compiling are no part of any method's time.
        warm_up = hc.load("human_EC")
        X, Y = warm_up.X[:50], warm_up.Y[:50]
        scores_and_budgets(METHODS["strong"](warm_up.hierarchy).fit(X, Y), X)
        sections = [bi_kwok_tables(), c_hmcnn_table(), all_methods_table(), read_table(), hierarchical_ppt_table()]
    opening = f"""# Results against the papers

`python -m benchmarks.papers` writes this page. It reads the public data sets from `HMLC_DATA`, or downloads them.
Times are CPU seconds on one thread, measured on {platform.system()} {platform.machine()} with Python
{platform.python_version()}. A figure that misses its aim is in bold.

Hierarchical methods run with their default settings (m = 50, x = 0, the AND rule), learn from the train and valid rows,
and are scored on the test rows. AUPRC counts every label. Average precision is pooled over rows and labels, and leaves
out GO's three top terms. The two are not comparable. [Models](models.md) describes the methods.
"""
    PAGE.write_text("\n".join([opening, *sections]), "utf-8")


if __name__ == "__main__":
    main()

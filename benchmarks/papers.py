"""Measure every method beside its baselines and the published figures, and write docs/results.md."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks import text_baselines
from benchmarks.few_texts import few_texts_table
from benchmarks.labelling import labelling_table
from benchmarks.markdown import table
from benchmarks.measured import forget, kept
from benchmarks.read_tables import hierarchical_ppt_table, read_table
from benchmarks.text_baselines import DEBIAN, TEXT_SETS, load
from hmlc_core.condense.selection import entry_budgets
from hmlc_core.evaluation.ranking import auprc, average_precision, label_average_precision, pr_curve, scored_columns
from hmlc_core.models.selecting import SelectingClassifier
from tests.support.published import published_figure

PAGE = Path(__file__).parents[1] / "docs" / "results.md"

YEAST = [
    *(f"{name}_FUN" for name in ("cellcycle", "church", "derisi", "eisen", "pheno", "seq")),
    *(f"{name}_GO" for name in ("cellcycle", "derisi", "eisen", "pheno", "seq")),
]
HIERARCHICAL = [*YEAST, "enron_tree", "imclef07a"]
METHODS: dict[str, Callable[..., Any]] = {
    "frequencies": hc.FrequencyClassifier,
    "CLUS-HMC": hc.ClusHMC,
    "forest": hc.ClusHMCForest,
    "ridge": hc.HierarchicalClassifier,
    "linear": partial(hc.HierarchicalClassifier, regressor="linear"),
    "strong": partial(hc.HierarchicalClassifier, regressor="strong"),
    "strong-neighbours": partial(hc.HierarchicalClassifier, regressor="strong", keep_rows=True),
}
BASELINES = {
    "LinearSVC": text_baselines.svm,
    "LinearSVC on TF-IDF": text_baselines.svm_on_tf_idf,
    "napkinXC": text_baselines.label_tree,
}
WORD_MEMBERS = ("the SVMs", "the network")


@kept
def ours(name: str, method: str) -> dict[str, float]:
    """Fit with the default settings on the train and valid rows, and score the test rows."""
    data = load(name)
    X = data.X[data.test_rows]
    Y = data.Y[data.test_rows]
    scored = scored_columns(data.labels)
    model = METHODS[method](data.hierarchy).fit(data.X[data.train_rows], data.Y[data.train_rows])
    swept = scores = model.ranking(X)
    if isinstance(model, SelectingClassifier):
        swept = -model.widen(entry_budgets(model.decision_function(X)[:, model.kept_], model.hierarchy_), Y.shape[1])
    predicted = model.predict_sparse(X)
    figures = {
        "auprc": auprc(Y, swept),
        "average precision": average_precision(Y, scores, scored),
        "macro": _macro(Y, scores),
        "micro-F1": 2 * predicted.multiply(Y).nnz / (predicted.nnz + Y.nnz),
    }
    if method == "strong":
        for members in _without_members(model.scorer_):
            figures[f"without {members}"] = average_precision(Y, model.ranking(X), scored)
    return figures


@kept
def baseline(name: str, method: str) -> dict[str, float]:
    """The same rows and features for another library's model. Its F1 is the best at any threshold."""
    data = load(name)
    Y = data.Y[data.test_rows]
    scores = BASELINES[method](data.X[data.train_rows], data.Y[data.train_rows], data.X[data.test_rows])
    curve = pr_curve(Y, scores)
    f1 = 2 * curve.precision * curve.recall / np.maximum(curve.precision + curve.recall, 1e-12)
    return {"average precision": curve.average_precision, "macro": _macro(Y, scores), "micro-F1": f1.max()}


def _macro(Y: Any, scores: NDArray) -> float:
    return float(label_average_precision(Y, scores)[Y.getnnz(axis=0) >= 3].mean())


def _without_members(scorer: Any) -> Iterator[str]:
    """Take members out of a fitted strong model in turn, and yield their names. The others take over their share."""
    if scorer.projection is None:
        slopes = scorer.coefficients[:-1].reshape(len(WORD_MEMBERS), -1).copy()
        for member, name in enumerate(WORD_MEMBERS):
            left = slopes * (np.arange(len(slopes)) != member)[:, None]
            scorer.coefficients[:-1] = (left * slopes.sum(axis=0) / left.sum(axis=0)).ravel()
            yield name
        return
    total = scorer.shares[:2].sum()
    for name, shares in {"networks": [0, total, 0], "ridge": [total, 0, 0]}.items():
        scorer.shares = np.array(shares)
        yield name


def text_table() -> str:
    """Ours beside a linear SVM and a label tree."""
    rows = []
    for name in TEXT_SETS:
        theirs = [method for method in BASELINES if name != DEBIAN or method != "LinearSVC on TF-IDF"]
        lines = {method: baseline(name, method) for method in theirs}
        lines |= {"**ridge** (the default)": ours(name, "ridge")}
        lines |= {f"**{method}**": ours(name, method) for method in ("linear", "strong")}
        for place, (method, figures) in enumerate(lines.items()):
            cells = (f"{figures[measure]:.3f}" for measure in ("average precision", "macro", "micro-F1"))
            rows.append(["" if place else name, method, *cells])
    debian = load(DEBIAN)
    return f"""## Text

The baselines are scikit-learn's `LinearSVC(C=.5)` for each label and napkinXC's label tree, on the same features as
ours. Three of the sets come as 0 and 1, so the SVM also gets them weighted by TF-IDF, which suits it far better. A
baseline's micro-F1 is its best at any threshold, chosen on the test rows; ours is at the t that the model learnt.

{table(["Data set", "Method", "Average precision", "Macro", "Micro-F1"], rows)}

Debian's tags are those of {len(debian):,} packages in `apt-cache dumpavail`, with {len(debian.labels)} labels. The text
is a package's short description, name and dependencies, and a quarter of the rows are test rows.
"""


def hierarchical_table() -> str:
    """Every method in today's measure, beside the state of the art."""
    rows = []
    for name in HIERARCHICAL:
        theirs = published_figure(name, "C-HMCNN", "average_precision")
        cells = (f"{ours(name, method)['average precision']:.3f}" for method in METHODS)
        rows.append([name, *cells, "" if theirs is None else f"{theirs:.3f}"])
    header = [
        "Data set",
        "Frequencies",
        "Our CLUS-HMC",
        "Its forest",
        "Ridge",
        "Linear",
        "Strong",
        "Strong-neighbours",
        "C-HMCNN, published",
    ]
    return f"""## Hierarchies

Average precision, beside the figures of Giunchiglia and Lukasiewicz (NeurIPS 2020) for their network, C-HMCNN.

{table(header, rows)}

Strong-neighbours gains most on the seq sets. There, many test genes closely resemble a training gene, whose labels it
borrows. Its model holds the training rows, and strong's does not. On words, as in enron_tree, the two are one model.
"""


def ablation_table() -> str:
    """What each member of strong adds."""
    tables = []
    for names in ([*YEAST, "imclef07a"], [*TEXT_SETS, "enron_tree"]):
        found = {name: ours(name, "strong") for name in names}
        members = [key for key in found[names[0]] if key.startswith("without")]
        rows = [
            [name, *(f"{round(figures[key] - figures['average precision'], 3) + 0:+.3f}" for key in members)]
            for name, figures in found.items()
        ]
        tables.append(table(["Data set", *(key.replace("without", "Without") for key in members)], rows))
    return f"""## What each member of strong adds

The change in average precision when a member is taken out of the fitted model, and the others take over its share.

{tables[0]}

On words:

{tables[1]}
"""


def bi_kwok_table() -> str:
    """Their Tables 2 and 3, in their measure."""
    rows = []
    for name in YEAST:
        clus, cssa = (published_figure(name, method, "auprc") for method in ("CLUS-HMC", "CSSA(G)"))
        methods = ("frequencies", "CLUS-HMC", "ridge", "strong", "strong-neighbours")
        floor, tree, *others = (ours(name, method)["auprc"] for method in methods)
        rows.append([name, *(f"{figure:.3f}" for figure in (floor, clus, tree, cssa, *others))])
    header = ["Data set", "Frequencies", "CLUS-HMC, published", "Our CLUS-HMC", "CSSA(G), published", "Ridge"]
    header += ["Strong", "Strong-neighbours"]
    return f"""## Bi and Kwok's Tables 2 and 3

The paper's AUPRC: L runs from 1 to the number of labels, and CLUS-HMC sweeps its threshold. It counts every label, and
cannot be compared with average precision. On church_FUN and derisi_FUN we stay below the paper's CSSA(G).

{table(header, rows)}
"""


OPENING = """# Results

How well the [models](models.md) predict, beside other libraries and published figures. [Performance](performance.md)
has their speed.

Each method runs with its default settings and one seed, learns from the train and valid rows, and is scored on the test
rows. The defaults are the same for all data, and were developed on training and validation rows. *Average precision*
is pooled over rows and labels, and leaves out GO's three top terms. *Macro* is its mean over the labels with three test
rows or more, so rare labels count as much as common ones. *Micro-F1* is pooled, and judges the selected labels.

`python -m benchmarks.papers` writes this page. It keeps each figure once measured; `--again all`, or `--again` with a
method or a data set, measures anew. It reads the public data sets from `HMLC_DATA`, or downloads them.
"""


def main() -> None:
    """Regenerate the page."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--again", nargs="+", default=[], metavar="WORD", help='methods, data sets or "all"')
    forget(parser.parse_args().again)
    sections = [hierarchical_table, text_table, few_texts_table, labelling_table, ablation_table]
    sections += [bi_kwok_table, read_table, hierarchical_ppt_table]
    with threadpool_limits(1):
        PAGE.write_text("\n".join([OPENING, *(section() for section in sections)]), "utf-8")


if __name__ == "__main__":
    main()

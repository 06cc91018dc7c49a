"""How well wrong labels are found: planted errors against cleanlab, and real gaps in the GO sample.

python -m benchmarks.label_issues planted [SET ...]
python -m benchmarks.label_issues counted [SET or FILE ...]
python -m benchmarks.label_issues real /usr/lib/R/site-library
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score
from threadpoolctl import threadpool_limits

import hmlc_core as hc
from benchmarks.cleanlab_baseline import cleanlab_suspicion
from benchmarks.markdown import table
from hmlc_core.models.validation import sample_rows
from sample_data.bioconductor import Annotations
from sample_data.build import closed
from tests.support.debian_tags import debian_tags
from tests.support.planted_errors import plant_errors

SETS = [
    *("debian", "bibtex", "enron_tree", "medical", "human_GO", "imclef07a", "scene", "yeast"),
    *("human_EC", "birds", "emotions"),
]
RATES = (0.03, 0.1, 0.2)
COUNTED_RATES = (0.05, 0.15, 0.3)
MOST_ROWS = 3000
FIRST = 100


def planted(names: list[str]) -> str:
    """For each set, the average precision at finding the rows, as a mean over the rates, and the CPU time of a run."""
    hc.label_issues(hc.load("human_compartments"))  # compiles the kernels
    runs = pd.DataFrame(run for name in names for run in _planted_runs(name))
    precision = runs.pivot_table("precision", "set", ["plausible", "tool"], sort=False)
    seconds = runs.pivot_table("seconds", "set", "tool", sort=False)
    precision.loc["Mean"] = precision.mean()
    seconds.loc["Mean"] = seconds.mean()
    by_run = runs.pivot_table("precision", ["set", "plausible", "rate"], "tool")
    lines = [
        [name, *(f"{value:.2f}" for value in precision.loc[name]), *(f"{value:.1f}" for value in seconds.loc[name])]
        for name in precision.index
    ]
    header = ["Set", "Plausible: hmlc", "cleanlab", "Arbitrary: hmlc", "cleanlab", "CPU s: hmlc", "cleanlab"]
    by_rate = runs.pivot_table("precision", "rate", "tool").round(2)
    return f"{table(header, lines)}\n\n{by_rate}\n\nBehind in:\n{by_run[by_run['hmlc'] < by_run['cleanlab']]}"


def counted(names: list[str]) -> str:
    """For each set, the estimated wrong rows: as a share of the untouched rows, and as a multiple of the planted."""

    def estimated(data: hc.Dataset) -> float:
        return hc.estimate_errors(data, hc.label_issues(data)).wrong_rows()

    lines = []
    for name in names:
        data = _rows_of(name)
        line = [name, f"{estimated(data) / len(data):.0%}"]
        for seed, rate in enumerate(COUNTED_RATES, start=200):
            spoilt = [plant_errors(data, rate, plausible=plausible, seed=seed) for plausible in (True, False)]
            line.append(", ".join(f"{estimated(noisy) / np.sum(kinds != ''):.2f}" for noisy, kinds in spoilt))
        print(*line, sep=" | ", flush=True)
        lines.append(line)
    return table(["Set", "Untouched", *(f"{rate:.0%}" for rate in COUNTED_RATES)], lines)


def _rows_of(name: str) -> hc.Dataset:
    data = hc.load(debian_tags().sample(MOST_ROWS, random_state=0)) if name == "debian" else hc.load(name)
    return data.subset(sample_rows(len(data), MOST_ROWS))


def _planted_runs(name: str) -> Iterator[dict[str, object]]:
    data = _rows_of(name)
    tools: dict[str, Callable[[hc.Dataset], NDArray]] = {"hmlc": _suspicion, "cleanlab": cleanlab_suspicion}
    for seed, (plausible, rate) in enumerate(product((True, False), RATES), start=100):
        noisy, kinds = plant_errors(data, rate, plausible=plausible, seed=seed)
        for tool, find in tools.items():
            with threadpool_limits(1):
                started = time.process_time()
                precision = average_precision_score(kinds != "", find(noisy))
            run = {"set": name, "plausible": plausible, "rate": rate, "tool": tool, "precision": precision}
            run["seconds"] = time.process_time() - started
            print(*run.values(), flush=True)
            yield run


def _suspicion(data: hc.Dataset) -> NDArray[np.float64]:
    """Each row's highest probability."""
    return hc.label_issues(data).groupby("row")["probability"].max().reindex(range(len(data)), fill_value=0).to_numpy()


def real(site_library: Path) -> str:
    """How many of human_GO's first additions the electronic annotations confirm, which the sample leaves out."""
    data = hc.load("human_GO")
    source = Annotations(site_library)
    electronic = closed(source.go_terms("mf", "evidence = 'IEA'"), nx.DiGraph(source.go_edges("mf")))
    by_name = {"{} ({})".format(*names): electronic.get(gene, set()) for gene, names in source.genes().items()}
    is_confirmed = np.array([[label in by_name[name] for label in data.labels] for name in data.row_names])
    is_missing = ~data.Y.toarray()
    issues = hc.label_issues(data)
    issues["column"] = issues["label"].map(data.labels.index)
    first = issues[is_missing[issues["row"], issues["column"]]].head(FIRST)
    # Frequency cannot tell the rows that lack a label apart, so it gets its mean over them.
    share = (is_confirmed & is_missing).sum(axis=0) / is_missing.sum(axis=0)
    commonest = int(data.counts.argmax())
    counts = {
        "label_issues": is_confirmed[first["row"], first["column"]].sum(),
        f"Frequency alone: the commonest label, “{data.names[commonest]}”, for rows that lack it": FIRST
        * share[commonest],
        "Labels drawn by their frequency, for rows that lack them": FIRST * np.average(share, weights=data.counts),
        "The labels that label_issues chose, for any rows that lack them": share[first["column"]].sum(),
    }
    return table(["Additions", f"Confirmed of {FIRST}"], [[name, f"{count:.3g}"] for name, count in counts.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("planted").add_argument("sets", nargs="*", default=SETS)
    commands.add_parser("counted").add_argument("sets", nargs="*", default=SETS)
    commands.add_parser("real").add_argument("site_library", type=Path)
    options = parser.parse_args()
    if options.command == "real":
        print(real(options.site_library))
    else:
        print((planted if options.command == "planted" else counted)(options.sets))


if __name__ == "__main__":
    main()

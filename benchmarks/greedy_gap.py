"""How often greedy CSSAG falls short of the optimum on real scores: the table of docs/reference/cssag.md."""

import numpy as np

import hmlc_core as hc
from benchmarks.markdown import table
from hmlc_core.condense.selection import default_L

SETS = ["human_GO", "eisen_GO", "cellcycle_GO", "derisi_GO", "pheno_GO", "seq_GO", "cellcycle_FUN"]


def main() -> None:
    lines = []
    for name in SETS:
        data = hc.load(name)
        X = data.X[data.train_rows]
        Y = data.Y[data.train_rows]
        L = default_L(Y)
        model = hc.HierarchicalClassifier(data.hierarchy, L=L).fit(X, Y)
        scores = model.kept_scores(data.X[data.test_rows])
        h = model.hierarchy_
        line = [name, f"{len(scores):,}", L]
        for rule in ("and", "or"):
            greedy = hc.select(scores, h, L, rule=rule) > 0
            best = np.array(
                [hc.optimum(row, h, int(n), rule) @ row for row, n in zip(scores, greedy.sum(axis=1), strict=True)]
            )
            gaps = 1 - (greedy * scores).sum(axis=1) / best
            short = np.count_nonzero(gaps > 1e-8)
            line += [f"{short} ({short / len(gaps):.1%})", f"{gaps.max():.2%}" if short else "–"]
        lines.append(line)
    print(
        table(["Data set", "Test rows", "L", "Short under AND", "Largest gap", "Short under OR", "Largest gap"], lines)
    )


if __name__ == "__main__":
    main()

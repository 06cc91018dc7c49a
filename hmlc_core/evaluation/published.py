"""Figures from the literature, to stand beside ours. None of them was measured here."""

import pandas as pd

__all__ = ["PUBLISHED", "published_figure"]

BI_KWOK = "Bi and Kwok (ICML 2011), Tables 2 and 3"
C_HMCNN = "Giunchiglia and Lukasiewicz (NeurIPS 2020)"
READ = "Read (2008), Table 2"

# AUPRC of CSSA(G) and of CLUS-HMC.
_BI_KWOK = {
    "cellcycle_FUN": (0.196, 0.180),
    "church_FUN": (0.179, 0.178),
    "derisi_FUN": (0.194, 0.183),
    "eisen_FUN": (0.220, 0.212),
    "gasch1_FUN": (0.216, 0.212),
    "gasch2_FUN": (0.218, 0.203),
    "pheno_FUN": (0.167, 0.166),
    "seq_FUN": (0.226, 0.218),
    "spo_FUN": (0.216, 0.195),
    "cellcycle_GO": (0.454, 0.443),
    "derisi_GO": (0.442, 0.440),
    "eisen_GO": (0.479, 0.454),
    "gasch1_GO": (0.468, 0.453),
    "gasch2_GO": (0.454, 0.449),
    "pheno_GO": (0.426, 0.425),
    "seq_GO": (0.478, 0.469),
    "spo_GO": (0.442, 0.440),
}
_C_HMCNN = {
    "cellcycle_FUN": 0.255,
    "derisi_FUN": 0.195,
    "eisen_FUN": 0.306,
    "seq_FUN": 0.292,
    "cellcycle_GO": 0.413,
    "derisi_GO": 0.370,
    "eisen_GO": 0.455,
    "seq_GO": 0.446,
    "enron_tree": 0.756,
    "imclef07a": 0.956,
}
_READ_MEASURES = ("accuracy", "f1", "hamming_loss", "build_seconds")
_READ = {
    ("medical", "PPT", "-n, x = 1"): (0.776, 0.789, 0.011, 15.0),
    ("medical", "RAKEL", "20 models of 27 labels"): (0.743, 0.776, 0.012, 190.0),
    ("enron", "PPT", "-n -c, x = 5"): (0.353, 0.503, 0.074, 190.0),
    ("enron", "RAKEL", "80 models of 21 labels"): (0.323, 0.457, 0.067, 3162.8),
    ("scene", "PPT", "x = 4"): (0.710, 0.723, 0.098, 4.8),
    ("scene", "RAKEL", "15 models of 4 labels"): (0.696, 0.722, 0.102, 51.4),
}

PUBLISHED = pd.DataFrame(
    [
        *((name, "CSSA(G)", "auprc", pair[0], BI_KWOK, "ridge, m = 50") for name, pair in _BI_KWOK.items()),
        *((name, "CLUS-HMC", "auprc", pair[1], BI_KWOK, "") for name, pair in _BI_KWOK.items()),
        *((name, "C-HMCNN", "average_precision", value, C_HMCNN, "") for name, value in _C_HMCNN.items()),
        *(
            (name, method, measure, value, READ, f"linear SVM, {settings}")
            for (name, method, settings), values in _READ.items()
            for measure, value in zip(_READ_MEASURES, values, strict=True)
        ),
    ],
    columns=["dataset", "method", "measure", "value", "source", "settings"],
)


def published_figure(dataset: str, method: str, measure: str) -> float | None:
    """One published figure, or None if there is none.

    >>> published_figure("eisen_GO", "CSSA(G)", "auprc")
    0.479
    """
    found = PUBLISHED[(PUBLISHED.dataset == dataset) & (PUBLISHED.method == method) & (PUBLISHED.measure == measure)]
    return float(found.value.iloc[0]) if len(found) else None

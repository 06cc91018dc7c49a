"""Wrong labels, planted on purpose. The tests and the benchmark look for them."""

from dataclasses import replace

import numpy as np

import hmlc_core as hc

KINDS = ("drop", "addition", "swap")


def plant_errors(data: hc.Dataset, rate: float, *, plausible: bool, seed: int = 0) -> tuple[hc.Dataset, np.ndarray]:
    """The data with one error in a share of its rows, and for each row the kind of its error or "".

    Plausible errors strike all rows alike: a dropped label leaves its ancestors, a label is added as often as it is
    used, and a swap goes to a sibling. The others strike rows by their number of labels: a dropped label takes its
    ancestors along, and any label in use is as likely to come in as another.
    """
    random, hierarchy = np.random.default_rng(seed), data.hierarchy or hc.Hierarchy(data.labels)
    closed, specific = data.Y.toarray(), hierarchy.most_specific(data.Y).toarray()
    Y = (closed if plausible else specific).copy()
    popularity = specific.sum(axis=0) if plausible else specific.any(axis=0)
    exposure = specific.any(axis=1) if plausible else specific.sum(axis=1)
    kinds = np.full(len(data), "", dtype=object)
    for row in random.choice(len(data), round(rate * len(data)), replace=False, p=exposure / exposure.sum()):
        kind, old, weights = (
            random.choice(KINDS),
            random.choice(np.flatnonzero(specific[row])),
            popularity * ~closed[row],
        )
        if kind == "swap" and plausible:
            siblings = [child for parent in hierarchy.parents(old) for child in hierarchy.children(parent)]
            if weights[siblings].any():
                weights = weights * np.isin(np.arange(len(weights)), siblings)
        if kind != "addition":
            Y[row, old] = False
        if kind != "drop" and weights.any():
            Y[row, random.choice(len(weights), p=weights / weights.sum())] = True
        kinds[row] = kind
    noisy = replace(data, Y=Y, given=None)
    kinds[(noisy.Y != data.Y).getnnz(axis=1) == 0] = ""
    return noisy, kinds
